/* Finds thin parts by sticking needles through the surface, at right angles to it. */
#include "mesh.h"

#include "../base/error.h"

#include <math.h>
#include <stdlib.h>

enum { NEEDLES = 4096 };
/* Faces are opposite if they meet at less than 40 degrees. A blunter corner is not a thin part. */
static const double opposite_cosine = 0.766;

struct needle {
    struct sio_vector point;
    struct sio_vector normal; /* of length 1 */
    const struct sio_triangle *triangle;
    bool is_thin;
};

/* Needle `number`, at its place in a sequence that covers a triangle evenly: multiples of the
 * plastic number's inverse powers cover a square, whose far half is folded back. */
static struct needle needle_in(const stencil_mesh *mesh, const struct sio_triangle *triangle,
                               int number)
{
    double u = fmod(0.31 + number * 0.7548776662466927, 1);
    double v = fmod(0.27 + number * 0.5698402909980532, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    struct needle needle = {.normal = sio_area_vector(mesh, triangle), .triangle = triangle};
    const double area = sio_length(needle.normal);
    for (int axis = 0; axis < 3; axis++) {
        needle.normal.at[axis] /= area;
        needle.point.at[axis] = (1 - u - v) * mesh->vertices[triangle->corners[0]].at[axis] +
                                u * mesh->vertices[triangle->corners[1]].at[axis] +
                                v * mesh->vertices[triangle->corners[2]].at[axis];
    }
    return needle;
}

static double own_area(const stencil_mesh *mesh, const struct sio_triangle *triangle)
{
    return triangle->is_cap ? 0 : sio_length(sio_area_vector(mesh, triangle));
}

/* Gives each needle an equal share of the file's surface. Returns how many there are. */
static int spread_needles(const stencil_mesh *mesh, struct needle *needles)
{
    double whole = 0;
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        whole += own_area(mesh, &mesh->triangles[t]);
    }
    int count = 0;
    double covered = 0;
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        covered += own_area(mesh, &mesh->triangles[t]);
        for (; count < NEEDLES && (count + 0.5) * whole < covered * NEEDLES; count++) {
            needles[count] = needle_in(mesh, &mesh->triangles[t], count);
        }
    }
    return count;
}

static int by_x(const void *left, const void *right)
{
    return SIO_COMPARE(((const struct needle *)left)->point.at[0],
                       ((const struct needle *)right)->point.at[0]);
}

static int first_from(const struct needle *needles, int count, double x)
{
    int first = 0;
    while (first < count) {
        const int middle = (first + count) / 2;
        if (needles[middle].point.at[0] < x) {
            first = middle + 1;
        } else {
            count = middle;
        }
    }
    return first;
}

/* Whether `needle` meets the triangle with `corners` and `area` from opposite, within `reach`. */
static bool pierces(const struct needle *needle, const struct sio_vector corners[3],
                    struct sio_vector area, double reach)
{
    const double facing = sio_dot(area, needle->normal);
    const double height = sio_dot(area, sio_minus(corners[0], needle->point));
    if (fabs(height) >= reach * fabs(facing) || fabs(facing) < opposite_cosine * sio_length(area)) {
        return false;
    }
    for (int k = 0; k < 3; k++) {
        const struct sio_vector side = sio_cross(sio_minus(corners[k], needle->point),
                                                 sio_minus(corners[(k + 1) % 3], needle->point));
        if (sio_dot(side, needle->normal) * facing < 0) {
            return false;
        }
    }
    return true;
}

/* The needles are sorted along x. Only a needle's own shell counts: another may just overlap it. */
static void try_triangle(const stencil_mesh *mesh, const struct sio_triangle *triangle,
                         double reach, struct needle *needles, int count)
{
    const struct sio_vector corners[3] = {mesh->vertices[triangle->corners[0]],
                                          mesh->vertices[triangle->corners[1]],
                                          mesh->vertices[triangle->corners[2]]};
    const struct sio_vector area = sio_area_vector(mesh, triangle);
    double low[3];
    double high[3];
    sio_bounds(corners, 3, low, high);
    const int end = first_from(needles, count, high[0] + reach);
    for (int i = first_from(needles, count, low[0] - reach); i < end; i++) {
        struct needle *needle = &needles[i];
        const bool near =
            needle->point.at[1] > low[1] - reach && needle->point.at[1] < high[1] + reach;
        if (near && !needle->is_thin && needle->triangle != triangle &&
            needle->triangle->shell == triangle->shell) {
            needle->is_thin = pierces(needle, corners, area, reach);
        }
    }
}

stencil_status stencil_mesh_get_thin_share(const stencil_mesh *mesh, double thickness,
                                           double *share)
{
    SIO_ENTER();
    SIO_NEED(share);
    *share = 0;
    SIO_NEED(mesh);
    if (!isfinite(thickness) || thickness <= 0) {
        return SIO_FAIL(STENCIL_ERROR_ARGUMENT,
                        "%s: thickness is %g; it must be finite and above 0", __func__, thickness);
    }
    struct needle *needles = calloc(NEEDLES, sizeof *needles);
    if (!needles) {
        return SIO_NO_MEMORY(NEEDLES * sizeof *needles);
    }
    const int count = spread_needles(mesh, needles);
    qsort(needles, (size_t)count, sizeof *needles, by_x);
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        try_triangle(mesh, &mesh->triangles[t], thickness, needles, count);
    }
    for (int i = 0; i < count; i++) {
        *share += needles[i].is_thin ? 1.0 / NEEDLES : 0;
    }
    free(needles);
    return STENCIL_OK;
}
