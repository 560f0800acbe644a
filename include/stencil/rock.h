/* The permeability of a scanned rock: Stokes flow through its pores, by a D3Q19 lattice Boltzmann
 * method that stores and updates only the fluid. See docs/rock.md.
 *
 * The solver iterates, and takes the verbs of stencil/iteration.h, with stencil_rock_solve in place
 * of stencil_solver_solve. An iteration is a step of the lattice. The right side's norm is the
 * permeability and the residual is a bound on its error, so the tolerances are those of the
 * permeability. The default is 1e-3 of it. Lengths are in the unit of the grid's spacing. */
#ifndef STENCIL_ROCK_H
#define STENCIL_ROCK_H

#include <stencil/iteration.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. A solver for the flow along `axis`, in STENCIL_F32 or STENCIL_F64. `solids` has one
 * STENCIL_U8 component, 0 in pores, on a 3-D grid of cubes. It is not changed, and not needed
 * afterwards. Pores that can carry no flow are left out, as by stencil_field_fill_closed_pores.
 *
 * Where the grid is not periodic the sample lies in a permeameter: the two faces across `axis` are
 * each held at a pressure, and the sides are sealed. */
STENCIL_API stencil_status stencil_rock_create(const stencil_field *solids, stencil_type type,
                                               int axis, stencil_solver **solver);

/* Sets the relaxation time, from 0.5001 to 1000; with 0, the default, it follows from the pores. It
 * changes only how fast a solve converges. */
STENCIL_API stencil_status stencil_rock_set_tau(stencil_solver *solver, double tau);

/* Collective. Iterates until the permeability meets the tolerance, going on from the latest solve.
 * A sample that does not percolate takes no iterations, and gets exactly 0. Blocks.
 *
 * In a sample that barely percolates, fp32's rounding can keep the bound above the tolerance. The
 * default then settles for 1e-2; beyond that the status is STENCIL_ERROR_UNRESOLVED. After that,
 * STENCIL_ERROR_NOT_CONVERGED or _INTERRUPTED, the results are those of the last iterate. */
STENCIL_API stencil_status stencil_rock_solve(stencil_solver *solver);

/* The permeability from the latest solve, and a bound on how far further iterations could move it.
 * The bound, which may be NULL, is infinite far from convergence. It leaves out the error of the
 * voxels themselves. */
STENCIL_API stencil_status stencil_rock_get_permeability(const stencil_solver *solver,
                                                         double *permeability, double *error);

/* Collective, after a solve. The width of the throats that carry the flow: that of a round tube
 * with the same ratio of kinetic energy to dissipation. It is 0 without a flow. */
STENCIL_API stencil_status stencil_rock_get_throat(stencil_solver *solver, double *width);

/* The cells of the whole grid that are pores, and those of them that the solver has kept. Over the
 * number of all cells they are the total and the connected porosity. Either may be NULL. */
STENCIL_API stencil_status stencil_rock_get_pores(const stencil_solver *solver, int64_t *pores,
                                                  int64_t *connected);

/* The memory that the solver holds, on hosts and devices and on all ranks together. */
STENCIL_API int64_t stencil_rock_bytes(const stencil_solver *solver);

/* Collective, after a solve. Each fills a real field on the solver's grid, of three components or
 * of one, with 0 outside the connected pores. They are for a viscosity of 1 and a pressure that
 * falls by 1 in a unit of length, so the velocity's mean over all cells is the permeability. The
 * pressure is given less that even fall. */
STENCIL_API stencil_status stencil_rock_get_velocity(stencil_solver *solver,
                                                     stencil_field *velocity);
STENCIL_API stencil_status stencil_rock_get_pressure(stencil_solver *solver,
                                                     stencil_field *pressure);

#ifdef __cplusplus
}
#endif

#endif
