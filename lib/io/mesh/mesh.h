/* A mesh is a set of shells, and the body is the union of what they enclose.
 *
 * Every edge of a shell belongs to an even number of its triangles, so a point is inside the shell
 * exactly when a ray from it crosses an odd number of them. Which way a triangle faces plays no
 * part. Where the file's surface is open, caps are added until that holds.
 */
#ifndef SIO_MESH_MESH_H
#define SIO_MESH_MESH_H

#include "../base/error.h"

#include <stencil/io_mesh.h>

#include <math.h>

/* With three corners and at most three caps for each, every count fits an int32_t. */
enum { SIO_MOST_TRIANGLES = 1 << 26 };

/* Coordinates stay below this, just above the largest float, so that no product overflows. */
#define SIO_FARTHEST 1e39

struct sio_vector {
    double at[3];
};

struct sio_triangle {
    int32_t corners[3];
    int32_t shell;
    bool is_cap;
};

struct stencil_mesh {
    struct sio_vector *vertices;
    struct sio_triangle *triangles; /* those of a shell are adjacent */
    int32_t vertex_count;
    int32_t triangle_count;
    int32_t cap_count; /* among those triangles */
    int64_t open_edges;
};

/* Makes a mesh from the three corners of each of `count` triangles, 1 or more, read from `path`. */
stencil_status sio_mesh_create(const char *path, const struct sio_vector *corners, int32_t count,
                               stencil_mesh **mesh);

/* Its two stages, which are false if memory ran out. The first joins corners into vertices and
 * drops useless triangles. The second sorts the rest into shells and closes those. */
bool sio_mesh_weld(stencil_mesh *mesh, const struct sio_vector *corners, int32_t count);
bool sio_mesh_make_shells(stencil_mesh *mesh);

/* Gives an array, which the caller frees, of whether each triangle is a cap on a crack at most
 * `widest` across. */
stencil_status sio_find_cancelled_caps(const stencil_mesh *mesh, double widest,
                                       bool **is_cancelled);

/* Orders two triangles by their corners, for qsort. */
int sio_by_corners(const void *left, const void *right);

/* The box around `count` points, 1 or more. */
void sio_bounds(const struct sio_vector *points, int32_t count, double *low, double *high);

/* At right angles to `triangle`, and as long as its area. */
struct sio_vector sio_area_vector(const stencil_mesh *mesh, const struct sio_triangle *triangle);

static inline struct sio_vector sio_minus(struct sio_vector a, struct sio_vector b)
{
    return (struct sio_vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline struct sio_vector sio_cross(struct sio_vector a, struct sio_vector b)
{
    return (struct sio_vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1],
                                a.at[2] * b.at[0] - a.at[0] * b.at[2],
                                a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double sio_dot(struct sio_vector a, struct sio_vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double sio_length(struct sio_vector a)
{
    return sqrt(sio_dot(a, a));
}

/* -1, 0 or 1, for qsort. */
#define SIO_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
