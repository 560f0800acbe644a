/* A layer for the OpenCL loader, under which any device behaves as the least forgiving discrete GPU
 * that the specification allows. The loader takes its path from OPENCL_LAYERS.
 *
 * Each file puts its own functions into the loader's table, with the parameters of <CL/cl.h>. */
#ifndef TESTS_DISCRETE_LAYER_H
#define TESTS_DISCRETE_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdbool.h>
#include <stddef.h>

enum { MOST_GROUP_ITEMS = 256, MOST_BUFFER_BYTES = 256 << 20 };

/* The driver's own functions. */
extern const cl_icd_dispatch *driver;

void install_description(cl_icd_dispatch *table);
void install_memory(cl_icd_dispatch *table);
void install_commands(cl_icd_dispatch *table);
void install_waits(cl_icd_dispatch *table);

/* Ends the process unless `condition` holds: a status might be taken for an expected refusal. */
void insist(bool condition, const char *complaint);
__attribute__((returns_nonnull)) void *allocate_zeros(size_t bytes);

/* Every command is queued between these two calls, and never as a blocking one. `spent` is freed
 * once the command has run. A kind of command that bypasses them may wait for ever. */
void begin_command(cl_command_queue queue, cl_uint count, const cl_event *awaited);
cl_int end_command(cl_int result, const cl_event *event, cl_bool blocks, void *spent);

#endif
