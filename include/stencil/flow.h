/* Nearly incompressible flow in 3-D by the D3Q19 lattice Boltzmann method.
 *
 * Everything here is in lattice units: a cell is 1 long, a step lasts 1, and the fluid at rest has
 * density 1. The viscosity is (tau - 1/2)/3, and the pressure (density - 1)/3. The grid's spacing
 * is not used; stencil_lattice_get_unit converts to and from SI.
 *
 * Faces lie half a cell beyond the outermost cells. They start as no-slip walls, which is
 * also what stencil_solver_set_wall gives. For a 2-D flow make z periodic and one cell thick.
 *
 * A speed above Mach 0.5 (0.289) is refused. An advance logs one warning when the settings have
 * gone above Mach 0.3 (0.173), and one when the cells have become too coarse for the viscosity.
 * A flow that builds up to Mach 0.5, or to three times the fastest speed given if that is more,
 * ends in STENCIL_ERROR_BLOW_UP. So does Mach 1, which is the only limit after
 * stencil_context_set_allow_unresolved.
 *
 * Names for stencil_solver_get_field. Results are fp64 for fp64 storage, and otherwise fp32:
 *   "density"      result: 1 in solids
 *   "velocity"     result: three components, with half of the step's force; 0 in solids
 *   "solids"       result, STENCIL_U8: the labels
 *   "mean_density", "mean_velocity", "density_variance", and "velocity_covariance" (xx, yy, zz, xy,
 *                  xz, yz)  results: see stencil_flow_set_averaging
 *   "averages"     state, while there are any: what those four are read from
 *   "leak"         state, with curved walls: one number, the mass that they add for each fluid cell
 *   "populations"  state: the 19 populations that have arrived at each cell, less their weights;
 *                  times 1024 in 16-bit storage; 0 in solids. The order is rest, +x, -x, +y, -y,
 *                  +z, -z, then +x+y, +x-y, +x+z, +x-z, +y+z, +y-z, each followed by its opposite
 *
 * Gauges: "velocity"; and "density", from the fluid cells around, or NaN if there are none.
 * Positions are the grid's coordinates, and times count steps.
 */
#ifndef STENCIL_FLOW_H
#define STENCIL_FLOW_H

#include <stencil/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Creates a solver for fluid at rest on a 3-D grid, with single-rate collision and
 * relaxation time `tau` > 1/2. `storage` is STENCIL_F32, STENCIL_F64, or STENCIL_F16 for 16-bit
 * populations with fp32 arithmetic. SoA with aligned rows is the fastest. */
STENCIL_API stencil_status stencil_flow_create(stencil_grid *grid, stencil_type storage,
                                               stencil_layout layout, stencil_row_layout rows,
                                               double tau, stencil_solver **solver);

/* Collective. Starts again at step 0, in equilibrium at `density` (one component; NULL: 1) and
 * `velocity` (three components; NULL: 0) under the collision and the force now set. Settings stay,
 * and a blow-up is forgotten. */
STENCIL_API stencil_status stencil_flow_set_state(stencil_solver *solver,
                                                  const stencil_field *density,
                                                  const stencil_field *velocity);

/* All settings can change between steps. */

/* The limits of the labels of solid bodies. */
enum stencil_bodies { STENCIL_ALL_BODIES = 0, STENCIL_LAST_BODY = 254 };

/* Collective. `labels` is one STENCIL_U8 component: 0 for fluid, and 1 to STENCIL_LAST_BODY for the
 * cells of each no-slip body, whose walls run along their sides. It is copied. NULL removes the
 * solids. A cell that turns from solid to fluid starts at rest. */
STENCIL_API stencil_status stencil_flow_set_solids(stencil_solver *solver,
                                                   const stencil_field *labels);

/* Collective. The same for bodies with curved walls. `distances` is each cell's signed distance
 * from the nearest surface, in any unit, and more than a cell and a half away only its sign counts.
 * A cell is solid where that is negative. `labels` only names such cells: where it is NULL or 0
 * they are body 1. Without `distances` this is stencil_flow_set_solids. */
STENCIL_API stencil_status stencil_flow_set_bodies(stencil_solver *solver,
                                                   const stencil_field *distances,
                                                   const stencil_field *labels);

/* Collective. The point, in the grid's coordinates, that body `label` spins about and that its
 * torque refers to. The default is the middle of the grid. */
STENCIL_API stencil_status stencil_flow_set_body_centre(stencil_solver *solver, int label,
                                                        const double centre[]);

/* Collective. The surface of body `label` moves at `velocity` plus `spin` x (position - centre),
 * with the spin in radians a step; NULL is 0. Its cells stay, so this suits a wheel, a belt or a
 * moving ground. Any part of the motion that crosses the surface blows or sucks fluid through it.
 */
STENCIL_API stencil_status stencil_flow_set_body_motion(stencil_solver *solver, int label,
                                                        const double velocity[],
                                                        const double spin[]);

/* The relaxation time, above 1/2, which sets the viscosity. */
STENCIL_API stencil_status stencil_flow_set_tau(stencil_solver *solver, double tau);

/* How populations relax. */
typedef enum stencil_collision {
    STENCIL_COLLISION_BGK = 1,     /* the default: one rate, or two after stencil_flow_set_trt */
    STENCIL_COLLISION_CUMULANT = 2 /* stable and quiet at low viscosity; not for creeping flow */
} stencil_collision;

/* Each collision has an equilibrium of its own, so choose it before stencil_flow_set_state. */
STENCIL_API stencil_status stencil_flow_set_collision(stencil_solver *solver,
                                                      stencil_collision collision);

/* Gives BGK two rates, with (tau - 1/2)(tau_odd - 1/2) = `magic`. With 3/16 the position of a wall
 * does not depend on the viscosity. The default, 0, is a single rate. */
STENCIL_API stencil_status stencil_flow_set_trt(stencil_solver *solver, double magic);

/* Adds Smagorinsky's eddy viscosity, `constant`^2 |S|; 0.1 to 0.2 is usual. The default is 0. */
STENCIL_API stencil_status stencil_flow_set_smagorinsky(stencil_solver *solver, double constant);

/* Adds Verstappen's eddy viscosity, `constant` max(-det S, 0) / (S:S/2), which vanishes at walls
 * and in every plane flow. 0.15 keeps the cumulant collision smooth where the cells are far too
 * coarse. The default is 0. */
STENCIL_API stencil_status stencil_flow_set_qr(stencil_solver *solver, double constant);

/* The force on each fluid cell (x, y and z), by Guo's rule. The default is none. It acts from the
 * next step on, and leaves the velocity as it is; a change costs a pass over the populations. */
STENCIL_API stencil_status stencil_flow_set_force(stencil_solver *solver, const double force[]);

/* Where two faces meet, a link that crosses both obeys the first of these that either is: an inlet
 * or a moving wall, a no-slip wall, a pressure inlet, an outlet, a far face. Between two of one
 * kind x goes before y before z. */

/* A no-slip wall that slides in its own plane at `velocity` (x, y and z). */
STENCIL_API stencil_status stencil_flow_set_moving_wall(stencil_solver *solver, stencil_face face,
                                                        const double velocity[]);

/* A wall without friction, which is also a plane of symmetry. */
STENCIL_API stencil_status stencil_flow_set_free_slip(stencil_solver *solver, stencil_face face);

/* Fluid of density 1 crosses `face` at `velocity` (x, y and z). */
STENCIL_API stencil_status stencil_flow_set_inlet(stencil_solver *solver, stencil_face face,
                                                  const double velocity[]);

/* Collective. The same with a velocity for each cell of the whole face, on every rank: `count` is
 * three times those cells, the components of a cell are adjacent, and the lower of the face's two
 * axes varies faster. */
STENCIL_API stencil_status stencil_flow_set_inlet_profile(stencil_solver *solver, stencil_face face,
                                                          int64_t count, const double velocities[]);

/* A pressure outlet: beyond `face` is fluid of `density` that moves as the fluid inside does, or is
 * at rest where that would be inwards. It thus resists backflow, and is no pressure inlet.
 * stencil_solver_set_open with no absorbing cells is this with density 1. */
STENCIL_API stencil_status stencil_flow_set_outlet(stencil_solver *solver, stencil_face face,
                                                   double density);

/* Holds `face` at `density`, and lets fluid cross it at right angles, either way. That is exact for
 * a developed flow in a duct. It reflects sound and eddies, so let a wake leave by an outlet. */
STENCIL_API stencil_status stencil_flow_set_pressure_inlet(stencil_solver *solver,
                                                           stencil_face face, double density);

/* Beyond `face` is an unbounded stream of density 1 at `velocity` (x, y and z), into which sound
 * leaves. If the stream's largest component points in through the face, that is a quiet inlet.
 * Any other lets fluid pass as the pressure wants, so it does not squeeze the flow past a body. */
STENCIL_API stencil_status stencil_flow_set_far_field(stencil_solver *solver, stencil_face face,
                                                      const double velocity[]);

/* Collective. The force (x, y and z) of the fluid on body `label`, or on STENCIL_ALL_BODIES, during
 * the latest step, by momentum exchange. The pressure of the fluid at rest is left out. The first
 * call after a step finds the loads on all bodies, and the others cost nothing. Blocks. */
STENCIL_API stencil_status stencil_flow_get_force_on_body(stencil_solver *solver, int label,
                                                          double force[]);

/* Collective. Likewise the torque on one body, about its centre. */
STENCIL_API stencil_status stencil_flow_get_torque_on_body(stencil_solver *solver, int label,
                                                           double torque[]);

/* Collective, before the first step. Adds six gauges, which record the force and then the torque on
 * body `label` without stopping the device. `first` may be NULL, and gets the number of the first
 * for stencil_solver_read_record. */
STENCIL_API stencil_status stencil_flow_add_force_gauges(stencil_solver *solver, int label,
                                                         int *first);

/* Collective. Starts new means and variances over time, of the states at `first_step` and every
 * `interval` steps from there. Each is taken in by the step that starts from it. They take 11
 * numbers a cell, which an `interval` of 0 frees. To restore them, make the same call first. */
STENCIL_API stencil_status stencil_flow_set_averaging(stencil_solver *solver, int64_t first_step,
                                                      int64_t interval);

/* Collective. Advances `interval` steps at a time until the velocity is within `tolerance` of its
 * steady state, relative to itself in the L2 norm, or as near as rounding lets it come. That is
 * judged by how the change dies away, which takes three intervals or more. If `max_steps` more
 * steps do not get there it returns STENCIL_ERROR_NOT_CONVERGED, and another call goes on from what
 * this one has seen. `change` may be NULL, and gets the relative change over the latest interval
 * either way. Momentum that changes sign with every step is removed.
 *
 * Needs room for two velocity fields, and keeps one while the flow has not converged. With 16-bit
 * storage it also works on an fp32 copy of the populations. STENCIL_ERROR_UNRESOLVED means that
 * there is no room for that, or that the force is too weak for the precision. Blocks. */
STENCIL_API stencil_status stencil_flow_run_to_steady(stencil_solver *solver, double tolerance,
                                                      int64_t interval, int64_t max_steps,
                                                      double *change);

/* The relaxation time that gives the Reynolds number `reynolds` to a length of `cells` cells at the
 * lattice speed `speed`. Refuses a speed that the solver would, with the resolution that works. */
STENCIL_API stencil_status stencil_lattice_get_tau(double reynolds, double cells, double speed,
                                                   double *tau);

/* What stencil_lattice_get_unit converts, with its SI unit. */
typedef enum stencil_quantity {
    STENCIL_QUANTITY_LENGTH = 1,       /* m */
    STENCIL_QUANTITY_TIME = 2,         /* s */
    STENCIL_QUANTITY_DENSITY = 3,      /* kg/m^3 */
    STENCIL_QUANTITY_VELOCITY = 4,     /* m/s */
    STENCIL_QUANTITY_VISCOSITY = 5,    /* kinematic, m^2/s */
    STENCIL_QUANTITY_PRESSURE = 6,     /* Pa */
    STENCIL_QUANTITY_FORCE = 7,        /* N */
    STENCIL_QUANTITY_FORCE_DENSITY = 8 /* N/m^3 */
} stencil_quantity;

/* The SI value of one lattice unit of `quantity`, for cells of `metres`, steps of `seconds` and a
 * fluid of `density` kg/m^3. Multiply by it to get SI, and divide to get lattice units. */
STENCIL_API stencil_status stencil_lattice_get_unit(stencil_quantity quantity, double metres,
                                                    double seconds, double density, double *unit);

#ifdef __cplusplus
}
#endif

#endif
