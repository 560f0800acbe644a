/* The handle and its placement. */
#include "mesh.h"

#include "../base/file.h"

#include <math.h>
#include <stdlib.h>

struct sio_vector sio_area_vector(const stencil_mesh *mesh, const struct sio_triangle *triangle)
{
    const struct sio_vector first = mesh->vertices[triangle->corners[0]];
    const struct sio_vector twice =
        sio_cross(sio_minus(mesh->vertices[triangle->corners[1]], first),
                  sio_minus(mesh->vertices[triangle->corners[2]], first));
    return (struct sio_vector){{twice.at[0] / 2, twice.at[1] / 2, twice.at[2] / 2}};
}

void sio_bounds(const struct sio_vector *points, int32_t count, double *low, double *high)
{
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = high[axis] = points[0].at[axis];
        for (int32_t i = 1; i < count; i++) {
            const double at = points[i].at[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    }
}

static stencil_status build(const char *path, const struct sio_vector *corners, int32_t count,
                            stencil_mesh *mesh)
{
    if (!sio_mesh_weld(mesh, corners, count)) {
        return SIO_OUT_OF_MEMORY(path);
    }
    if (mesh->triangle_count == 0) {
        return SIO_FAIL(STENCIL_ERROR_FORMAT,
                        "%s: every triangle has two corners in one place, so there is no surface; "
                        "export it with more digits",
                        path);
    }
    return sio_mesh_make_shells(mesh) ? STENCIL_OK : SIO_OUT_OF_MEMORY(path);
}

stencil_status sio_mesh_create(const char *path, const struct sio_vector *corners, int32_t count,
                               stencil_mesh **mesh)
{
    *mesh = calloc(1, sizeof **mesh);
    const stencil_status status =
        *mesh ? build(path, corners, count, *mesh) : SIO_OUT_OF_MEMORY(path);
    if (status != STENCIL_OK) {
        stencil_mesh_destroy(*mesh);
        *mesh = NULL;
    }
    return status;
}

void stencil_mesh_destroy(stencil_mesh *mesh)
{
    if (mesh) {
        free(mesh->vertices);
        free(mesh->triangles);
        free(mesh);
    }
}

int64_t stencil_mesh_triangles(const stencil_mesh *mesh)
{
    return mesh ? mesh->triangle_count - mesh->cap_count : 0;
}

int64_t stencil_mesh_open_edges(const stencil_mesh *mesh)
{
    return mesh ? mesh->open_edges : 0;
}

stencil_status stencil_mesh_get_bounds(const stencil_mesh *mesh, double *low, double *high)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_NEED(low);
    SIO_NEED(high);
    sio_bounds(mesh->vertices, mesh->vertex_count, low, high);
    return STENCIL_OK;
}

/* The largest size of a coordinate. */
static double reach(const stencil_mesh *mesh)
{
    double low[3];
    double high[3];
    sio_bounds(mesh->vertices, mesh->vertex_count, low, high);
    return fmax(-fmin(low[0], fmin(low[1], low[2])), fmax(high[0], fmax(high[1], high[2])));
}

static stencil_status refuse_number(const char *call, const char *name, double value,
                                    const char *kind)
{
    return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                    "%s: %s is %g; it must be %s and keep the body within 1e39 of the origin", call,
                    name, value, kind);
}

stencil_status stencil_mesh_scale(stencil_mesh *mesh, double factor)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    if (!isfinite(factor) || factor <= 0 || reach(mesh) * factor > SIO_FARTHEST) {
        return refuse_number(__func__, "factor", factor, "positive");
    }
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices[i].at[axis] *= factor;
        }
    }
    return STENCIL_OK;
}

stencil_status stencil_mesh_rotate(stencil_mesh *mesh, int axis, double degrees)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_TRY(sio_check_choice(__func__, "axis", axis, 0, 2));
    if (!isfinite(degrees)) {
        return refuse_number(__func__, "degrees", degrees, "finite");
    }
    const double angle = remainder(degrees, 360) * acos(-1) / 180;
    const double cosine = cos(angle);
    const double sine = sin(angle);
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        double *u = &mesh->vertices[i].at[(axis + 1) % 3];
        double *v = &mesh->vertices[i].at[(axis + 2) % 3];
        const double turned = cosine * *u - sine * *v;
        *v = sine * *u + cosine * *v;
        *u = turned;
    }
    return STENCIL_OK;
}

stencil_status stencil_mesh_translate(stencil_mesh *mesh, const double *offset)
{
    SIO_ENTER();
    SIO_NEED(mesh);
    SIO_NEED(offset);
    const double room = SIO_FARTHEST - reach(mesh);
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(offset[axis]) || fabs(offset[axis]) > room) {
            return refuse_number(__func__, "an offset", offset[axis], "finite");
        }
    }
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices[i].at[axis] += offset[axis];
        }
    }
    return STENCIL_OK;
}
