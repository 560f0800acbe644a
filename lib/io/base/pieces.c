#include "pieces.h"

#include "error.h"

#include <math.h>
#include <stdlib.h>

sio_box sio_whole_grid(const stencil_grid *grid)
{
    sio_box box = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < 3 && axis < stencil_grid_axes(grid); axis++) {
        box.high[axis] = stencil_grid_size(grid, axis);
    }
    return box;
}

int64_t sio_box_cells(const sio_box *box)
{
    return (box->high[0] - box->low[0]) * (box->high[1] - box->low[1]) *
           (box->high[2] - box->low[2]);
}

static int64_t divide_up(int64_t total, int64_t parts)
{
    return (total - 1) / parts + 1;
}

void sio_piece_shape(const sio_box *box, int64_t shape[3])
{
    int64_t room = SIO_PIECE_CELLS;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = box->high[axis] - box->low[axis];
        shape[axis] = divide_up(side, divide_up(side, room));
        room /= shape[axis];
    }
}

bool sio_find_piece(const sio_box *box, const int64_t shape[3], int64_t number, sio_box *piece)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t pieces = divide_up(box->high[axis] - box->low[axis], shape[axis]);
        const int64_t low = box->low[axis] + number % pieces * shape[axis];
        piece->low[axis] = low;
        piece->high[axis] =
            box->high[axis] - low < shape[axis] ? box->high[axis] : low + shape[axis];
        number /= pieces;
    }
    return number == 0;
}

struct sio_slab sio_slab_of(int axes, size_t outer_index, const sio_box *piece)
{
    struct sio_slab slab = {{outer_index}, {1}};
    for (int axis = 0; axis < 3 && axis < axes; axis++) {
        slab.first[axes - axis] = (size_t)piece->low[axis];
        slab.count[axes - axis] = (size_t)(piece->high[axis] - piece->low[axis]);
    }
    return slab;
}

/* `values` has room for the piece and its mask on rank 0, and is NULL on the others. */
static stencil_status gather_piece(const stencil_field *field, int component,
                                   const stencil_field *mask, const sio_box *piece, double *values)
{
    const int64_t cells = sio_box_cells(piece);
    SIO_TRY(stencil_field_gather(field, component, piece->low, piece->high, 0, STENCIL_F64, cells,
                                 values));
    if (!mask) {
        return STENCIL_OK;
    }
    double *keep = values ? values + cells : NULL;
    SIO_TRY(stencil_field_gather(mask, 0, piece->low, piece->high, 0, STENCIL_F64, cells, keep));
    for (int64_t i = 0; values && i < cells; i++) {
        values[i] = keep[i] > 0 ? values[i] : (double)NAN;
    }
    return STENCIL_OK;
}

stencil_status sio_visit_pieces(const stencil_field *field, int component,
                                const stencil_field *mask, const sio_box *box,
                                sio_piece_visitor visit, void *user)
{
    stencil_grid *grid = stencil_field_grid(field);
    int64_t shape[3];
    sio_piece_shape(box, shape);

    const bool is_root = stencil_grid_rank(grid) == 0;
    const size_t bytes = (size_t)(shape[0] * shape[1] * shape[2]) * (mask ? 2 : 1) * sizeof(double);
    double *values = is_root ? malloc(bytes) : NULL;
    stencil_status status =
        stencil_grid_agree(grid, is_root && !values ? SIO_NO_MEMORY(bytes) : STENCIL_OK);

    sio_box piece;
    for (int64_t n = 0; status == STENCIL_OK && sio_find_piece(box, shape, n, &piece); n++) {
        status = gather_piece(field, component, mask, &piece, values);
        if (status == STENCIL_OK && values) {
            status = visit(&piece, values, user);
        }
        status = stencil_grid_agree(grid, status);
    }
    free(values);
    return status;
}
