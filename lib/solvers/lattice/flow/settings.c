/* The setters of the fluid's properties. */
#include "solvers/lattice/flow/flow.h"

#include <math.h>
#include <string.h>

static const char *const kinds[] = {
    [FLOW_FREE_SLIP] = "free slip", [FLOW_FAR] = "far field",
    [FLOW_OUTLET] = "outlet",       [FLOW_PRESSURE] = "pressure inlet",
    [FLOW_NO_SLIP] = "wall",        [FLOW_VELOCITY] = "inlet or moving wall"};

static const char *const collisions[] = {
    [STENCIL_COLLISION_BGK] = "BGK", [STENCIL_COLLISION_CUMULANT] = "cumulant"};

const struct st_setting st_flow_settings[] = {
    {"tau", .at = ST_AT(struct flow, tau)},
    {"collision", .at = ST_AT(struct flow, collision), .words = collisions},
    {"magic parameter", ST_AT(struct flow, magic), ST_NOT_NEGATIVE,
     .advice = ", such as 3/16, or 0 for a single rate"},
    {"Smagorinsky constant", ST_AT(struct flow, smagorinsky), ST_NOT_NEGATIVE,
     .advice = ", usually 0.1 to 0.2, or 0 for none"},
    {"QR constant", ST_AT(struct flow, qr), ST_NOT_NEGATIVE, .advice = ", or 0 for none"},
    {"averaging start", .at = ST_AT(struct flow, averaging_start)},
    {"averaging interval", .at = ST_AT(struct flow, averaging_interval)},
    {"force x", .at = ST_AT(struct flow, force[0])},
    {"force y", .at = ST_AT(struct flow, force[1])},
    {"force z", .at = ST_AT(struct flow, force[2])},
    {"boundary", .at = ST_EACH(struct flow, faces, .kind), .is_per_face = true, .words = kinds},
    {"boundary velocity x", .at = ST_EACH(struct flow, faces, .velocity[0]), .is_per_face = true},
    {"boundary velocity y", .at = ST_EACH(struct flow, faces, .velocity[1]), .is_per_face = true},
    {"boundary velocity z", .at = ST_EACH(struct flow, faces, .velocity[2]), .is_per_face = true},
    {"boundary density", .at = ST_EACH(struct flow, faces, .density), .is_per_face = true},
    {.at = ST_EACH(struct flow, faces, .top_speed)},
    {0}};

stencil_status stencil_flow_set_tau(stencil_solver *solver, double tau)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_TRY(st_flow_check_tau(tau));
    flow_of(solver)->tau = tau;
    return STENCIL_OK;
}

stencil_status stencil_flow_set_collision(stencil_solver *solver, stencil_collision collision)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_REQUIRE(collision == STENCIL_COLLISION_BGK || collision == STENCIL_COLLISION_CUMULANT,
               "collision %d is not a stencil_collision", (int)collision);
    flow_of(solver)->collision = collision;
    return STENCIL_OK;
}

stencil_status stencil_flow_set_trt(stencil_solver *solver, double magic)
{
    ST_ENTER();
    return st_set(solver, &st_flow_method, "magic parameter", magic);
}

stencil_status stencil_flow_set_smagorinsky(stencil_solver *solver, double constant)
{
    ST_ENTER();
    return st_set(solver, &st_flow_method, "Smagorinsky constant", constant);
}

stencil_status stencil_flow_set_qr(stencil_solver *solver, double constant)
{
    ST_ENTER();
    return st_set(solver, &st_flow_method, "QR constant", constant);
}

stencil_status stencil_flow_set_force(stencil_solver *solver, const double *force)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_NEED(force);
    ST_REQUIRE(isfinite(force[0]) && isfinite(force[1]) && isfinite(force[2]),
               "the force is (%g, %g, %g); it must be finite", force[0], force[1], force[2]);
    memcpy(flow_of(solver)->force, force, sizeof flow_of(solver)->force);
    solver->stepper->observed = false; /* the populations have to follow */
    return STENCIL_OK;
}
