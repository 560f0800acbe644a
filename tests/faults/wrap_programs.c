/* OpenCL's contexts and programs. Building a program takes a hundred times as long as a whole
 * scenario, so all contexts are one, and the library gets stand-ins for programs that are built
 * once and kept. Their memory is not the library's, and so is not counted. */
#include "wrap_opencl.h"

#include <stdlib.h>
#include <string.h>

extern __typeof__(malloc) REAL(malloc);
extern __typeof__(free) REAL(free);
extern __typeof__(clRetainContext) REAL(clRetainContext);

struct stand_in {
    struct stand_in *next;
    cl_program real; /* NULL until it is built */
    cl_int outcome;  /* of the build */
    char options[512];
    bool is_binary;
    size_t size;
    unsigned char text[];
};

static cl_context the_context;
static struct stand_in *kept;

WRAP(cl_context, clCreateContext)
(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user, cl_int *result)
{
    if (strikes("clCreateContext")) {
        return answer(NULL, INJECTED, result);
    }
    if (!the_context) {
        the_context = REAL(clCreateContext)(properties, count, devices, notify, user, NULL);
    }
    return answer(the_context, REAL(clRetainContext)(the_context), result);
}

static struct stand_in *stand_in_for(const void *text, size_t size, bool is_binary)
{
    struct stand_in *made = REAL(malloc)(sizeof *made + size);
    if (!made) {
        abort();
    }
    *made = (struct stand_in){.is_binary = is_binary, .size = size};
    memcpy(made->text, text, size);
    return made;
}

WRAP(cl_program, clCreateProgramWithSource)
(cl_context context, cl_uint count, const char **texts, const size_t *sizes, cl_int *result)
{
    if (context != the_context || count != 1 || sizes) {
        abort();
    }
    return strikes("clCreateProgramWithSource")
               ? answer(NULL, INJECTED, result)
               : answer(stand_in_for(texts[0], strlen(texts[0]), false), CL_SUCCESS, result);
}

WRAP(cl_program, clCreateProgramWithBinary)
(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
 const unsigned char **binaries, cl_int *statuses, cl_int *result)
{
    if (context != the_context || count != 1 || !devices) {
        abort();
    }
    if (statuses) {
        statuses[0] = CL_SUCCESS;
    }
    return strikes("clCreateProgramWithBinary")
               ? answer(NULL, INJECTED, result)
               : answer(stand_in_for(binaries[0], sizes[0], true), CL_SUCCESS, result);
}

static const struct stand_in *find_kept(const struct stand_in *wanted, const char *options)
{
    const struct stand_in *known = kept;
    while (known && !(known->size == wanted->size && strcmp(known->options, options) == 0 &&
                      memcmp(known->text, wanted->text, known->size) == 0)) {
        known = known->next;
    }
    return known;
}

extern __typeof__(clBuildProgram) REAL(clBuildProgram);

static const struct stand_in *build_and_keep(const struct stand_in *wanted, cl_device_id device,
                                             const char *options)
{
    struct stand_in *made = stand_in_for(wanted->text, wanted->size, wanted->is_binary);
    if (strlen(options) >= sizeof made->options) {
        abort();
    }
    memcpy(made->options, options, strlen(options) + 1);
    const unsigned char *text = made->text;
    made->real = made->is_binary ? REAL(clCreateProgramWithBinary)(the_context, 1, &device,
                                                                   &made->size, &text, NULL, NULL)
                                 : REAL(clCreateProgramWithSource)(
                                       the_context, 1, (const char **)&text, &made->size, NULL);
    made->outcome = REAL(clBuildProgram)(made->real, 1, &device, options, NULL, NULL);
    made->next = kept;
    return kept = made;
}

WRAP(cl_int, clBuildProgram)
(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
 void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    if (count != 1 || notify || user) {
        abort();
    }
    if (strikes("clBuildProgram")) {
        return INJECTED;
    }
    struct stand_in *given = (struct stand_in *)program;
    const struct stand_in *built = find_kept(given, options);
    built = built ? built : build_and_keep(given, devices[0], options);
    given->real = built->real;
    return built->outcome;
}

static cl_program behind(cl_program program)
{
    return ((const struct stand_in *)program)->real;
}

WRAP(cl_int, clReleaseProgram)(cl_program program)
{
    REAL(free)(program);
    return released("clReleaseProgram", CL_SUCCESS);
}

WRAP(cl_int, clGetProgramInfo)
(cl_program program, cl_program_info what, size_t size, void *value, size_t *needed)
{
    return ATTEMPT(clGetProgramInfo, behind(program), what, size, value, needed);
}

WRAP(cl_int, clGetProgramBuildInfo)
(cl_program program, cl_device_id device, cl_program_build_info what, size_t size, void *value,
 size_t *needed)
{
    return ATTEMPT(clGetProgramBuildInfo, behind(program), device, what, size, value, needed);
}

WRAP(cl_kernel, clCreateKernel)(cl_program program, const char *name, cl_int *result)
{
    cl_int outcome = INJECTED;
    cl_kernel kernel =
        strikes("clCreateKernel") ? NULL : REAL(clCreateKernel)(behind(program), name, &outcome);
    return answer(kernel, outcome, result);
}
