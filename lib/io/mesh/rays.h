/* Rays along x through the rows of a lattice of cells, which find what lies inside each shell. */
#ifndef SIO_MESH_RAYS_H
#define SIO_MESH_RAYS_H

#include "mesh.h"

#include "../base/pieces.h"

struct sio_node {
    int32_t at[3];
};

struct sio_rays {
    const stencil_mesh *mesh;
    struct sio_node *nodes; /* the vertices, in steps from cell 0; the owner frees them */
    int64_t steps;          /* in a cell */
    double spacing[3];
};

/* For cells that start at `origin`. `call` is for messages. */
stencil_status sio_rays_create(const char *call, const stencil_mesh *mesh, const double *origin,
                               const double *spacing, struct sio_rays *self);

/* The cells of `within` that lie in the half-open box around `count` triangles, widened by the
 * length `reach`. */
sio_box sio_cells_around(const struct sio_rays *self, const struct sio_triangle *triangles,
                         int32_t count, double reach, const sio_box *within);

/* Where cell (0, y, z) would be in an array over `box`. */
static inline int64_t sio_row_offset(const sio_box *box, int64_t y, int64_t z)
{
    const int64_t row = y - box->low[1] + (z - box->low[2]) * (box->high[1] - box->low[1]);
    return row * (box->high[0] - box->low[0]) - box->low[0];
}

/* Of the crossings just before a cell. */
enum { SIO_ODD = 1, SIO_CROSSED = 2 };

/* Adds the crossings of `triangle` to `marks`, which lie over `box`. One before the box counts for
 * its first cell, so that the box may start inside a shell. */
void sio_mark_crossings(const struct sio_rays *self, const struct sio_triangle *triangle,
                        const sio_box *box, uint8_t *marks);

struct sio_shell {
    const struct sio_triangle *triangles;
    int32_t count;
    sio_box slab;    /* the cells now on the host */
    void *values;    /* the field's, over the slab */
    sio_box box;     /* the slab's cells within reach of the shell */
    uint8_t *inside; /* over the box: 1 or 0 */
    void *scratch;   /* room for a value in each cell of the box */
};

struct sio_painter {
    stencil_type type; /* of the values: STENCIL_U8 or STENCIL_F64 */
    double reach;
    void (*paint)(const struct sio_rays *rays, const struct sio_shell *shell, const void *user);
    const void *user;
};

/* Has `painter` change this rank's cells of `field`, on an even 3-D grid, shell by shell. */
stencil_status sio_paint_shells(const char *call, const stencil_mesh *mesh,
                                const struct sio_painter *painter, stencil_field *field);

#endif
