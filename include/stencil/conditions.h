/* Boundary conditions of the finite-difference solvers: heat, wave, relaxation and Poisson.
 *
 * A condition holds on the wall, which runs through the outermost values of a node-centred grid and
 * half a cell beyond those of a cell-centred one. n is the normal that points out of the grid.
 * Every face starts as Dirichlet with the value 0, and stencil_solver_set_wall is Neumann with 0.
 * Conditions can change between steps, or between solves. A periodic face refuses them.
 *
 * The nodes on a Dirichlet wall take its value at the next step or solve. Where two such walls
 * meet, the face with the higher number sets it. */
#ifndef STENCIL_CONDITIONS_H
#define STENCIL_CONDITIONS_H

#include <stencil/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Holds the value on `face`: u = value. */
STENCIL_API stencil_status stencil_solver_set_dirichlet(stencil_solver *solver, stencil_face face,
                                                        double value);

/* Holds the gradient across `face`: du/dn = value. */
STENCIL_API stencil_status stencil_solver_set_neumann(stencil_solver *solver, stencil_face face,
                                                      double value);

/* a u + b du/dn = value, where a and b are not negative and not both 0. For a body that cools into
 * surroundings at T, a is the transfer coefficient, b the conductivity, and the value a T. */
STENCIL_API stencil_status stencil_solver_set_robin(stencil_solver *solver, stencil_face face,
                                                    double a, double b, double value);

/* Collective. Lets the value of the condition on `face` vary along it, until the condition is set
 * again. `data` has an entry for each of this rank's cells next to the face, the lower axis
 * fastest. On a rank that does not reach the face, `count` and `data` are ignored. Blocks. */
STENCIL_API stencil_status stencil_solver_set_face_values(stencil_solver *solver, stencil_face face,
                                                          stencil_type type, int64_t count,
                                                          const void *data);

#ifdef __cplusplus
}
#endif

#endif
