/* The Laplace and Poisson equations, -laplace(u) = f, by relaxation in 1-D to 3-D.
 *
 * Boundaries are those of stencil/conditions.h, and stencil/iteration.h runs the solver. An
 * iteration is one sweep over all cells, and the result has the same bits on any number of ranks.
 * For large problems stencil/poisson.h is far faster. See docs/finite-differences.md. */
#ifndef STENCIL_RELAXATION_H
#define STENCIL_RELAXATION_H

#include <stencil/conditions.h>
#include <stencil/iteration.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The rule by which a sweep corrects each cell. */
typedef enum stencil_relaxation_method {
    STENCIL_RELAXATION_JACOBI = 1,
    STENCIL_RELAXATION_GAUSS_SEIDEL = 2, /* in red-black order */
    STENCIL_RELAXATION_SOR = 3 /* in red-black order; a periodic axis needs an even size */
} stencil_relaxation_method;

/* Collective. Creates a solver. `type` is the precision, STENCIL_F32 or STENCIL_F64. Unless it is
 * given a limit, a solve goes on for as long as the residual falls. */
STENCIL_API stencil_status stencil_relaxation_create(stencil_grid *grid, stencil_type type,
                                                     stencil_relaxation_method method,
                                                     stencil_solver **solver);

/* Collective. Copies a field of one component. The cells where it is not 0 keep the value that they
 * have in the first guess, unless a Dirichlet wall holds them. NULL, the default, is no such cell.
 */
STENCIL_API stencil_status stencil_relaxation_set_mask(stencil_solver *solver,
                                                       const stencil_field *mask);

/* The factor that scales each correction: above 0 and below 2 for SOR, and up to 1 for Jacobi. The
 * default, 0, is the best factor for the grid and its boundaries. For Jacobi that is 1, or a little
 * less if no wall fixes the level. */
STENCIL_API stencil_status stencil_relaxation_set_omega(stencil_solver *solver, double omega);
STENCIL_API stencil_status stencil_relaxation_get_omega(const stencil_solver *solver,
                                                        double *omega);

#ifdef __cplusplus
}
#endif

#endif
