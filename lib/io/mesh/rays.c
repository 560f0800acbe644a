/* Casts a ray along each row of cells, and fills between the crossings of each shell.
 *
 * Vertices are first rounded to a fine lattice, so that integers decide exactly which side of an
 * edge a ray passes. A ray that meets an edge or a vertex counts as passing just above it in y and
 * then z. Every triangle sees the same shifted ray, which therefore cannot slip between two.
 */
#include "rays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lattice steps in a cell. They are coarse enough to hide the rounding of fp32 coordinates, so a
 * face that is meant to run through the cells' centres does. */
enum { FINEST_STEPS = 1 << 12, COARSEST_STEPS = 1 << 4 };
/* Within this many steps of cell 0, a difference of two products of differences fits int64_t. */
static const double farthest_steps = 1 << 29;
enum { SLAB_CELLS = 1 << 22 };

stencil_status sio_rays_create(const char *call, const stencil_mesh *mesh, const double *origin,
                               const double *spacing, struct sio_rays *self)
{
    double low[3];
    double high[3];
    double reach = 0;
    *self = (struct sio_rays){.mesh = mesh, .steps = FINEST_STEPS};
    sio_bounds(mesh->vertices, mesh->vertex_count, low, high);
    for (int axis = 0; axis < 3; axis++) {
        self->spacing[axis] = spacing[axis];
        reach =
            fmax(reach, fmax(origin[axis] - low[axis], high[axis] - origin[axis]) / spacing[axis]);
    }
    if (reach * COARSEST_STEPS > farthest_steps) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s: the body reaches %.3g cells from the grid's origin, and the limit is "
                        "2^25; scale or move it",
                        call, reach);
    }
    while (reach * (double)self->steps > farthest_steps) {
        self->steps /= 2;
    }
    const size_t bytes = (size_t)mesh->vertex_count * sizeof *self->nodes;
    self->nodes = calloc(1, bytes);
    if (!self->nodes) {
        return SIO_NO_MEMORY(bytes);
    }
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double cells = (mesh->vertices[i].at[axis] - origin[axis]) / spacing[axis];
            self->nodes[i].at[axis] = (int32_t)lround(cells * (double)self->steps);
        }
    }
    return STENCIL_OK;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    if (value < low) {
        return low;
    }
    return value < high ? value : high;
}

/* The first cell at or beyond a position in steps. */
static int64_t cell_from(const struct sio_rays *self, double position)
{
    return (int64_t)ceil(position / (double)self->steps);
}

sio_box sio_cells_around(const struct sio_rays *self, const struct sio_triangle *triangles,
                         int32_t count, double reach, const sio_box *within)
{
    sio_box box;
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX;
        int32_t high = INT32_MIN;
        for (int32_t corner = 0; corner < 3 * count; corner++) {
            const int32_t at = self->nodes[triangles[corner / 3].corners[corner % 3]].at[axis];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        const double margin = fmin(reach / self->spacing[axis], INT32_MAX) * (double)self->steps;
        box.low[axis] = clamp(cell_from(self, low - margin), within->low[axis], within->high[axis]);
        box.high[axis] =
            clamp(cell_from(self, high + margin), within->low[axis], within->high[axis]);
    }
    return box;
}

/* Whether the ray through (y, z) passes to the left of the edge from `a` to `b`. `area` gets twice
 * the signed area that the two span, as seen along x. */
static bool passes_left(const struct sio_node *a, const struct sio_node *b, int64_t y, int64_t z,
                        int64_t *area)
{
    const int64_t dy = (int64_t)b->at[1] - a->at[1];
    const int64_t dz = (int64_t)b->at[2] - a->at[2];
    *area = dy * (z - a->at[2]) - dz * (y - a->at[1]);
    if (*area != 0) {
        return *area > 0;
    }
    return dz != 0 ? dz < 0 : dy > 0;
}

/* Whether the ray through (y, z) crosses `triangle`, and if so where. All in steps. */
static bool find_crossing(const struct sio_rays *self, const struct sio_triangle *triangle,
                          int64_t y, int64_t z, double *x)
{
    const struct sio_node *a = &self->nodes[triangle->corners[0]];
    const struct sio_node *b = &self->nodes[triangle->corners[1]];
    const struct sio_node *c = &self->nodes[triangle->corners[2]];
    int64_t weights[3];
    const int lefts = passes_left(b, c, y, z, &weights[0]) + passes_left(c, a, y, z, &weights[1]) +
                      passes_left(a, b, y, z, &weights[2]);
    const int64_t whole = weights[0] + weights[1] + weights[2];
    if (lefts % 3 != 0 || whole == 0) {
        return false;
    }
    *x = a->at[0] +
         ((double)weights[1] * (b->at[0] - a->at[0]) + (double)weights[2] * (c->at[0] - a->at[0])) /
             (double)whole;
    return true;
}

/* Narrows `rays` along y to those that may cross `triangle` in the plane `z`, with a step to spare.
 * The caps of a cracked surface are long slivers, which fill little of their boxes. */
static sio_box rays_in_plane(const struct sio_rays *self, const struct sio_triangle *triangle,
                             int64_t z, sio_box rays)
{
    const int64_t level = z * self->steps;
    double low = farthest_steps;
    double high = -farthest_steps;
    for (int k = 0; k < 3; k++) {
        const int32_t *a = self->nodes[triangle->corners[k]].at;
        const int32_t *b = self->nodes[triangle->corners[(k + 1) % 3]].at;
        if ((a[2] <= level) != (b[2] <= level)) {
            const double y = a[1] + (double)(level - a[2]) / (b[2] - a[2]) * (b[1] - a[1]);
            low = y < low ? y : low;
            high = y > high ? y : high;
        }
    }
    rays.low[1] = clamp(cell_from(self, low - 1), rays.low[1], rays.high[1]);
    rays.high[1] = clamp(cell_from(self, high + 1), rays.low[1], rays.high[1]);
    return rays;
}

void sio_mark_crossings(const struct sio_rays *self, const struct sio_triangle *triangle,
                        const sio_box *box, uint8_t *marks)
{
    const sio_box rays = sio_cells_around(self, triangle, 1, 0, box);
    for (int64_t z = rays.low[2]; z < rays.high[2]; z++) {
        const sio_box near = rays_in_plane(self, triangle, z, rays);
        for (int64_t y = near.low[1]; y < near.high[1]; y++) {
            double position;
            if (find_crossing(self, triangle, y * self->steps, z * self->steps, &position)) {
                const int64_t x = clamp(cell_from(self, position), rays.low[0], rays.high[0]);
                if (x < box->high[0]) {
                    uint8_t *mark = &marks[sio_row_offset(box, y, z) + x];
                    *mark = (*mark ^ SIO_ODD) | SIO_CROSSED;
                }
            }
        }
    }
}

static void find_inside(const struct sio_rays *self, const struct sio_shell *shell)
{
    const int64_t cells = sio_box_cells(&shell->box);
    const int64_t row = shell->box.high[0] - shell->box.low[0];
    memset(shell->inside, 0, (size_t)cells);
    for (int32_t i = 0; i < shell->count; i++) {
        sio_mark_crossings(self, &shell->triangles[i], &shell->box, shell->inside);
    }
    for (int64_t first = 0; first < cells; first += row) {
        uint8_t inside = 0;
        for (int64_t i = first; i < first + row; i++) {
            inside ^= shell->inside[i] & SIO_ODD;
            shell->inside[i] = inside;
        }
    }
}

static stencil_status paint_slab(const struct sio_rays *self, const struct sio_painter *painter,
                                 struct sio_shell *shell, stencil_field *field)
{
    const stencil_mesh *mesh = self->mesh;
    const sio_box *slab = &shell->slab;
    const int64_t cells = sio_box_cells(slab);
    SIO_TRY(stencil_field_read_box(field, 0, slab->low, slab->high, NULL, painter->type, cells,
                                   shell->values));
    for (int32_t first = 0, end = 0; first < mesh->triangle_count; first = end) {
        while (end < mesh->triangle_count &&
               mesh->triangles[end].shell == mesh->triangles[first].shell) {
            end++;
        }
        shell->triangles = &mesh->triangles[first];
        shell->count = end - first;
        shell->box = sio_cells_around(self, shell->triangles, shell->count, painter->reach, slab);
        if (sio_box_cells(&shell->box) > 0) {
            find_inside(self, shell);
            painter->paint(self, shell, painter->user);
        }
    }
    return stencil_field_write_box(field, 0, slab->low, slab->high, NULL, painter->type, cells,
                                   shell->values);
}

/* Works through this rank's cells around the body, some planes at a time. */
static stencil_status paint_own_box(const struct sio_rays *self, const struct sio_painter *painter,
                                    stencil_field *field)
{
    const stencil_grid *grid = stencil_field_grid(field);
    sio_box own;
    SIO_TRY(stencil_grid_get_box(grid, stencil_grid_rank(grid), own.low, own.high));
    const sio_box box = sio_cells_around(self, self->mesh->triangles, self->mesh->triangle_count,
                                         painter->reach, &own);
    if (sio_box_cells(&box) == 0) {
        return STENCIL_OK;
    }

    const int64_t depth = box.high[2] - box.low[2];
    const int64_t plane = sio_box_cells(&box) / depth;
    const int64_t planes = clamp(SLAB_CELLS / plane, 1, depth);
    const size_t cells = (size_t)(planes * plane);
    const size_t bytes = cells * (painter->type == STENCIL_U8 ? 1 : sizeof(double));
    uint8_t *memory = calloc(1, 2 * bytes + cells);
    if (!memory) {
        return SIO_NO_MEMORY(2 * bytes + cells);
    }
    struct sio_shell shell = {
        .slab = box, .values = memory, .scratch = memory + bytes, .inside = memory + 2 * bytes};
    stencil_status status = STENCIL_OK;
    for (int64_t z = box.low[2]; z < box.high[2] && status == STENCIL_OK; z += planes) {
        shell.slab.low[2] = z;
        shell.slab.high[2] = clamp(z + planes, z, box.high[2]);
        status = paint_slab(self, painter, &shell, field);
    }
    free(memory);
    return status;
}

stencil_status sio_paint_shells(const char *call, const stencil_mesh *mesh,
                                const struct sio_painter *painter, stencil_field *field)
{
    const stencil_grid *grid = stencil_field_grid(field);
    double origin[3];
    double spacing[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = stencil_grid_coordinate(grid, axis, 0);
        spacing[axis] = stencil_grid_spacing(grid, axis);
    }
    struct sio_rays rays;
    SIO_TRY(sio_rays_create(call, mesh, origin, spacing, &rays));
    const stencil_status status = paint_own_box(&rays, painter, field);
    free(rays.nodes);
    return status;
}
