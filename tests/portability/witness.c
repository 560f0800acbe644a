/* Stands between the library and Oclgrind, and writes down what the library asks of it.
 *
 * In the current folder, N.cl gets the options of program N as a comment, and then its source.
 * N.launched gets a line for each launch of one of its kernels. A kernel is not launched if
 * its name matches the regular expression in STENCIL_TEST_SKIPS. */
#define _GNU_SOURCE /* for RTLD_NEXT */
#include <stencil/opencl.h>

#include <dlfcn.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum { MOST_PROGRAMS = 1024, MOST_SOURCE = 1 << 20 };

static cl_program programs[MOST_PROGRAMS];
static int program_count;

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "the witness cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static FILE *open_record(int program, const char *suffix)
{
    char path[32];
    (void)snprintf(path, sizeof path, "%03d.%s", program, suffix);
    FILE *file = fopen(path, "a");
    require(file, "open a file");
    return file;
}

/* From here on the names of functions and parameters are those of <CL/cl.h>. */

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    static char source[MOST_SOURCE];
    require(program_count < MOST_PROGRAMS &&
                clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL) ==
                    CL_SUCCESS,
            "hold a program");
    FILE *file = open_record(program_count, "cl");
    require(fprintf(file, "// %s\n%s", options ? options : "", source) > 0 && fclose(file) == 0,
            "write a program");
    programs[program_count++] = program;
    return REAL(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

static bool is_skipped(const char *name)
{
    const char *skips = getenv("STENCIL_TEST_SKIPS");
    if (!skips) {
        return false;
    }
    regex_t expression;
    require(regcomp(&expression, skips, REG_EXTENDED | REG_NOSUB) == 0, "read what to skip");
    const bool matches = regexec(&expression, name, 0, NULL, 0) == 0;
    regfree(&expression);
    return matches;
}

static void record_launch(cl_kernel kernel, const char *name)
{
    cl_program program = NULL;
    require(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program,
                            NULL) == CL_SUCCESS,
            "find a kernel's program");
    /* From the end, since a released program's handle may be used again. */
    int number = program_count - 1;
    while (number > 0 && programs[number] != program) {
        number--;
    }
    FILE *file = open_record(number, "launched");
    require(fprintf(file, "%s\n", name) > 0 && fclose(file) == 0, "write a launch");
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    char name[256];
    require(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) == CL_SUCCESS,
            "name a kernel");
    if (is_skipped(name)) {
        return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list,
                                           event);
    }
    record_launch(kernel, name);
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

/* Oclgrind takes filled memory for uninitialised, so this writes the pattern instead. */
cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    char *bytes = malloc(size);
    require(bytes && size % pattern_size == 0, "fill a buffer");
    for (size_t at = 0; at < size; at += pattern_size) {
        memcpy(bytes + at, pattern, pattern_size);
    }
    const cl_int result = clEnqueueWriteBuffer(command_queue, buffer, CL_TRUE, offset, size, bytes,
                                               num_events_in_wait_list, event_wait_list, event);
    free(bytes);
    return result;
}
