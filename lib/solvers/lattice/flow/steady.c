/* Running until the flow is steady.
 *
 * A small change over one interval proves nothing, since the flow may take many intervals to
 * settle. So the change is watched over spans of steps, which double until its pace falls by a
 * third from each to the next. What remains to come is then less than the change over the latest.
 */
#include "base/checked.h"
#include "field/reduce.h"
#include "solvers/lattice/flow/flow.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* One quiet span may only show that a fast transient has died, and hide a slow one. */
enum { QUIET_SPANS = 2 };
static const double greatest_pace_ratio = 2.0 / 3;
/* The share of a steady flow that rounding may take, whatever the tolerance. */
static const double greatest_stall = 0.01;

struct goal {
    double tolerance;
    int64_t interval, max_steps;
};

struct approach {
    struct flow *flow;
    struct goal goal;
    stencil_field *velocity; /* at the end of the latest interval */
    double size;             /* its norm */
    double change;           /* over that interval, relative to `size` */
};

void st_flow_end_watch(struct flow *flow)
{
    stencil_field_destroy(flow->watch.velocity);
    flow->watch = (struct flow_watch){0};
}

static stencil_status create_velocity(const struct flow *flow, stencil_field **field)
{
    struct st_shape shape = st_result_shape(&flow->streaming, 3);
    shape.layout = STENCIL_SOA;
    return st_field_create(flow->solver.grid, shape, field);
}

/* Collective, as is all that follows. */
static stencil_status measure(struct flow *flow, enum flow_measure what, stencil_field *field)
{
    ST_TRY(st_catch_up(&flow->solver));
    return st_agree(flow->solver.grid->comm, st_flow_measure(flow, what, field));
}

static double rounding_of(const struct flow *flow)
{
    return (flow->solver.precision == STENCIL_F64 ? DBL_EPSILON : (double)FLT_EPSILON) / 2;
}

/* Rounding alone keeps a flow wandering, so a pace well below its own proves no more. */
static double least_pace(const struct approach *run)
{
    return rounding_of(run->flow) / 8 * run->size;
}

/* The norm of the velocity that the force gives in one step. */
static double push_of(const struct flow *flow)
{
    const double *force = flow->force;
    return hypot(force[0], hypot(force[1], force[2])) *
           sqrt((double)st_box_cells(flow->solver.grid->whole));
}

/* Replaces the velocity in `field` by its change since. Sealed fluid has no speed to compare that
 * with, so what is below the rounding of the pressure that holds it against the force counts as 0.
 */
static stencil_status measure_change(struct flow *flow, stencil_field *field, double *norm)
{
    const int64_t *size = flow->solver.grid->whole.high;
    const double pressure = push_of(flow) * (double)st_max(size[0], st_max(size[1], size[2]));
    ST_TRY(measure(flow, FLOW_VELOCITY_CHANGE, field));
    ST_TRY(st_field_norm(field, norm));
    *norm = *norm <= 4 * rounding_of(flow) * pressure ? 0 : *norm;
    return STENCIL_OK;
}

static stencil_status note_velocity(struct approach *run)
{
    ST_TRY(measure(run->flow, FLOW_VELOCITY_NOW, run->velocity));
    return st_field_norm(run->velocity, &run->size);
}

static stencil_status begin_span(struct flow *flow)
{
    flow->watch.start = flow->solver.stepper->steps;
    return measure(flow, FLOW_VELOCITY_NOW, flow->watch.velocity);
}

static stencil_status keep_watch(struct flow *flow, int64_t interval)
{
    const uint64_t settings = st_solver_hash_settings(&flow->solver);
    int64_t is_stale = !flow->watch.velocity || flow->watch.settings != settings;
    ST_TRY(st_agree_and_combine(flow->solver.grid->comm, STENCIL_OK, ST_GREATEST, 1, &is_stale));
    if (!is_stale) {
        return STENCIL_OK;
    }
    st_flow_end_watch(flow);
    flow->watch = (struct flow_watch){.settings = settings, .span = interval, .pace = -1};
    ST_TRY(create_velocity(flow, &flow->watch.velocity));
    return begin_span(flow);
}

static stencil_status end_span(const struct approach *run)
{
    struct flow *flow = run->flow;
    struct flow_watch *watch = &flow->watch;
    const int64_t steps = flow->solver.stepper->steps - watch->start;
    double change = 0;
    ST_TRY(measure_change(flow, watch->velocity, &change));
    const double pace = change / (double)steps;
    const bool is_first = watch->pace < 0;
    const bool slows = pace <= greatest_pace_ratio * watch->pace;
    const bool has_stopped = pace <= least_pace(run);
    const bool is_quiet = has_stopped || (slows && change <= run->goal.tolerance * run->size);
    watch->quiet_spans = is_quiet ? watch->quiet_spans + 1 : 0;
    /* A longer span also tells a drift, which keeps its pace, from noise, which does not. */
    watch->span = is_quiet || !(slows || is_first) ? st_times(2, steps) : steps;
    watch->pace = pace;
    return begin_span(flow);
}

/* Takes the first step of a span. A lattice conserves the momentum that changes sign with every
 * cell and step, which a sudden start or a new body leaves behind, and an even span does not see.
 * The mean of two steps is free of it. */
static stencil_status step_and_calm(const struct approach *run)
{
    struct flow *flow = run->flow;
    double ripple = 0;
    ST_TRY(st_advance(&flow->solver, 1));
    ST_TRY(measure_change(flow, flow->watch.velocity, &ripple));
    if (ripple <= run->goal.tolerance * run->size) {
        /* The velocity less its change is that at the start of the span again. */
        return measure(flow, FLOW_VELOCITY_CHANGE, flow->watch.velocity);
    }
    flow->solver.stepper->observed = false;
    /* Rounding feeds the ripple too, and would undo every span if that counted. */
    if (ripple > least_pace(run) * (double)flow->watch.span) {
        flow->watch.quiet_spans = 0;
    }
    ST_TRY(st_agree_sticky(&flow->solver, st_flow_calm(flow, flow->watch.velocity)));
    return begin_span(flow);
}

static stencil_status take_interval(struct approach *run)
{
    struct flow *flow = run->flow;
    const struct flow_watch *watch = &flow->watch;
    const bool calms = watch->quiet_spans > 0 && watch->start == flow->solver.stepper->steps;
    double change = 0;
    ST_TRY(calms ? step_and_calm(run) : STENCIL_OK);
    ST_TRY(st_advance(&flow->solver, run->goal.interval - calms));
    ST_TRY(measure_change(flow, run->velocity, &change));
    ST_TRY(note_velocity(run));
    run->change = change == 0 ? 0 : run->size > 0 ? change / run->size : INFINITY;
    return flow->solver.stepper->steps - watch->start >= watch->span ? end_span(run) : STENCIL_OK;
}

static bool is_steady(const struct approach *run)
{
    const bool is_at_rest = run->size == 0 && run->change == 0;
    return is_at_rest ||
           (run->flow->watch.quiet_spans >= QUIET_SPANS && run->change <= run->goal.tolerance);
}

/* A step adds the force to the velocity, and rounds the sum. The steady flow is wrong by about the
 * ratio of that rounding to the force. Faces that move the fluid do not depend on it. */
static stencil_status check_stall(const struct approach *run)
{
    const struct flow *flow = run->flow;
    bool is_pushed = push_of(flow) > 0 && !st_flow_holds_pressure(flow) && flow->moving_bodies == 0;
    for (int face = 0; face < FLOW_FACES; face++) {
        is_pushed &= flow->faces[face].top_speed == 0;
    }
    const double limit = fmax(greatest_stall, run->goal.tolerance) / rounding_of(flow);
    if (!is_pushed || run->size <= limit * push_of(flow)) {
        return STENCIL_OK;
    }
    return st_unresolved(flow->solver.grid->context,
                         "the velocity is %.3g times the force, and above %.3g times rounding "
                         "spoils the steady state; use STENCIL_F64, or a larger tau",
                         run->size / push_of(flow), limit);
}

/* Overwrites the velocity. A density takes one component, and the others get that of rest. */
static stencil_status find_range(const struct approach *run, enum flow_measure what,
                                 struct st_interval *range)
{
    ST_TRY(st_agree(run->flow->solver.grid->comm, st_field_fill_with_halo(run->velocity, 1)));
    ST_TRY(measure(run->flow, what, run->velocity));
    return st_field_range(run->velocity, range);
}

static stencil_status check_result(const struct approach *run)
{
    struct st_interval range = {0};
    ST_TRY(find_range(run, FLOW_SPEED, &range));
    st_flow_advise_on_speed(run->flow, range.greatest);
    /* In a closed box the range is that of the corners of a lid, and says nothing of the rest. */
    if (st_flow_holds_pressure(run->flow)) {
        ST_TRY(find_range(run, FLOW_DENSITY, &range));
        st_flow_advise_on_density(run->flow, range);
    }
    return st_agree(run->flow->solver.grid->comm, check_stall(run));
}

static stencil_status explain_blow_up(const struct approach *run)
{
    struct st_interval speeds = {0};
    const bool is_known = run->velocity && find_range(run, FLOW_SPEED, &speeds) == STENCIL_OK;
    return st_flow_report_speed(run->flow, is_known ? speeds.greatest : 0);
}

static stencil_status approach(struct approach *run)
{
    struct flow *flow = run->flow;
    const struct goal goal = run->goal;
    ST_TRY(create_velocity(flow, &run->velocity));
    ST_TRY(note_velocity(run));
    ST_TRY(keep_watch(flow, goal.interval));
    int64_t left = goal.max_steps;
    for (; left >= goal.interval; left -= goal.interval) {
        ST_TRY(take_interval(run));
        if (is_steady(run)) {
            return check_result(run);
        }
    }
    /* A shorter interval would show a smaller change, and could pass for convergence. */
    ST_TRY(st_advance(&flow->solver, left));
    return ST_FAIL(STENCIL_ERROR_NOT_CONVERGED,
                   "at step %" PRId64 " the velocity changes by %.3g in %" PRId64 " steps, and is "
                   "not yet known to be within the tolerance of %g of a steady state; allow more "
                   "steps, unless the flow is unsteady or that is below rounding",
                   flow->solver.stepper->steps, run->change, goal.interval, goal.tolerance);
}

/* `wide` has fp32 storage. */
static stencil_status approach_in(struct approach *run, struct st_streaming *wide)
{
    struct flow *flow = run->flow;
    stencil_solver *solver = &flow->solver;
    ST_TRY(st_catch_up(solver));
    const struct st_streaming narrow = flow->streaming;
    ST_TRY(st_agree(solver->grid->comm, st_flow_convert(flow, wide->populations, true)));
    wide->settled_at = narrow.settled_at;
    flow->streaming = *wide;
    const stencil_status status = approach(run);
    const stencil_status settled = st_catch_up(solver);
    *wide = flow->streaming;
    flow->streaming = narrow;
    flow->streaming.settled_at = wide->settled_at;
    solver->stepper->observed = false;
    ST_TRY(st_agree_sticky(solver, st_flow_convert(flow, wide->populations, false)));
    return st_first_failure(settled, status);
}

static stencil_status check_room(const stencil_grid *grid, struct st_shape wide)
{
    struct st_shape velocity = wide;
    velocity.components = 3;
    return st_check_room(grid->context, st_plus(st_storage_bytes(grid, wide),
                                                st_times(2, st_storage_bytes(grid, velocity))));
}

/* 16 bits lose a step's change long before the flow is steady, so they go by way of fp32. */
static stencil_status approach_from_16_bits(struct approach *run)
{
    stencil_solver *solver = &run->flow->solver;
    struct st_shape shape = run->flow->streaming.populations->shape;
    shape.type = STENCIL_F32;
    if (st_agree(solver->grid->comm, check_room(solver->grid, shape)) != STENCIL_OK) {
        ST_TRY(st_agree(solver->grid->comm,
                        st_unresolved(solver->grid->context,
                                      "16-bit storage can stall several per cent short of a steady "
                                      "state, and there is no room for the 76 bytes a cell that "
                                      "fp32 needs to get there; use more devices or fewer cells")));
        return approach(run);
    }
    struct st_streaming wide = {0};
    stencil_status status = st_flow_create_streaming(solver, shape, &wide);
    if (status == STENCIL_OK) {
        status = approach_in(run, &wide);
    }
    st_exchange_destroy(wide.exchange);
    stencil_field_destroy(wide.populations);
    return status;
}

static stencil_status check_goal(struct goal goal)
{
    ST_REQUIRE(isfinite(goal.tolerance) && goal.tolerance >= 0,
               "the tolerance is %g; it must be finite and not negative", goal.tolerance);
    ST_REQUIRE(goal.interval >= 1 && goal.max_steps >= goal.interval,
               "the interval is %" PRId64 " steps and the limit %" PRId64
               "; the interval must be from 1 to the limit",
               goal.interval, goal.max_steps);
    return STENCIL_OK;
}

stencil_status stencil_flow_run_to_steady(stencil_solver *solver, double tolerance,
                                          int64_t interval, int64_t max_steps, double *change)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    struct flow *flow = flow_of(solver);
    const struct goal goal = {tolerance, interval, max_steps};
    const int64_t values[] = {st_bits_of(tolerance), interval, max_steps};
    ST_TRY(st_agree_alike(solver->grid->comm, check_goal(goal), "the tolerance or the steps",
                          ST_COUNT_OF(values), values));
    const double now = (double)solver->stepper->steps;
    solver->stepper->task = (struct st_task){now, now + (double)max_steps, .counts_steps = true};
    struct approach run = {flow, goal, .change = INFINITY};
    const bool is_narrow = flow->streaming.populations->shape.type == STENCIL_F16;
    stencil_status status = is_narrow ? approach_from_16_bits(&run) : approach(&run);
    status = status == STENCIL_ERROR_BLOW_UP ? explain_blow_up(&run) : status;
    stencil_field_destroy(run.velocity);
    if (status != STENCIL_ERROR_NOT_CONVERGED) {
        st_flow_end_watch(flow);
    }
    if (change) {
        *change = run.change;
    }
    return status;
}
