#include "grid/transfer.h"

#include "base/checked.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct st_view view_from_strides(struct st_box box, const int64_t *stride)
{
    struct st_view view = {.stride = {stride[0], stride[1], stride[2]}};
    view.origin = -st_element(view, box.low, 0);
    return view;
}

struct st_view st_dense_view(struct st_box box)
{
    const int64_t row = st_box_extent(box, 0);
    return view_from_strides(box, (const int64_t[]){1, row, row * st_box_extent(box, 1)});
}

static double load_as_double(stencil_type type, const void *array, int64_t index)
{
    if (type == STENCIL_U8) {
        return ((const uint8_t *)array)[index];
    }
    return type == STENCIL_F64 ? ((const double *)array)[index] : ((const float *)array)[index];
}

static void store_double(stencil_type type, void *array, int64_t index, double value)
{
    if (type == STENCIL_F64) {
        ((double *)array)[index] = value;
    } else if (type == STENCIL_F32) {
        ((float *)array)[index] = (float)value;
    } else {
        ((uint8_t *)array)[index] = (uint8_t)rint(fmin(fmax(value, 0), UINT8_MAX));
    }
}

static void copy_row(struct st_host_array to, struct st_host_array from, const int64_t *first,
                     int64_t length)
{
    const int64_t to_step = to.view.stride[0];
    const int64_t from_step = from.view.stride[0];
    const int64_t bytes = st_type_bytes(from.type);
    void *target = (char *)to.to + st_element(to.view, first, 0) * st_type_bytes(to.type);
    const void *source = (const char *)from.from + st_element(from.view, first, 0) * bytes;
    if (to.type == from.type && to_step == 1 && from_step == 1) {
        memcpy(target, source, (size_t)(length * bytes));
        return;
    }
    for (int64_t i = 0; i < length; i++) {
        store_double(to.type, target, i * to_step,
                     load_as_double(from.type, source, i * from_step));
    }
}

void st_host_copy(struct st_box box, struct st_host_array to, struct st_host_array from)
{
    for (int64_t z = box.low[2]; z < box.high[2]; z++) {
        for (int64_t y = box.low[1]; y < box.high[1]; y++) {
            copy_row(to, from, (const int64_t[]){box.low[0], y, z}, st_box_extent(box, 0));
        }
    }
}

/* A piece is dense and of one type on both sides of the bus. A kernel scatters it, which is
 * much faster than a driver's rectangular copy of AoS or thin boxes. */
struct staging {
    struct st_slab slab;
    void *host;
};

static struct st_bytes bytes_of(const stencil_field *field, struct st_box piece)
{
    return (struct st_bytes){0, st_box_cells(piece) * st_type_bytes(st_transfer_type(field))};
}

static stencil_status write_piece(const stencil_field *field, int component,
                                  struct st_host_array array, struct staging *staging)
{
    const struct st_box piece = staging->slab.box;
    const struct st_host_array dense = {NULL, staging->host, st_transfer_type(field),
                                        staging->slab.view};
    st_host_copy(piece, dense, array);
    ST_TRY(st_buffer_write(staging->slab.buffer, bytes_of(field, piece), staging->host));
    /* Neighbouring slabs each hold a copy of the halo where they meet. */
    for (int i = 0; i < field->storage.count; i++) {
        struct st_slab *slab = &field->storage.slabs[i];
        const struct st_box held = st_held_box(field->grid, field->shape, slab->box);
        ST_TRY(st_copy_box(field, st_box_intersect(piece, held), st_slab_operand(slab, component),
                           st_slab_operand(&staging->slab, 0)));
    }
    return STENCIL_OK;
}

static stencil_status read_piece(const stencil_field *field, int component,
                                 struct st_host_array array, struct staging *staging)
{
    const struct st_box piece = staging->slab.box;
    ST_TRY(st_copy_box(field, piece, st_slab_operand(&staging->slab, 0),
                       st_operand(field, component)));
    ST_TRY(st_buffer_read(staging->slab.buffer, bytes_of(field, piece), staging->host));
    const struct st_host_array dense = {staging->host, NULL, st_transfer_type(field),
                                        staging->slab.view};
    st_host_copy(piece, array, dense);
    return STENCIL_OK;
}

stencil_status st_transfer(const stencil_field *field, int component, struct st_box box,
                           struct st_host_array array)
{
    if (st_box_is_empty(box)) {
        return STENCIL_OK;
    }
    const struct st_tiling pieces = st_tiling_by_cells(box, ST_TRANSFER_CELLS);
    const int64_t bytes = bytes_of(field, st_tile(&pieces, 0)).size;
    struct staging staging = {.host = st_allocate(bytes, 1)};
    stencil_status status =
        staging.host ? st_buffer_create(field->grid->context, bytes, &staging.slab.buffer)
                     : STENCIL_ERROR_MEMORY;
    for (int64_t i = 0; i < st_tiling_count(&pieces) && status == STENCIL_OK; i++) {
        staging.slab.box = st_tile(&pieces, i);
        staging.slab.view = st_dense_view(staging.slab.box);
        staging.slab.view.element_bytes = st_type_bytes(st_transfer_type(field));
        status = array.from ? write_piece(field, component, array, &staging)
                            : read_piece(field, component, array, &staging);
    }
    st_buffer_destroy(staging.slab.buffer);
    free(staging.host);
    return status;
}

stencil_status st_check_host_array(struct st_host_array array, int64_t count, int64_t needed)
{
    ST_REQUIRE(array.from || array.to || needed == 0, "data is NULL");
    ST_REQUIRE(count >= needed && needed < ST_TOO_LARGE,
               "the array has %" PRId64 " elements, and the box needs %" PRId64, count, needed);
    ST_REQUIRE(
        array.type != STENCIL_F16,
        "a host array cannot be STENCIL_F16; use STENCIL_F32, which holds every half exactly");
    return st_check_type(array.type);
}

static stencil_status transfer_own_box(const stencil_field *field, int component, int64_t count,
                                       struct st_host_array array)
{
    ST_NEED(field);
    ST_TRY(st_check_component(field, component));
    const struct st_box box = field->grid->box;
    ST_REQUIRE(count == st_box_cells(box),
               "the array has %" PRId64 " elements, and this rank's box %s has %" PRId64 " cells",
               count, st_box_text(box, field->grid->axes).text, st_box_cells(box));
    ST_TRY(st_check_host_array(array, count, count));
    array.view = st_dense_view(box);
    return st_transfer(field, component, box, array);
}

stencil_status stencil_field_write(stencil_field *field, int component, stencil_type type,
                                   int64_t count, const void *data)
{
    ST_ENTER();
    return transfer_own_box(field, component, count,
                            (struct st_host_array){.from = data, .type = type});
}

stencil_status stencil_field_read(const stencil_field *field, int component, stencil_type type,
                                  int64_t count, void *data)
{
    ST_ENTER();
    return transfer_own_box(field, component, count,
                            (struct st_host_array){.to = data, .type = type});
}

/* The view of the caller's array, and how many elements it spans. */
static stencil_status strided_view(struct st_box box, int axes, const int64_t *strides,
                                   struct st_view *view, int64_t *span)
{
    int64_t stride[3] = {0};
    int64_t last = 0;
    int64_t farthest = 0;
    for (int axis = 0; axis < axes; axis++) {
        ST_REQUIRE(strides[axis] >= 1, "the stride along %s is %" PRId64 "; it must be positive",
                   st_axis_name(axis), strides[axis]);
        stride[axis] = st_box_extent(box, axis) > 1 ? strides[axis] : 0;
        last = st_plus(last, st_times(stride[axis], st_max(st_box_extent(box, axis) - 1, 0)));
        farthest = st_plus(farthest, st_times(stride[axis], llabs(box.low[axis])));
    }
    ST_REQUIRE(st_plus(last, farthest) < ST_TOO_LARGE, "the strides %s overflow an index",
               st_cell_text(strides, axes).text);
    *view = view_from_strides(box, stride);
    *span = st_box_is_empty(box) ? 0 : last + 1;
    return STENCIL_OK;
}

static stencil_status transfer_box(const stencil_field *field, int component, const int64_t *low,
                                   const int64_t *high, const int64_t *strides, int64_t count,
                                   struct st_host_array array)
{
    ST_NEED(field);
    ST_NEED(low);
    ST_NEED(high);
    ST_TRY(st_check_component(field, component));
    const int axes = field->grid->axes;
    const struct st_box box = st_box_from(axes, low, high);
    const struct st_box held = st_held_box(field->grid, field->shape, field->grid->box);
    ST_REQUIRE(st_box_contains(held, box), "the box %s is not within this rank's box and halo, %s",
               st_box_text(box, axes).text, st_box_text(held, axes).text);
    int64_t needed = st_box_cells(box);
    array.view = st_dense_view(box);
    if (strides) {
        ST_TRY(strided_view(box, axes, strides, &array.view, &needed));
    }
    ST_TRY(st_check_host_array(array, count, needed));
    return st_transfer(field, component, box, array);
}

stencil_status stencil_field_write_box(stencil_field *field, int component, const int64_t *low,
                                       const int64_t *high, const int64_t *strides,
                                       stencil_type type, int64_t count, const void *data)
{
    ST_ENTER();
    return transfer_box(field, component, low, high, strides, count,
                        (struct st_host_array){.from = data, .type = type});
}

stencil_status stencil_field_read_box(const stencil_field *field, int component, const int64_t *low,
                                      const int64_t *high, const int64_t *strides,
                                      stencil_type type, int64_t count, void *data)
{
    ST_ENTER();
    return transfer_box(field, component, low, high, strides, count,
                        (struct st_host_array){.to = data, .type = type});
}

stencil_status st_field_probe(const stencil_field *field, int component, struct st_box cell,
                              double *value)
{
    struct st_comm *comm = field->grid->comm;
    const int owner = st_grid_owner(field->grid, cell);
    const struct st_host_array array = {NULL, value, STENCIL_F64, st_dense_view(cell)};
    ST_TRY(st_agree(comm,
                    owner == comm->rank ? st_transfer(field, component, cell, array) : STENCIL_OK));
    return st_comm_broadcast(comm, owner, sizeof *value, value);
}

static stencil_status check_probe(const stencil_field *field, int component, const int64_t *index,
                                  const double *value, struct st_box *cell)
{
    ST_NEED(index);
    ST_NEED(value);
    const stencil_grid *grid = field->grid;
    *cell = st_box_at(grid->axes, index);
    ST_REQUIRE(st_box_contains(grid->whole, *cell), "the index %s is outside the grid, %s",
               st_cell_text(index, grid->axes).text, st_box_text(grid->whole, grid->axes).text);
    return st_check_component(field, component);
}

stencil_status stencil_field_probe(const stencil_field *field, int component, const int64_t *index,
                                   double *value)
{
    ST_ENTER();
    ST_NEED(field);
    struct st_box cell = {0};
    const stencil_status status = check_probe(field, component, index, value, &cell);
    const int64_t values[] = {component, cell.low[0], cell.low[1], cell.low[2]};
    ST_TRY(st_agree_alike(field->grid->comm, status, "the component or the index",
                          ST_COUNT_OF(values), values));
    return st_field_probe(field, component, cell, value);
}
