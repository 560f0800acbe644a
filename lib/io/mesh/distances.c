/* Signed distances. The rays give the sign, and each triangle offers its distance to the cells
 * around it. Both work on the rounded vertices, so the sign changes where the distance vanishes. */
#include "rays.h"

#include "../base/geometry.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { REACH_CELLS = 2, LEAF_CELLS = 256 };
static const double widest_crack = 0.25; /* in cells */

struct ruler {
    double reach;
    bool *is_cancelled; /* by triangle */
};

/* Lengths are the grid's, from its cell 0. */
struct facet {
    struct sio_vector corners[3];
    struct sio_vector edges[3];  /* from each corner to the next */
    struct sio_vector inward[3]; /* across each edge */
    double inverse[3];           /* of each edge's square, or 0 */
    struct sio_vector normal;
    double inverse_normal;
    double low[3], high[3];
};

static double inverse_square(struct sio_vector a)
{
    const double square = sio_dot(a, a);
    return square > DBL_MIN ? 1 / square : 0;
}

static struct facet make_facet(const struct sio_rays *rays, const struct sio_triangle *triangle)
{
    struct facet facet;
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 3; axis++) {
            facet.corners[k].at[axis] = rays->nodes[triangle->corners[k]].at[axis] *
                                        (rays->spacing[axis] / (double)rays->steps);
        }
    }
    for (int k = 0; k < 3; k++) {
        facet.edges[k] = sio_minus(facet.corners[(k + 1) % 3], facet.corners[k]);
        facet.inverse[k] = inverse_square(facet.edges[k]);
    }
    facet.normal = sio_cross(facet.edges[0], facet.edges[1]);
    facet.inverse_normal = inverse_square(facet.normal);
    for (int k = 0; k < 3; k++) {
        facet.inward[k] = sio_cross(facet.normal, facet.edges[k]);
    }
    sio_bounds(facet.corners, 3, facet.low, facet.high);
    return facet;
}

/* The nearest point is on an edge that `point` lies outside of, or else in the plane. */
static double square_distance(const struct facet *facet, struct sio_vector point)
{
    double least = HUGE_VAL;
    for (int k = 0; k < 3; k++) {
        struct sio_vector offset = sio_minus(point, facet->corners[k]);
        if (sio_dot(offset, facet->inward[k]) <= 0) {
            double along = sio_dot(offset, facet->edges[k]) * facet->inverse[k];
            along = along > 0 ? along : 0;
            along = along < 1 ? along : 1;
            for (int axis = 0; axis < 3; axis++) {
                offset.at[axis] -= along * facet->edges[k].at[axis];
            }
            const double square = sio_dot(offset, offset);
            least = square < least ? square : least;
        }
    }
    const double height = sio_dot(sio_minus(point, facet->corners[0]), facet->normal);
    return least < HUGE_VAL ? least : height * height * facet->inverse_normal;
}

/* From the facet's box, along one axis. */
static double square_gap(const struct facet *facet, int axis, double position)
{
    const double below = facet->low[axis] - position;
    const double above = position - facet->high[axis];
    const double gap = below > above ? below : above;
    return gap > 0 ? gap * gap : 0;
}

static void offer_to_cells(const struct facet *facet, const double *spacing, const sio_box *cells,
                           const struct sio_shell *shell)
{
    double *squares = shell->scratch;
    struct sio_vector point;
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        point.at[2] = (double)z * spacing[2];
        for (int64_t y = cells->low[1]; y < cells->high[1]; y++) {
            point.at[1] = (double)y * spacing[1];
            const double across =
                square_gap(facet, 1, point.at[1]) + square_gap(facet, 2, point.at[2]);
            const int64_t row = sio_row_offset(&shell->box, y, z);
            for (int64_t x = cells->low[0]; x < cells->high[0]; x++) {
                point.at[0] = (double)x * spacing[0];
                if (across + square_gap(facet, 0, point.at[0]) < squares[row + x]) {
                    const double square = square_distance(facet, point);
                    squares[row + x] = square < squares[row + x] ? square : squares[row + x];
                }
            }
        }
    }
}

/* Halves the cells around a large triangle, and drops the halves that are out of its reach. */
static void offer(const struct facet *facet, const double *spacing, double reach, sio_box around,
                  const struct sio_shell *shell)
{
    sio_box waiting[64 + 3]; /* a box has under 2^63 cells, and a half may be rounded up */
    waiting[0] = around;
    for (int count = 1; count > 0;) {
        const sio_box box = waiting[--count];
        if (sio_box_cells(&box) <= LEAF_CELLS) {
            offer_to_cells(facet, spacing, &box, shell);
            continue;
        }
        struct sio_vector centre;
        struct sio_vector half;
        int longest = 0;
        for (int axis = 0; axis < 3; axis++) {
            centre.at[axis] = (double)(box.low[axis] + box.high[axis] - 1) / 2 * spacing[axis];
            half.at[axis] = (double)(box.high[axis] - box.low[axis]) / 2 * spacing[axis];
            if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) {
                longest = axis;
            }
        }
        if (sqrt(square_distance(facet, centre)) < reach + sio_length(half)) {
            waiting[count] = waiting[count + 1] = box;
            waiting[count].high[longest] = waiting[count + 1].low[longest] =
                (box.low[longest] + box.high[longest]) / 2;
            count += 2;
        }
    }
}

static void lower_values(const struct sio_shell *shell, double reach)
{
    const sio_box *box = &shell->box;
    const double *square = shell->scratch;
    const uint8_t *inside = shell->inside;
    double *values = shell->values;
    for (int64_t z = box->low[2]; z < box->high[2]; z++) {
        for (int64_t y = box->low[1]; y < box->high[1]; y++) {
            const int64_t row = sio_row_offset(&shell->slab, y, z);
            for (int64_t i = row + box->low[0]; i < row + box->high[0]; i++, square++, inside++) {
                if (*inside) {
                    /* Negative even on the surface, and in fp32. */
                    values[i] = fmin(values[i], -fmax(sqrt(*square), (double)FLT_MIN));
                } else if (*square < reach * reach) {
                    values[i] = fmin(values[i], sqrt(*square));
                }
            }
        }
    }
}

static void paint_distances(const struct sio_rays *rays, const struct sio_shell *shell,
                            const void *user)
{
    const struct ruler *ruler = user;
    double *squares = shell->scratch;
    for (int64_t i = sio_box_cells(&shell->box) - 1; i >= 0; i--) {
        squares[i] = ruler->reach * ruler->reach;
    }
    for (int32_t i = 0; i < shell->count; i++) {
        const struct sio_triangle *triangle = &shell->triangles[i];
        const sio_box around = sio_cells_around(rays, triangle, 1, ruler->reach, &shell->box);
        if (!ruler->is_cancelled[triangle - rays->mesh->triangles] && sio_box_cells(&around) > 0) {
            const struct facet facet = make_facet(rays, triangle);
            offer(&facet, rays->spacing, ruler->reach, around, shell);
        }
    }
    lower_values(shell, ruler->reach);
}

stencil_status stencil_mesh_add_distances(const stencil_mesh *mesh, stencil_field *distances)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_NEED(distances);
    const stencil_grid *grid = stencil_field_grid(distances);
    const stencil_type type = stencil_field_type(distances);
    if ((type != STENCIL_F32 && type != STENCIL_F64) || stencil_field_components(distances) != 1 ||
        stencil_grid_axes(grid) != 3) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s: distances must be one STENCIL_F32 or STENCIL_F64 component on a grid "
                        "of 3 axes",
                        __func__);
    }
    SIO_TRY(sio_check_even(grid));
    double cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        cell = fmax(cell, stencil_grid_spacing(grid, axis));
    }
    struct ruler ruler = {.reach = REACH_CELLS * cell};
    SIO_TRY(sio_find_cancelled_caps(mesh, widest_crack * cell, &ruler.is_cancelled));
    const struct sio_painter painter = {STENCIL_F64, ruler.reach, paint_distances, &ruler};
    const stencil_status status = sio_paint_shells(__func__, mesh, &painter, distances);
    free(ruler.is_cancelled);
    return status;
}
