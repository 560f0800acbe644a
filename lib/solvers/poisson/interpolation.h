/* Linear interpolation along one axis, from the coarse grid to this rank's cells; and its adjoint,
 * which averages. Both are sparse matrices, as the kernel `resample` takes them. */
#ifndef ST_SOLVERS_POISSON_INTERPOLATION_H
#define ST_SOLVERS_POISSON_INTERPOLATION_H

#include "transform/box_solver.h"

struct coarse_axis {
    int64_t fine_size;
    bool has_wall_nodes; /* the fine grid */
    int64_t intervals;
    enum st_end ends[2]; /* of nodes, or periodic */
};

/* The coarse unknowns; and the fine intervals in a coarse one. */
int64_t st_coarse_nodes(const struct coarse_axis *of);
double st_coarse_spacing(const struct coarse_axis *of);

struct sparse_matrix {
    struct st_buffer *starts, *taps;
};

struct interpolation {
    struct sparse_matrix to_fine, to_coarse;
};

/* `is_weighted` is as for st_coarse_create. After a failure it must still be released. */
stencil_status st_interpolation_create(const stencil_grid *grid, int axis,
                                       const struct coarse_axis *coarse, bool is_weighted,
                                       struct interpolation *interpolation);
void st_interpolation_release(struct interpolation *interpolation);

#endif
