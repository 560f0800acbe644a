/* Sharing OpenCL objects with the caller. A program that calls OpenCL itself also links it. */
#ifndef STENCIL_OPENCL_H
#define STENCIL_OPENCL_H

#include <stencil/field.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creates a context that works on the caller's in-order `queue`, and retains it. The library's work
 * is then ordered with the caller's. Profiling needs CL_QUEUE_PROFILING_ENABLE on the queue. */
STENCIL_API stencil_status stencil_context_create_from_queue(cl_command_queue queue,
                                                             stencil_context **context);

/* The context's queue, borrowed for as long as the context lives. It can profile only if
 * stencil_context_set_profiling has turned that on before. */
STENCIL_API cl_command_queue stencil_context_queue(stencil_context *context);

/* Collective. Creates a field that lives in the caller's `buffer`, and retains it. The buffer holds
 * this rank's box and `halo` layers around it, in packed rows. Its contents are kept. */
STENCIL_API stencil_status stencil_field_wrap(stencil_grid *grid, stencil_type type, int components,
                                              stencil_layout layout, int halo, cl_mem buffer,
                                              stencil_field **field);

/* A rank's box is stored in slabs along the slowest axis longer than 1, each one buffer with all
 * components and a halo of its own. There is one slab unless the field exceeds the allocation
 * limit. */
STENCIL_API int stencil_field_slabs(const stencil_field *field);

/* Slab `slab` owns the box [low, high). Component c of cell i is element
 *     offset + c component_stride + sum over axes of (i[axis] - low[axis]) strides[axis]
 * of `buffer`, which is borrowed until the field is destroyed or its storage is changed. */
STENCIL_API stencil_status stencil_field_get_slab(const stencil_field *field, int slab,
                                                  cl_mem *buffer, int64_t low[], int64_t high[],
                                                  int64_t *offset, int64_t strides[],
                                                  int64_t *component_stride);

#ifdef __cplusplus
}
#endif

#endif
