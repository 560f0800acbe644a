/* What the device says about itself. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

static bool hides_f64(void)
{
    return getenv("STENCIL_TEST_NO_F64") != NULL;
}

static void lower_sizes(size_t *sizes, size_t bytes, size_t most)
{
    for (size_t n = 0; n < bytes / sizeof *sizes; n++) {
        sizes[n] = sizes[n] < most ? sizes[n] : most;
    }
}

static void lower_bytes(cl_ulong *bytes, cl_ulong most)
{
    *bytes = *bytes < most ? *bytes : most;
}

static void disguise(cl_device_info what, void *value, size_t size)
{
    switch (what) {
    case CL_DEVICE_TYPE:
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
        break;
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        *(cl_bool *)value = CL_FALSE;
        break;
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        *(cl_uint *)value = 20;
        break;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        lower_sizes(value, size, MOST_GROUP_ITEMS);
        break;
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        lower_sizes(value, size, MOST_GROUP_ITEMS);
        /* PoCL compiles a kernel anew for each shape of group, so the checks can ask for one. */
        if (getenv("STENCIL_TEST_FLAT_GROUPS")) {
            lower_sizes((size_t *)value + 1, size - sizeof(size_t), 1);
        }
        break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        lower_bytes(value, MOST_BUFFER_BYTES);
        break;
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        lower_bytes(value, 8 * (cl_ulong)MOST_BUFFER_BYTES);
        break;
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        lower_bytes(value, 2 << 20);
        break;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        lower_bytes(value, 32 << 10);
        break;
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        if (hides_f64()) {
            *(cl_device_fp_config *)value = 0;
        }
        break;
    default:
        break;
    }
}

static cl_int describe_device(cl_device_id device, cl_device_info what, size_t room, void *value,
                              size_t *needed)
{
    size_t size = 0;
    const cl_int result = driver->clGetDeviceInfo(device, what, room, value, &size);
    if (result == CL_SUCCESS && value) {
        disguise(what, value, size);
    }
    if (needed) {
        *needed = size;
    }
    return result;
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                              size_t room, void *value, size_t *needed)
{
    const cl_int result =
        driver->clGetKernelWorkGroupInfo(kernel, device, what, room, value, needed);
    if (result == CL_SUCCESS && value && what == CL_KERNEL_WORK_GROUP_SIZE) {
        lower_sizes(value, sizeof(size_t), MOST_GROUP_ITEMS);
    }
    return result;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user)
{
    insist(!(hides_f64() && options && strstr(options, "=double")), "the device has no fp64");
    return driver->clBuildProgram(program, count, devices, options, notify, user);
}

void install_description(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = describe_device;
    table->clGetKernelWorkGroupInfo = describe_kernel;
    table->clBuildProgram = build;
}
