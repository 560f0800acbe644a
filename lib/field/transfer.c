#include "field/transfer.h"

#include "base/checked.h"
#include "base/error.h"
#include "device/staging.h"

#include <inttypes.h>

/* A piece is dense and of one type on both sides of the bus. A kernel scatters it, which is much
 * faster than a driver's rectangular copy of AoS or thin boxes. The host converts one piece while
 * the next is on its way. */
struct piece {
    struct st_slab slab;
    struct st_bytes bytes;
    struct st_staging *staging;
};

static stencil_status take_piece(const stencil_field *field, const struct st_tiling *pieces,
                                 int64_t number, struct piece *piece)
{
    enum { LEAST_BYTES = 1 << 12 };
    const struct st_box box = st_tile(pieces, number);
    const int64_t element_bytes = st_type_bytes(st_transfer_type(field));
    *piece = (struct piece){.slab = {.box = box, .view = st_dense_view(box)},
                            .bytes.size = st_box_cells(box) * element_bytes};
    piece->slab.view.element_bytes = element_bytes;
    /* Doubling keeps transfers that grow from allocating each time. */
    int64_t room = LEAST_BYTES;
    while (room < piece->bytes.size) {
        room *= 2;
    }
    ST_TRY(st_buffer_borrow(field->grid->context, room, &piece->slab.buffer));
    return st_staging_borrow(field->grid->context, number, room, &piece->staging);
}

static stencil_status write_pieces(const stencil_field *field, int component,
                                   const struct st_tiling *pieces, struct st_host_array array)
{
    for (int64_t n = 0; n < st_tiling_count(pieces); n++) {
        struct piece piece;
        ST_TRY(take_piece(field, pieces, n, &piece));
        const struct st_host_array dense = {NULL, st_staging_memory(piece.staging),
                                            st_transfer_type(field), piece.slab.view};
        st_host_copy(piece.slab.box, dense, array);
        ST_TRY(st_staging_write(piece.staging, piece.slab.buffer, piece.bytes, NULL));
        /* Neighbouring slabs each hold a copy of the halo where they meet. */
        for (int i = 0; i < field->storage.count; i++) {
            struct st_slab *slab = &field->storage.slabs[i];
            const struct st_box held = st_held_box(field->grid, field->shape, slab->box);
            ST_TRY(st_copy_box(field, st_box_intersect(piece.slab.box, held),
                               st_slab_operand(slab, component), st_slab_operand(&piece.slab, 0)));
        }
    }
    return STENCIL_OK;
}

static stencil_status read_pieces(const stencil_field *field, int component,
                                  const struct st_tiling *pieces, struct st_host_array array)
{
    struct piece next = {0};
    for (int64_t n = 0; n <= st_tiling_count(pieces); n++) {
        const struct piece due = next;
        if (n < st_tiling_count(pieces)) {
            ST_TRY(take_piece(field, pieces, n, &next));
            ST_TRY(st_copy_box(field, next.slab.box, st_slab_operand(&next.slab, 0),
                               st_operand(field, component)));
            ST_TRY(st_staging_read(next.staging, next.slab.buffer, next.bytes));
        }
        if (due.staging) {
            ST_TRY(st_staging_wait(due.staging, NULL));
            const struct st_host_array dense = {st_staging_memory(due.staging), NULL,
                                                st_transfer_type(field), due.slab.view};
            st_host_copy(due.slab.box, array, dense);
        }
    }
    return STENCIL_OK;
}

stencil_status st_transfer(const stencil_field *field, int component, struct st_box box,
                           struct st_host_array array)
{
    if (st_box_is_empty(box)) {
        return STENCIL_OK;
    }
    const struct st_tiling pieces = st_tiling_by_cells(box, ST_TRANSFER_CELLS);
    return (array.from ? write_pieces : read_pieces)(field, component, &pieces, array);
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
    ST_NEED(field);
    field->is_written = true;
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
        ST_TRY(st_strided_view(box, axes, strides, &array.view, &needed));
    }
    ST_TRY(st_check_host_array(array, count, needed));
    return st_transfer(field, component, box, array);
}

stencil_status stencil_field_write_box(stencil_field *field, int component, const int64_t *low,
                                       const int64_t *high, const int64_t *strides,
                                       stencil_type type, int64_t count, const void *data)
{
    ST_ENTER();
    ST_NEED(field);
    field->is_written = true;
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

stencil_status st_field_read_bytes(const stencil_field *field, uint8_t **bytes)
{
    const struct st_box box = field->grid->box;
    *bytes = st_allocate(st_box_cells(box), 1);
    const struct st_host_array array = {NULL, *bytes, STENCIL_U8, st_dense_view(box)};
    return *bytes ? st_transfer(field, 0, box, array) : STENCIL_ERROR_MEMORY;
}
