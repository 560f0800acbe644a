/* Fields as OpenCL buffers: ours in the caller's hands, and the caller's in ours. */
#include "shapes.h"

#include <stdlib.h>

struct slab {
    cl_mem buffer;
    struct box box;
    int64_t offset;
    int64_t strides[3];
    int64_t component_stride;
};

static stencil_status get_slab(const stencil_field *field, int n, struct slab *slab)
{
    *slab = (struct slab){.box.high = {1, 1, 1}};
    return stencil_field_get_slab(field, n, &slab->buffer, slab->box.low, slab->box.high,
                                  &slab->offset, slab->strides, &slab->component_stride);
}

static void *download(stencil_context *context, cl_mem buffer)
{
    size_t bytes = 0;
    assert_int_equal(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), 0);
    void *data = allocate((int64_t)bytes, 1);
    assert_int_equal(clEnqueueReadBuffer(stencil_context_queue(context), buffer, CL_TRUE, 0, bytes,
                                         data, 0, NULL, NULL),
                     0);
    return data;
}

static void check_slab(const stencil_field *field, const struct slab *slab)
{
    const bool single = stencil_field_type(field) == STENCIL_F32;
    const bool aligned = stencil_field_row_layout(field) == STENCIL_ROWS_ALIGNED;
    void *data = download(stencil_grid_context(stencil_field_grid(field)), slab->buffer);
    for (int64_t n = 0; n < box_cells(slab->box); n++) {
        int64_t index[3];
        box_index(slab->box, n, index);
        int64_t at = slab->offset;
        for (int axis = 0; axis < 3; axis++) {
            at += (index[axis] - slab->box.low[axis]) * slab->strides[axis];
        }
        if (aligned && index[0] == slab->box.low[0]) {
            assert_int_equal(at * (single ? 4 : 8) % 64, 0);
        }
        for (int c = 0; c < stencil_field_components(field); c++, at += slab->component_stride) {
            assert_exactly(single ? ((float *)data)[at] : ((double *)data)[at], pattern(c, index));
        }
    }
    free(data);
}

static void check_slabs(struct mirror *mirror)
{
    const int slowest = stencil_grid_axes(stencil_field_grid(mirror->field)) - 1;
    const bool aos = stencil_field_layout(mirror->field) == STENCIL_AOS;
    int64_t reached = 0;
    int64_t cells = 0;
    for (int n = 0; n < stencil_field_slabs(mirror->field); n++) {
        struct slab slab;
        assert_ok(get_slab(mirror->field, n, &slab));
        assert_int_equal(slab.box.low[slowest], reached);
        assert_int_equal(slab.strides[0], aos ? stencil_field_components(mirror->field) : 1);
        check_slab(mirror->field, &slab);
        reached = slab.box.high[slowest];
        cells += box_cells(slab.box);
    }
    assert_int_equal(cells, box_cells(mirror->own));
}

static void slabs_tile_the_box_and_hold_values_where_they_say(void **state)
{
    for_each_field(*state, 0, check_slabs);
}

static void no_slab_exceeds_the_allocation_limit(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){19, 53}, 0);
    for (int64_t limit = 3000; limit < 20000; limit += 997) {
        assert_ok(stencil_context_set_allocation_limit(*state, limit));
        stencil_field *field = make_field(grid, nth_storage((int)(limit % STORAGES), 2, 1));
        for (int n = 0; n < stencil_field_slabs(field); n++) {
            struct slab slab;
            size_t bytes = 0;
            assert_ok(get_slab(field, n, &slab));
            assert_int_equal(clGetMemObjectInfo(slab.buffer, CL_MEM_SIZE, sizeof bytes, &bytes, 0),
                             0);
            assert_in_range(bytes, 1, limit);
        }
        stencil_field_destroy(field);
    }
    assert_ok(stencil_context_set_allocation_limit(*state, 0));
    stencil_grid_destroy(grid);
}

/* A grid of 5 x 3 cells with a halo of 1 and two components. */
enum { WIDTH = 7, HEIGHT = 5, ELEMENTS = 2 * WIDTH * HEIGHT };

/* A buffer in which element n holds n. */
static cl_mem counting_buffer(stencil_context *context, size_t elements)
{
    float values[ELEMENTS];
    for (int n = 0; n < ELEMENTS; n++) {
        values[n] = (float)n;
    }
    cl_context native = NULL;
    assert_int_equal(clGetCommandQueueInfo(stencil_context_queue(context), CL_QUEUE_CONTEXT,
                                           sizeof(cl_context), &native, NULL),
                     0);
    cl_mem buffer =
        clCreateBuffer(native, CL_MEM_COPY_HOST_PTR, elements * sizeof(float), values, NULL);
    assert_non_null(buffer);
    return buffer;
}

static int element(stencil_layout layout, int component, int x, int y)
{
    const int cell = (y + 1) * WIDTH + x + 1;
    return layout == STENCIL_AOS ? 2 * cell + component : component * WIDTH * HEIGHT + cell;
}

static void check_wrapped(stencil_grid *grid, stencil_layout layout)
{
    stencil_context *context = stencil_grid_context(grid);
    cl_mem buffer = counting_buffer(context, ELEMENTS);
    stencil_field *field = NULL;
    assert_ok(stencil_field_wrap(grid, STENCIL_F32, 2, layout, 1, buffer, &field));
    assert_int_equal(clReleaseMemObject(buffer), 0);
    assert_int_equal(stencil_field_row_layout(field), STENCIL_ROWS_PACKED);
    assert_exactly(reduced(field, 1, STENCIL_REDUCE_MIN), element(layout, 1, 0, 0));
    assert_exactly(reduced(field, 1, STENCIL_REDUCE_MAX), element(layout, 1, 4, 2));

    assert_ok(stencil_field_fill(field, 0, -1));
    assert_ok(stencil_field_exchange_begin(field));
    assert_ok(stencil_field_exchange_end(field));
    float *values = download(context, buffer);
    for (int y = -1; y < HEIGHT - 1; y++) {
        for (int x = -1; x < WIDTH - 1; x++) {
            const bool mirrored = y >= 0 && y < 3;
            assert_exactly(values[element(layout, 0, x, y)],
                           mirrored ? -1 : element(layout, 0, x, y));
            assert_exactly(values[element(layout, 1, x, y)],
                           element(layout, 1, mirrored ? (x + 5) % 5 : x, y));
        }
    }
    free(values);
    stencil_field_destroy(field);
}

static void a_field_lives_in_the_callers_buffer_and_retains_it(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){5, 3}, 1);
    check_wrapped(grid, STENCIL_SOA);
    check_wrapped(grid, STENCIL_AOS);
    stencil_grid_destroy(grid);
}

static void unsuitable_buffers_and_changes_are_refused(void **state)
{
    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    stencil_context *other = NULL;
    assert_ok(stencil_context_create(NULL, &other));
    stencil_grid *grid = make_grid(*state, (int64_t[3]){5, 3}, 0);
    cl_mem buffers[] = {counting_buffer(*state, ELEMENTS), counting_buffer(*state, ELEMENTS - 1),
                        counting_buffer(other, ELEMENTS)};
    stencil_field *field = *state;
    assert_refused(stencil_field_wrap(grid, STENCIL_F32, 2, STENCIL_SOA, 1, buffers[1], &field),
                   bad, "276", "280");
    assert_null(field);
    assert_refused(stencil_field_wrap(grid, STENCIL_F32, 2, STENCIL_SOA, 1, buffers[2], &field),
                   bad, "context");
    assert_refused(stencil_field_wrap(grid, STENCIL_F32, 2, STENCIL_SOA, 1, NULL, &field), bad,
                   "NULL");

    assert_ok(stencil_field_wrap(grid, STENCIL_F32, 2, STENCIL_SOA, 1, buffers[0], &field));
    assert_refused(stencil_field_set_layout(field, STENCIL_AOS), STENCIL_ERROR_STATE, "buffer");
    assert_refused(stencil_field_set_row_layout(field, STENCIL_ROWS_ALIGNED), STENCIL_ERROR_STATE,
                   "buffer");
    assert_refused(stencil_field_set_halo(field, 0), STENCIL_ERROR_STATE, "buffer");
    struct slab slab;
    assert_refused(get_slab(field, 1, &slab), bad, "slab", "1");
    assert_refused(get_slab(NULL, 0, &slab), bad, "NULL");
    assert_ok(get_slab(field, 0, &slab));
    assert_ptr_equal(slab.buffer, buffers[0]);

    stencil_field_destroy(field);
    for (size_t n = 0; n < sizeof buffers / sizeof(cl_mem); n++) {
        assert_int_equal(clReleaseMemObject(buffers[n]), 0);
    }
    stencil_grid_destroy(grid);
    stencil_context_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slabs_tile_the_box_and_hold_values_where_they_say),
        cmocka_unit_test(no_slab_exceeds_the_allocation_limit),
        cmocka_unit_test(a_field_lives_in_the_callers_buffer_and_retains_it),
        cmocka_unit_test(unsuitable_buffers_and_changes_are_refused),
    };
    return run_tap(tests, open_context, close_context);
}
