#include "support/mirror.h"

#include "support/random.h"

#include <inttypes.h>
#include <stdlib.h>

int open_context(void **state)
{
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    *state = context;
    return 0;
}

int close_context(void **state)
{
    stencil_context_destroy(*state);
    return 0;
}

int64_t box_cells(struct box box)
{
    return (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]) * (box.high[2] - box.low[2]);
}

bool box_holds(struct box box, const int64_t index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (index[axis] < box.low[axis] || index[axis] >= box.high[axis]) {
            return false;
        }
    }
    return true;
}

void box_index(struct box box, int64_t n, int64_t index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = box.high[axis] - box.low[axis];
        index[axis] = box.low[axis] + n % extent;
        n /= extent;
    }
}

struct box whole_box(const stencil_grid *grid)
{
    struct box box = {.high = {1, 1, 1}};
    for (int axis = 0; axis < stencil_grid_axes(grid); axis++) {
        box.high[axis] = stencil_grid_size(grid, axis);
    }
    return box;
}

struct box rank_box(const stencil_grid *grid, int rank)
{
    struct box box = {.high = {1, 1, 1}};
    assert_ok(stencil_grid_get_box(grid, rank, box.low, box.high));
    return box;
}

struct box random_box(struct box outer, uint64_t *seed)
{
    struct box box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a = random_integer(seed, outer.low[axis], outer.high[axis]);
        const int64_t b = random_integer(seed, outer.low[axis], outer.high[axis]);
        box.low[axis] = a < b ? a : b;
        box.high[axis] = (a < b ? b : a) + 1;
    }
    return box;
}

stencil_grid *make_grid(stencil_context *context, const int64_t size[3], unsigned periodic)
{
    int axes = 0;
    while (axes < 3 && size[axes] != 0) {
        axes++;
    }
    stencil_grid *grid = NULL;
    assert_ok(stencil_grid_create(context, axes, size, NULL, &grid));
    for (int axis = 0; axis < axes; axis++) {
        assert_ok(stencil_grid_set_periodic(grid, axis, periodic >> axis & 1));
    }
    return grid;
}

struct storage nth_storage(int n, int components, int halo)
{
    return (struct storage){
        .type = n & 1 ? offered(STENCIL_F64) : STENCIL_F32,
        .components = components,
        .layout = n & 2 ? STENCIL_AOS : STENCIL_SOA,
        .rows = n & 4 ? STENCIL_ROWS_PACKED : STENCIL_ROWS_ALIGNED,
        .halo = halo,
    };
}

stencil_field *make_field(stencil_grid *grid, struct storage storage)
{
    skip_unless_offered(storage.type);
    stencil_field *field = NULL;
    assert_ok(stencil_field_create(grid, storage.type, storage.components, storage.layout, &field));
    assert_ok(stencil_field_set_row_layout(field, storage.rows));
    assert_ok(stencil_field_set_halo(field, storage.halo));
    return field;
}

double pattern(int component, const int64_t index[3])
{
    uint64_t seed = (uint64_t)component;
    for (int axis = 0; axis < 3; axis++) {
        seed = random_bits(&seed) + (uint64_t)index[axis];
    }
    return (double)random_integer(&seed, -32768, 32768) / 16;
}

/* Bytes of all ones are a NaN in every precision. */
static void poison(const stencil_field *field)
{
    cl_command_queue queue = stencil_context_queue(stencil_grid_context(stencil_field_grid(field)));
    for (int slab = 0; slab < stencil_field_slabs(field); slab++) {
        cl_mem buffer = NULL;
        struct box box;
        int64_t offset;
        int64_t strides[3];
        int64_t component_stride;
        assert_ok(stencil_field_get_slab(field, slab, &buffer, box.low, box.high, &offset, strides,
                                         &component_stride));
        size_t bytes = 0;
        const cl_uchar ones = UINT8_MAX;
        assert_int_equal(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), 0);
        assert_int_equal(
            clEnqueueFillBuffer(queue, buffer, &ones, sizeof ones, 0, bytes, 0, NULL, NULL), 0);
    }
}

struct mirror mirror_create(stencil_grid *grid, struct storage storage)
{
    struct mirror mirror = {.field = make_field(grid, storage)};
    mirror.own = mirror.padded = rank_box(grid, stencil_grid_rank(grid));
    for (int axis = 0; axis < stencil_grid_axes(grid); axis++) {
        mirror.padded.low[axis] -= storage.halo;
        mirror.padded.high[axis] += storage.halo;
    }
    mirror.values = allocate(box_cells(mirror.padded) * storage.components, sizeof(double));
    for (int c = 0; c < storage.components; c++) {
        for (int64_t n = 0; n < box_cells(mirror.padded); n++) {
            int64_t index[3];
            box_index(mirror.padded, n, index);
            const double scale = box_holds(mirror.own, index) ? 1 : 0x1p40;
            *mirror_at(&mirror, c, index) = scale * pattern(c, index);
        }
    }
    poison(mirror.field);
    mirror_upload(&mirror);
    return mirror;
}

void mirror_destroy(struct mirror *mirror)
{
    stencil_field_destroy(mirror->field);
    free(mirror->values);
}

double *mirror_at(const struct mirror *mirror, int component, const int64_t index[3])
{
    const struct box *box = &mirror->padded;
    int64_t at = component;
    for (int axis = 2; axis >= 0; axis--) {
        at = at * (box->high[axis] - box->low[axis]) + index[axis] - box->low[axis];
    }
    return &mirror->values[at];
}

double *mirror_cell(const struct mirror *mirror, int component, int64_t n)
{
    int64_t index[3];
    box_index(mirror->own, n, index);
    return mirror_at(mirror, component, index);
}

void mirror_upload(const struct mirror *mirror)
{
    const struct box box = mirror->padded;
    for (int c = 0; c < stencil_field_components(mirror->field); c++) {
        assert_ok(stencil_field_write_box(mirror->field, c, box.low, box.high, NULL, STENCIL_F64,
                                          box_cells(box), mirror_at(mirror, c, box.low)));
    }
}

void mirror_expect_exchange(const struct mirror *mirror)
{
    const stencil_grid *grid = stencil_field_grid(mirror->field);
    const struct box whole = whole_box(grid);
    for (int64_t n = 0; n < box_cells(mirror->padded); n++) {
        int64_t index[3];
        int64_t source[3];
        box_index(mirror->padded, n, index);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t size = whole.high[axis];
            const bool wraps = stencil_grid_is_periodic(grid, axis);
            source[axis] = wraps ? (index[axis] % size + size) % size : index[axis];
        }
        for (int c = 0; c < stencil_field_components(mirror->field); c++) {
            if (box_holds(whole, source)) {
                *mirror_at(mirror, c, index) = pattern(c, source);
            }
        }
    }
}

void mirror_exchange(const struct mirror *mirror)
{
    assert_ok(stencil_field_exchange_begin(mirror->field));
    assert_ok(stencil_field_exchange_end(mirror->field));
    mirror_expect_exchange(mirror);
}

void check_mirrored(const struct mirror *mirror, const char *file, int line)
{
    const stencil_field *field = mirror->field;
    const struct box box = mirror->padded;
    double *actual = allocate(box_cells(box), sizeof *actual);
    for (int c = 0; c < stencil_field_components(field); c++) {
        assert_ok(stencil_field_read_box(field, c, box.low, box.high, NULL, STENCIL_F64,
                                         box_cells(box), actual));
        for (int64_t n = 0; n < box_cells(box); n++) {
            int64_t i[3];
            box_index(box, n, i);
            if (actual[n] != *mirror_at(mirror, c, i)) {
                check_fail(file, line,
                           "component %d at (%" PRId64 ", %" PRId64 ", %" PRId64
                           ") is %.17g, not %.17g (type %d, layout %d, rows %d, halo %d, %d slabs)",
                           c, i[0], i[1], i[2], actual[n], *mirror_at(mirror, c, i),
                           stencil_field_type(field), stencil_field_layout(field),
                           stencil_field_row_layout(field), stencil_field_halo(field),
                           stencil_field_slabs(field));
            }
        }
    }
    free(actual);
}

double reduced(const stencil_field *field, int component, stencil_reduction reduction)
{
    double result = 0;
    assert_ok(stencil_field_reduce(field, component, reduction, &result));
    return result;
}

uint64_t checksum_of(const stencil_field *field)
{
    uint64_t checksum = 0;
    assert_ok(stencil_field_checksum(field, &checksum));
    return checksum;
}

uint64_t checksum_of_result(stencil_solver *solver, const char *name)
{
    stencil_field *field = NULL;
    assert_ok(stencil_solver_get_field(solver, name, &field));
    const uint64_t checksum = checksum_of(field);
    stencil_field_destroy(field);
    return checksum;
}
