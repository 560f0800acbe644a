/* Sorts triangles into shells and closes those.
 *
 * Triangles that alone share an edge belong together. Sets that this leaves open are joined across
 * their other edges too, which reunites parts that share a wall. What is still open has rims. A
 * fan of triangles from any one point to all the edges of a rim closes it, so:
 *
 * - a rim that is short for its shell is a hole, and gets a fan from its own centre;
 * - a long one is a seam between patches that were meshed apart. All such patches become one shell
 *   and all seams get a fan from one point, so the fans of a crack's two sides cancel.
 */
#include "mesh.h"

#include <stdlib.h>

/* A rim is a hole if the square of its length is below this many areas of its shell. A cube that
 * lacks a face has 3.2, a hemisphere 6.3, and a flat patch 12.6 or more. */
static const double widest_hole = 4;

/* One triangle's use of an edge. */
struct edge {
    int32_t ends[2]; /* the lower vertex first */
    int32_t triangle;
    int32_t shell;
};

struct rim {
    struct sio_vector moment; /* the sum of its edges' midpoints times their lengths */
    double length;
    int32_t apex; /* the vertex of its fan, or 0 before it has one */
};

/* Sets are disjoint-set forests, and a set's root is its number. */
struct work {
    stencil_mesh *mesh;
    struct edge *edges;
    int32_t edge_count;
    int32_t *shell_sets; /* of triangles */
    double *areas;       /* by shell */
    int32_t *rim_sets;   /* of vertices */
    struct rim *rims;    /* by rim */
};

static int32_t find(int32_t *sets, int32_t member)
{
    while (sets[member] != member) {
        member = sets[member] = sets[sets[member]];
    }
    return member;
}

static void unite(int32_t *sets, int32_t a, int32_t b)
{
    const int32_t root = find(sets, a);
    sets[find(sets, b)] = root;
}

static int by_ends(const struct edge *a, const struct edge *b)
{
    const int end = a->ends[0] == b->ends[0];
    return SIO_COMPARE(a->ends[end], b->ends[end]);
}

static int by_ends_and_shell(const void *left, const void *right)
{
    const struct edge *a = left;
    const struct edge *b = right;
    const int order = by_ends(a, b);
    if (order != 0 || a->shell != b->shell) {
        return order != 0 ? order : SIO_COMPARE(a->shell, b->shell);
    }
    return SIO_COMPARE(a->triangle, b->triangle);
}

static void sort_edges(struct work *work)
{
    for (int32_t i = 0; i < work->edge_count; i++) {
        work->edges[i].shell = find(work->shell_sets, work->edges[i].triangle);
    }
    qsort(work->edges, (size_t)work->edge_count, sizeof *work->edges, by_ends_and_shell);
}

static void list_edges(struct work *work)
{
    for (int32_t t = 0; t < work->mesh->triangle_count; t++) {
        const int32_t *corners = work->mesh->triangles[t].corners;
        work->shell_sets[t] = t;
        for (int k = 0; k < 3; k++) {
            const int32_t a = corners[k];
            const int32_t b = corners[(k + 1) % 3];
            work->edges[work->edge_count++] =
                (struct edge){.ends = {a < b ? a : b, a < b ? b : a}, .triangle = t};
        }
    }
    sort_edges(work);
}

/* Joins the two users of each edge that has just two, and keeps the other edges. */
static void join_pairs(struct work *work)
{
    struct edge *edges = work->edges;
    int32_t kept = 0;
    for (int32_t first = 0, end = 0; first < work->edge_count; first = end) {
        while (end < work->edge_count && by_ends(&edges[first], &edges[end]) == 0) {
            end++;
        }
        work->mesh->open_edges += (end - first) % 2;
        if (end - first == 2) {
            unite(work->shell_sets, edges[first].triangle, edges[first + 1].triangle);
            continue;
        }
        for (int32_t i = first; i < end; i++) {
            edges[kept++] = edges[i];
        }
    }
    work->edge_count = kept;
}

/* Cancels the uses of an edge by one shell in pairs. The rims remain. */
static void keep_rims(struct work *work)
{
    sort_edges(work);
    int32_t kept = 0;
    for (int32_t i = 0; i < work->edge_count; i++) {
        const struct edge *edge = &work->edges[i];
        if (kept > 0 && by_ends(edge, &work->edges[kept - 1]) == 0 &&
            edge->shell == work->edges[kept - 1].shell) {
            kept--;
        } else {
            work->edges[kept++] = *edge;
        }
    }
    work->edge_count = kept;
}

static void join_along_rims(struct work *work)
{
    for (int32_t i = 1; i < work->edge_count; i++) {
        if (by_ends(&work->edges[i - 1], &work->edges[i]) == 0) {
            unite(work->shell_sets, work->edges[i - 1].triangle, work->edges[i].triangle);
        }
    }
}

static void add_to_rim(const stencil_mesh *mesh, const struct edge *edge, struct rim *rim)
{
    const struct sio_vector a = mesh->vertices[edge->ends[0]];
    const struct sio_vector b = mesh->vertices[edge->ends[1]];
    const double length = sio_length(sio_minus(a, b));
    rim->length += length;
    for (int axis = 0; axis < 3; axis++) {
        rim->moment.at[axis] += length * (a.at[axis] + b.at[axis]) / 2;
    }
}

static struct rim *rim_of(const struct work *work, const struct edge *edge)
{
    return &work->rims[find(work->rim_sets, edge->ends[0])];
}

static void measure(struct work *work)
{
    const stencil_mesh *mesh = work->mesh;
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        work->areas[find(work->shell_sets, t)] +=
            sio_length(sio_area_vector(mesh, &mesh->triangles[t]));
    }
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        work->rim_sets[v] = v;
    }
    for (int32_t i = 0; i < work->edge_count; i++) {
        unite(work->rim_sets, work->edges[i].ends[0], work->edges[i].ends[1]);
    }
    for (int32_t i = 0; i < work->edge_count; i++) {
        add_to_rim(mesh, &work->edges[i], rim_of(work, &work->edges[i]));
    }
}

static bool is_seam(const struct work *work, const struct edge *edge)
{
    const double length = rim_of(work, edge)->length;
    return length * length > widest_hole * work->areas[edge->shell];
}

static void pool_patches(struct work *work, struct rim *seams)
{
    int32_t pool = -1;
    for (int32_t i = 0; i < work->edge_count; i++) {
        const struct edge *edge = &work->edges[i];
        if (is_seam(work, edge)) {
            pool = pool < 0 ? edge->triangle : pool;
            unite(work->shell_sets, pool, edge->triangle);
            add_to_rim(work->mesh, edge, seams);
        }
    }
}

/* The mesh has room for the cap and its apex. */
static void add_cap(struct work *work, const struct edge *edge, struct rim *rim)
{
    stencil_mesh *mesh = work->mesh;
    if (rim->apex == 0) {
        rim->apex = mesh->vertex_count++;
        mesh->vertices[rim->apex] = mesh->vertices[edge->ends[0]];
        for (int axis = 0; axis < 3 && rim->length > 0; axis++) {
            mesh->vertices[rim->apex].at[axis] = rim->moment.at[axis] / rim->length;
        }
    }
    mesh->triangles[mesh->triangle_count++] = (struct sio_triangle){
        .corners = {edge->ends[0], edge->ends[1], rim->apex},
        .shell = find(work->shell_sets, edge->triangle),
        .is_cap = true,
    };
    mesh->cap_count++;
}

static bool make_room_for_caps(stencil_mesh *mesh, int32_t caps)
{
    struct sio_vector *vertices =
        realloc(mesh->vertices, (size_t)(mesh->vertex_count + caps) * sizeof *vertices);
    if (!vertices) {
        return false;
    }
    mesh->vertices = vertices;
    struct sio_triangle *triangles =
        realloc(mesh->triangles, (size_t)(mesh->triangle_count + caps) * sizeof *triangles);
    if (triangles) {
        mesh->triangles = triangles;
    }
    return triangles;
}

/* A total order, so that it does not depend on the C library's qsort. */
static int by_shell(const void *left, const void *right)
{
    const struct sio_triangle *a = left;
    const struct sio_triangle *b = right;
    return a->shell != b->shell ? SIO_COMPARE(a->shell, b->shell) : sio_by_corners(a, b);
}

static bool make_shells(struct work *work)
{
    stencil_mesh *mesh = work->mesh;
    list_edges(work);
    join_pairs(work);
    keep_rims(work);
    join_along_rims(work);
    keep_rims(work);

    struct rim seams = {0};
    measure(work);
    pool_patches(work, &seams);
    if (!make_room_for_caps(mesh, work->edge_count)) {
        return false;
    }
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        mesh->triangles[t].shell = find(work->shell_sets, t);
    }
    for (int32_t i = 0; i < work->edge_count; i++) {
        const struct edge *edge = &work->edges[i];
        add_cap(work, edge, is_seam(work, edge) ? &seams : rim_of(work, edge));
    }
    qsort(mesh->triangles, (size_t)mesh->triangle_count, sizeof *mesh->triangles, by_shell);
    return true;
}

bool sio_mesh_make_shells(stencil_mesh *mesh)
{
    const size_t triangles = (size_t)mesh->triangle_count;
    const size_t vertices = (size_t)mesh->vertex_count;
    struct work work = {
        .mesh = mesh,
        .edges = calloc(3 * triangles, sizeof *work.edges),
        .shell_sets = calloc(triangles, sizeof *work.shell_sets),
        .areas = calloc(triangles, sizeof *work.areas),
        .rim_sets = calloc(vertices, sizeof *work.rim_sets),
        .rims = calloc(vertices, sizeof *work.rims),
    };
    const bool done = work.edges && work.shell_sets && work.areas && work.rim_sets && work.rims &&
                      make_shells(&work);
    free(work.edges);
    free(work.shell_sets);
    free(work.areas);
    free(work.rim_sets);
    free(work.rims);
    return done;
}
