/* What the loader calls. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

const cl_icd_dispatch *driver;

void insist(bool condition, const char *complaint)
{
    if (!condition) {
        (void)fprintf(stderr, "discrete layer: %s\n", complaint);
        abort();
    }
}

void *allocate_zeros(size_t bytes)
{
    void *memory = calloc(bytes > 0 ? bytes : 1, 1);
    insist(memory != NULL, "the host has no memory left");
    return memory;
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version)) {
        return CL_INVALID_VALUE;
    }
    if (param_value) {
        memcpy(param_value, &version, sizeof version);
    }
    if (param_value_size_ret) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

/* The loader fills the entries that are left empty. */
EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    const cl_uint entries = sizeof table / sizeof table.clFinish;
    driver = target_dispatch;
    install_description(&table);
    install_memory(&table);
    install_commands(&table);
    install_waits(&table);
    *num_entries_ret = num_entries < entries ? num_entries : entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
