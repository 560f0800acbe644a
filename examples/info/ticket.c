#include "ticket.h"

#include <stencil/opencl.h>

#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>

extern char **environ;

enum { TEXT_SIZE = 1024 };

static void report_build(const struct program *program, struct json *json)
{
    char system[TEXT_SIZE] = "unknown";
    struct utsname names;
    if (uname(&names) == 0) {
        (void)snprintf(system, sizeof system, "%s %s %s", names.sysname, names.release,
                       names.machine);
    }
    program_say(program, "Build       %s, %s clFFT\n", BUILD_COMPILER,
                HAVE_CLFFT ? "with" : "without");
    program_say(program, "System      %s\n", system);
    json_string(json, "compiler", BUILD_COMPILER);
    json_bool(json, "clfft", HAVE_CLFFT);
    json_string(json, "system", system);
    json_string(json, "layout", program->layout == STENCIL_AOS ? "aos" : "soa");
}

static stencil_status report_limits(const struct program *program, struct json *json)
{
    cl_device_id device = NULL;
    char version[TEXT_SIZE] = "";
    size_t group = 0;
    cl_ulong local = 0;
    cl_ulong cache = 0;
    const struct {
        cl_device_info what;
        size_t size;
        void *value;
    } questions[] = {{CL_DEVICE_VERSION, sizeof version - 1, version},
                     {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group},
                     {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local},
                     {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache, &cache}};
    cl_int result = clGetCommandQueueInfo(stencil_context_queue(program->context), CL_QUEUE_DEVICE,
                                          sizeof(cl_device_id), &device, NULL);
    for (size_t i = 0; result == CL_SUCCESS && i < sizeof questions / sizeof *questions; i++) {
        result =
            clGetDeviceInfo(device, questions[i].what, questions[i].size, questions[i].value, NULL);
    }
    if (result != CL_SUCCESS) {
        return FAIL(STENCIL_ERROR_DEVICE, "the driver does not tell its limits (error %d)", result);
    }
    program_say(program, "Standard    %s\n", version);
    program_say(program,
                "Limits      %zu work-items in a group, %" PRIu64 " KiB of local memory, %" PRIu64
                " KiB of cache\n",
                group, (uint64_t)local / 1024, (uint64_t)cache / 1024);
    json_string(json, "opencl", version);
    json_integer(json, "max_work_group", (int64_t)group);
    json_integer(json, "local_memory_bytes", (int64_t)local);
    json_integer(json, "cache_bytes", (int64_t)cache);
    return STENCIL_OK;
}

/* The variables that steer the library, the loader or a driver. */
static void report_environment(const struct program *program, struct json *json)
{
    static const char *const prefixes[] = {"STENCIL_", "OCL_ICD_",      "POCL_",
                                           "RUSTICL_", "CUDA_VISIBLE_", "ROCR_VISIBLE_"};
    json_begin_array(json, "environment");
    for (char **entry = environ; *entry; entry++) {
        for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
            if (strncmp(*entry, prefixes[i], strlen(prefixes[i])) == 0) {
                program_say(program, "Variable    %s\n", *entry);
                json_string(json, NULL, *entry);
            }
        }
    }
    json_end_array(json);
}

stencil_status report_for_ticket(const struct program *program, struct json *json)
{
    report_build(program, json);
    report_environment(program, json);
    return report_limits(program, json);
}
