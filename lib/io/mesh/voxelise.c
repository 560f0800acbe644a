/* The cells inside a body, and its shadow. */
#include "rays.h"

#include "../base/geometry.h"

#include <math.h>
#include <stdlib.h>

enum { SHADOW_RAYS = 1024, CRACK_RAYS = 8 };

static void paint_label(const struct sio_rays *rays, const struct sio_shell *shell,
                        const void *label)
{
    (void)rays;
    const sio_box *box = &shell->box;
    const uint8_t *inside = shell->inside;
    uint8_t *labels = shell->values;
    for (int64_t z = box->low[2]; z < box->high[2]; z++) {
        for (int64_t y = box->low[1]; y < box->high[1]; y++) {
            const int64_t row = sio_row_offset(&shell->slab, y, z);
            for (int64_t i = row + box->low[0]; i < row + box->high[0]; i++) {
                labels[i] = *inside++ ? *(const uint8_t *)label : labels[i];
            }
        }
    }
}

stencil_status stencil_mesh_voxelise(const stencil_mesh *mesh, int label, stencil_field *labels)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_NEED(labels);
    SIO_TRY(sio_check_choice(__func__, "label", label, 0, UINT8_MAX));
    if (stencil_field_type(labels) != STENCIL_U8 || stencil_field_components(labels) != 1 ||
        stencil_grid_axes(stencil_field_grid(labels)) != 3) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s: labels must be one STENCIL_U8 component on a grid of 3 axes",
                        __func__);
    }
    SIO_TRY(sio_check_even(stencil_field_grid(labels)));
    const uint8_t byte = (uint8_t)label;
    const struct sio_painter painter = {.type = STENCIL_U8, .paint = paint_label, .user = &byte};
    return sio_paint_shells(__func__, mesh, &painter, labels);
}

/* The rays end in one plane of cells behind the body. */
static stencil_status count_stopped_rays(const struct sio_rays *rays, int64_t *count)
{
    const sio_box screen = {.high = {1, SHADOW_RAYS, SHADOW_RAYS}};
    const size_t cells = (size_t)sio_box_cells(&screen);
    bool *is_cancelled;
    SIO_TRY(sio_find_cancelled_caps(rays->mesh, CRACK_RAYS * rays->spacing[1], &is_cancelled));
    uint8_t *marks = calloc(1, cells);
    if (!marks) {
        free(is_cancelled);
        return SIO_NO_MEMORY(cells);
    }
    for (int32_t i = 0; i < rays->mesh->triangle_count; i++) {
        if (!is_cancelled[i]) {
            sio_mark_crossings(rays, &rays->mesh->triangles[i], &screen, marks);
        }
    }
    for (size_t i = 0; i < cells; i++) {
        *count += marks[i] != 0;
    }
    free(marks);
    free(is_cancelled);
    return STENCIL_OK;
}

stencil_status stencil_mesh_get_frontal_area(const stencil_mesh *mesh, double span, double *area)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_NEED(area);
    if (!isfinite(span) || span < 0) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT, "%s: span is %g; it must be finite, and 0 or more",
                        __func__, span);
    }
    double low[3];
    double high[3];
    sio_bounds(mesh->vertices, mesh->vertex_count, low, high);
    if (span > 0) {
        low[2] = fmax(low[2], -span / 2);
        high[2] = fmin(high[2], span / 2);
    }
    const double dy = (high[1] - low[1]) / SHADOW_RAYS;
    const double dz = (high[2] - low[2]) / SHADOW_RAYS;
    *area = 0;
    if (dy <= 0 || dz <= 0) {
        return STENCIL_OK;
    }
    struct sio_rays rays;
    int64_t count = 0;
    SIO_TRY(sio_rays_create(__func__, mesh, (double[]){high[0], low[1] + dy / 2, low[2] + dz / 2},
                            (double[]){high[0] - low[0] + dy, dy, dz}, &rays));
    const stencil_status status = count_stopped_rays(&rays, &count);
    free(rays.nodes);
    *area = (double)count * dy * dz;
    return status;
}
