/* The settings as the kernels take them: kernels/solvers/lattice/flow/settings.h. */
#include "solvers/lattice/flow/flow.h"

#include <math.h>
#include <string.h>

/* A check of the speed would slow every step by a twentieth. */
enum { STEPS_PER_SPEED_CHECK = 16 };
/* With 0.503, rounding errors in a pipe still grow by a part in 10,000 a step. */
static const double lowest_tau_at_curves = 0.507;

static struct flow_numbers numbers_of(const struct flow *flow, int64_t step)
{
    return (struct flow_numbers){
        .tau = flow->tau,
        .per_tau = 1 / (flow->solver.precision == STENCIL_F64 ? flow->tau : (float)flow->tau),
        .magic = flow->magic,
        .smagorinsky = 18 * sqrt(2) * flow->smagorinsky * flow->smagorinsky,
        .qr = 36 * flow->qr,
        .force = {flow->state_force[0], flow->state_force[1], flow->state_force[2]},
        .refill = st_flow_refill(flow),
        .speed_limit_squared =
            step % STEPS_PER_SPEED_CHECK == 0 ? pow(st_flow_speed_limit(flow), 2) : 0,
    };
}

/* The face that the stream enters by holds it. The others let the pressure settle in about the time
 * that sound takes to cross the grid. */
static double lag_of(const struct flow *flow, int face, int64_t step)
{
    const double *u = flow->faces[face].velocity;
    const int axis = face / 2;
    const double inflow = face % 2 ? -u[axis] : u[axis];
    const bool is_upstream =
        inflow > 0 && inflow >= fmax(fabs(u[(axis + 1) % 3]), fabs(u[(axis + 2) % 3]));
    const double crossing = sqrt(3) * (double)flow->solver.grid->whole.high[axis];
    /* 16 bits would round such small changes away, so they save them up. */
    const bool is_narrow = flow->streaming.populations->shape.type == STENCIL_F16;
    const int64_t period = is_narrow ? (int64_t)ceil(crossing / 4) : 1;
    const double rate = step % period == 0 ? (double)period / crossing : 0;
    return flow->faces[face].kind == FLOW_FAR && !is_upstream ? 1 - rate : 0;
}

/* With little viscosity a wall that nears a cell's centre makes any linear rule unstable, so it is
 * kept at a distance. These bounds on 1 - 2 q lie within those from a flat channel's eigenvalues.
 */
static double greatest_wall_weight(const struct flow *flow)
{
    const double excess = flow->tau - 0.5;
    return flow->collision == STENCIL_COLLISION_CUMULANT ? 0.7 + 15 * excess : 8 * excess;
}

static struct flow_details details_of(const struct flow *flow, int64_t step)
{
    const stencil_grid *grid = flow->solver.grid;
    struct flow_details details = {.own = grid->box,
                                   .greatest_wall_weight = fmin(greatest_wall_weight(flow), 1)};
    details.greatest_wall_rate = 1 / lowest_tau_at_curves;
    for (int face = 0; face < FLOW_FACES; face++) {
        const int64_t layer = face % 2 ? grid->whole.high[face / 2] - 1 : 0;
        details.layer[face] = flow->stepped_faces[face] == FLOW_PERIODIC ? -ST_TOO_LARGE : layer;
        details.profile[face] = flow->faces[face].profile ? flow->profile_start[face] : -1;
        for (int axis = 0; axis < 3; axis++) {
            details.velocity[face][axis] = flow->faces[face].velocity[axis];
        }
        /* A compiler may divide by every face's density, and only then ask which have one. */
        details.density[face] = flow->faces[face].density > 0 ? flow->faces[face].density - 1 : 0;
        details.lag[face] = lag_of(flow, face, step);
    }
    for (int axis = 0; axis < 3; axis++) {
        details.period[axis] = grid->periodic[axis] ? (double)grid->whole.high[axis] : 0;
    }
    return details;
}

static struct flow_switches switches_of(const struct flow *flow)
{
    const stencil_grid *grid = flow->solver.grid;
    struct flow_switches switches = {grid->whole, .has_motion = flow->moving_bodies > 0};
    memcpy(switches.period, flow->streaming.period, sizeof switches.period);
    for (int face = 0; face < FLOW_FACES; face++) {
        const int axis = face / 2;
        const enum flow_face kind = flow->stepped_faces[face];
        const bool has_rule = kind > FLOW_FREE_SLIP && kind != FLOW_NO_SLIP;
        switches.faces |= (int)kind << FLOW_FACE_BITS * face;
        switches.slipping |= st_flow_is_mirror(kind) << face;
        switches.free_slip |= (kind == FLOW_FREE_SLIP) << face;
        switches.unruled.low[axis] += has_rule && face % 2 == 0;
        switches.unruled.high[axis] -= has_rule && face % 2 == 1;
    }
    return switches;
}

void st_flow_push_settings(const struct flow *flow, const struct st_rule *rule, int64_t step)
{
    const struct flow_numbers numbers = numbers_of(flow, step);
    const struct flow_switches switches = switches_of(flow);
    const struct flow_details details = details_of(flow, step);
    st_push_reals(rule, &numbers, sizeof numbers);
    st_push(rule->kernel, &switches, sizeof switches);
    st_push_details(rule, &details, sizeof details, offsetof(struct flow_details, velocity));
    st_push_buffer(rule->kernel, flow->profiles);
}
