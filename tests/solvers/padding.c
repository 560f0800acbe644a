#include "padding.h"

#include "reference/fields.h"
#include "support/mirror.h"

#include <stencil/opencl.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A quiet NaN in each precision. Arithmetic does not produce these bits. */
static const uint16_t poison[4] = {0x7ffb, 0x7ffb, 0x7ffb, 0x7ffb};

/* A slab's buffer, copied to the host. */
struct slab {
    cl_command_queue queue;
    cl_mem buffer;
    size_t bytes;
    size_t element_size;
    int64_t elements;
    char *data;
    bool *is_cell;
};

/* Widens [low, high) by the halo, as far as that mirrors cells. */
static void widen(const stencil_field *field, int axis, int64_t *low, int64_t *high)
{
    const stencil_grid *grid = stencil_field_grid(field);
    *low -= stencil_field_halo(field);
    *high += stencil_field_halo(field);
    if (!stencil_grid_is_periodic(grid, axis)) {
        const int64_t size = stencil_grid_size(grid, axis);
        *low = *low < 0 ? 0 : *low;
        *high = *high > size ? size : *high;
    }
}

static struct slab fetch_slab(const stencil_field *field, int index)
{
    struct slab slab = {.queue =
                            stencil_context_queue(stencil_grid_context(stencil_field_grid(field))),
                        .element_size = (size_t)type_bytes(stencil_field_type(field))};
    struct box box = {.high = {1, 1, 1}};
    int64_t strides[3] = {0};
    int64_t offset = 0;
    int64_t component_stride = 0;
    assert_ok(stencil_field_get_slab(field, index, &slab.buffer, box.low, box.high, &offset,
                                     strides, &component_stride));
    assert_that(clGetMemObjectInfo(slab.buffer, CL_MEM_SIZE, sizeof slab.bytes, &slab.bytes,
                                   NULL) == CL_SUCCESS);
    slab.elements = (int64_t)(slab.bytes / slab.element_size);
    slab.data = allocate((int64_t)slab.bytes, 1);
    slab.is_cell = allocate(slab.elements, sizeof *slab.is_cell);
    assert_that(clEnqueueReadBuffer(slab.queue, slab.buffer, CL_TRUE, 0, slab.bytes, slab.data, 0,
                                    NULL, NULL) == CL_SUCCESS);

    for (int axis = 0; axis < stencil_grid_axes(stencil_field_grid(field)); axis++) {
        offset -= box.low[axis] * strides[axis];
        widen(field, axis, &box.low[axis], &box.high[axis]);
    }
    for (int64_t n = 0; n < box_cells(box); n++) {
        int64_t i[3];
        box_index(box, n, i);
        for (int c = 0; c < stencil_field_components(field); c++) {
            const int64_t at = offset + c * component_stride + i[0] * strides[0] +
                               i[1] * strides[1] + i[2] * strides[2];
            assert_that(at >= 0 && at < slab.elements);
            slab.is_cell[at] = true;
        }
    }
    return slab;
}

static void poison_slab(const struct slab *slab)
{
    for (int64_t at = 0; at < slab->elements; at++) {
        if (!slab->is_cell[at]) {
            memcpy(slab->data + (size_t)at * slab->element_size, poison, slab->element_size);
        }
    }
    assert_that(clEnqueueWriteBuffer(slab->queue, slab->buffer, CL_TRUE, 0, slab->bytes, slab->data,
                                     0, NULL, NULL) == CL_SUCCESS);
}

static void check_slab(const struct slab *slab)
{
    for (int64_t at = 0; at < slab->elements; at++) {
        if (!slab->is_cell[at] &&
            memcmp(slab->data + (size_t)at * slab->element_size, poison, slab->element_size) != 0) {
            fail_with("element %" PRId64 " of %" PRId64 " is padding, and was written", at,
                      slab->elements);
        }
    }
}

static void for_each_slab(stencil_solver *solver, const char *name,
                          void (*visit)(const struct slab *))
{
    stencil_field *field = NULL;
    assert_ok(stencil_solver_get_field(solver, name, &field));
    for (int index = 0; index < stencil_field_slabs(field); index++) {
        const struct slab slab = fetch_slab(field, index);
        visit(&slab);
        free(slab.data);
        free(slab.is_cell);
    }
    stencil_field_destroy(field);
}

void poison_padding(stencil_solver *solver, const char *name)
{
    for_each_slab(solver, name, poison_slab);
}

void assert_padding_untouched(stencil_solver *solver, const char *name)
{
    for_each_slab(solver, name, check_slab);
}
