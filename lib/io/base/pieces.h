/* Bringing a box of a field to rank 0 in pieces of bounded size. */
#ifndef SIO_BASE_PIECES_H
#define SIO_BASE_PIECES_H

#include <stencil/field.h>

#include <stddef.h>

/* 2 MiB of doubles: enough to hide a gather's latency, and a good size for a netCDF chunk. */
enum { SIO_PIECE_CELLS = 1 << 18 };

/* An axis that the grid lacks spans [0, 1). */
typedef struct sio_box {
    int64_t low[3];
    int64_t high[3];
} sio_box;

sio_box sio_whole_grid(const stencil_grid *grid);

/* The sides of the pieces of `box`: whole rows where they fit, and as even as they can be. */
void sio_piece_shape(const sio_box *box, int64_t shape[3]);

/* Piece `number`; false if the box has no such piece. In their order, the pieces run through the
 * box's cells x fastest. */
bool sio_find_piece(const sio_box *box, const int64_t shape[3], int64_t number, sio_box *piece);

/* Where a piece lies in a netCDF variable whose dimensions are one of its own, then z, y and x. */
struct sio_slab {
    size_t first[4], count[4];
};

struct sio_slab sio_slab_of(int axes, size_t outer_index, const sio_box *piece);

/* Gets a piece's values, x fastest, and may overwrite them. */
typedef stencil_status (*sio_piece_visitor)(const sio_box *piece, double *values, void *user);

/* Collective. Calls `visit` on rank 0 for each piece of `box`, with NaN wherever `mask` (NULL:
 * none) is not positive. The first failure on any rank stops all of them. */
stencil_status sio_visit_pieces(const stencil_field *field, int component,
                                const stencil_field *mask, const sio_box *box,
                                sio_piece_visitor visit, void *user);

int64_t sio_box_cells(const sio_box *box);

#endif
