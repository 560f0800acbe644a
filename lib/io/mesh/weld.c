/* STL gives each triangle its own three corners. This finds which of them are one vertex. */
#include "mesh.h"

#include <math.h>
#include <stdlib.h>

/* Corners are one vertex if they round to the same node of a lattice with up to 2^20 steps across
 * the body. That closes the seam of a surface of revolution, where sin(2 pi) is not quite 0. */
enum { STEP_BITS = 20 };

struct keyed_corner {
    uint64_t node;
    int32_t corner;
};

static int by_node(const void *left, const void *right)
{
    const struct keyed_corner *a = left;
    const struct keyed_corner *b = right;
    return a->node != b->node ? SIO_COMPARE(a->node, b->node) : SIO_COMPARE(a->corner, b->corner);
}

static void find_nodes(const struct sio_vector *corners, int32_t count, struct keyed_corner *keys)
{
    double low[3];
    double high[3];
    int exponent;
    sio_bounds(corners, count, low, high);
    (void)frexp(fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2])), &exponent);

    /* The step is a power of two, so round coordinates lie on nodes and not between them. */
    const int shift = STEP_BITS - exponent;
    for (int32_t i = 0; i < count; i++) {
        keys[i] = (struct keyed_corner){.corner = i};
        for (int axis = 0; axis < 3; axis++) {
            const double steps =
                corners[i].at[axis] == low[axis]
                    ? 0
                    : round(ldexp(corners[i].at[axis], shift)) - round(ldexp(low[axis], shift));
            keys[i].node = keys[i].node << (STEP_BITS + 1U) | (uint64_t)steps;
        }
    }
}

/* Fills the vertices, and points the triangles at them. */
static bool join_corners(stencil_mesh *mesh, const struct sio_vector *corners, int32_t count)
{
    struct keyed_corner *keys = calloc((size_t)count, sizeof *keys);
    if (!keys) {
        return false;
    }
    find_nodes(corners, count, keys);
    qsort(keys, (size_t)count, sizeof *keys, by_node);

    size_t nodes = 1;
    for (int32_t i = 1; i < count; i++) {
        nodes += keys[i].node != keys[i - 1].node;
    }
    mesh->vertices = calloc(nodes, sizeof *mesh->vertices);
    for (int32_t i = 0; mesh->vertices && i < count; i++) {
        const int32_t corner = keys[i].corner;
        if (i == 0 || keys[i].node != keys[i - 1].node) {
            mesh->vertices[mesh->vertex_count++] = corners[corner];
        }
        mesh->triangles[corner / 3].corners[corner % 3] = mesh->vertex_count - 1;
    }
    free(keys);
    return mesh->vertices;
}

int sio_by_corners(const void *left, const void *right)
{
    const int32_t *a = ((const struct sio_triangle *)left)->corners;
    const int32_t *b = ((const struct sio_triangle *)right)->corners;
    int k = 0;
    while (k < 2 && a[k] == b[k]) {
        k++;
    }
    return SIO_COMPARE(a[k], b[k]);
}

static void start_at_lowest_corner(struct sio_triangle *triangle)
{
    const int32_t *c = triangle->corners;
    while (c[0] > c[1] || c[0] > c[2]) {
        *triangle = (struct sio_triangle){.corners = {c[1], c[2], c[0]}};
    }
}

/* A repeat would cancel its original. A twin that faces the other way stays: it is the wall of a
 * neighbouring part. */
static void drop_collapsed_and_repeated(stencil_mesh *mesh, int32_t count)
{
    struct sio_triangle *triangles = mesh->triangles;
    for (int32_t i = 0; i < count; i++) {
        start_at_lowest_corner(&triangles[i]);
    }
    qsort(triangles, (size_t)count, sizeof *triangles, sio_by_corners);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *c = triangles[i].corners;
        const bool collapsed = c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
        if (!collapsed && (kept == 0 || sio_by_corners(&triangles[kept - 1], &triangles[i]) != 0)) {
            triangles[kept++] = triangles[i];
        }
    }
    mesh->triangle_count = kept;
}

bool sio_mesh_weld(stencil_mesh *mesh, const struct sio_vector *corners, int32_t count)
{
    mesh->triangles = calloc((size_t)count, sizeof *mesh->triangles);
    if (!mesh->triangles || !join_corners(mesh, corners, 3 * count)) {
        return false;
    }
    drop_collapsed_and_repeated(mesh, count);
    return true;
}
