/* The eigenvectors of the second difference along one axis, and the way to them through a complex
 * Fourier transform.
 *
 * Every sine, cosine and Hartley transform is a sparse matrix, then a Fourier transform, then
 * another sparse matrix. So the kernels know nothing of boundaries. The product is real, which lets
 * them transform two lines at once as the real and imaginary parts of one. */
#ifndef ST_TRANSFORM_MODES_H
#define ST_TRANSFORM_MODES_H

#include "transform/box_solver.h"

#include <complex.h>

enum { ST_MOST_TERMS = 3 };

struct st_sparse_row {
    int terms;
    int64_t column[ST_MOST_TERMS];
    double complex weight[ST_MOST_TERMS];
};

struct st_sparse {
    int64_t rows;
    struct st_sparse_row *row;
};

/* `before` has a row for each value of the Fourier transform, and `after` one for each result. */
struct st_recipe {
    struct st_sparse before, after;
};

enum st_direction { ST_TO_MODES, ST_FROM_MODES };

/* The length of the Fourier transform in both of an axis's recipes. */
int64_t st_recipe_period(struct st_box_axis axis);

/* After a failure the recipe must still be released. */
stencil_status st_recipe_create(struct st_box_axis axis, enum st_direction direction,
                                struct st_recipe *recipe);
void st_recipe_release(struct st_recipe *recipe);

/* Of minus the weighted second difference. Mode 0 is the smoothest. */
double st_eigenvalue(struct st_box_axis axis, int64_t mode);

static inline bool st_is_dirichlet(enum st_end end)
{
    return end == ST_END_DIRICHLET_NODE || end == ST_END_DIRICHLET_FACE;
}

/* What the last unknown at this end counts in a sum. */
static inline double st_end_mass(enum st_end end)
{
    return end == ST_END_NEUMANN_NODE ? 0.5 : 1;
}

/* exp(-2 pi i part / whole), to full precision however large `part` is. */
double complex st_root_of_unity(int64_t part, int64_t whole);

#endif
