/* Running until the flow stops changing. */
#include "base/checked.h"
#include "grid/reduce.h"
#include "solvers/flow/flow.h"

#include <inttypes.h>
#include <math.h>

struct goal {
    double tolerance;
    int64_t interval, max_steps;
};

/* Collective. Puts the velocity, or its change from what `field` holds, in `field`. */
static stencil_status measure_norm(struct flow *flow, enum flow_measure what, stencil_field *field,
                                   double *norm)
{
    ST_TRY(st_solver_catch_up(&flow->solver));
    ST_TRY(st_agree(flow->solver.grid->comm, st_flow_measure(flow, what, field)));
    return st_field_norm(field, norm);
}

static stencil_status approach(struct flow *flow, struct goal goal, stencil_field *velocity,
                               double *change)
{
    double size = 0;
    ST_TRY(measure_norm(flow, FLOW_VELOCITY_NOW, velocity, &size));
    int64_t left = goal.max_steps;
    for (; left >= goal.interval; left -= goal.interval) {
        double difference = 0;
        ST_TRY(st_solver_advance(&flow->solver, goal.interval));
        ST_TRY(measure_norm(flow, FLOW_VELOCITY_CHANGE, velocity, &difference));
        ST_TRY(measure_norm(flow, FLOW_VELOCITY_NOW, velocity, &size));
        *change = difference == 0 ? 0 : size > 0 ? difference / size : INFINITY;
        if (*change <= goal.tolerance) {
            return STENCIL_OK;
        }
    }
    /* A shorter interval would show a smaller change, and could pass for convergence. */
    ST_TRY(st_solver_advance(&flow->solver, left));
    return ST_FAIL(
        STENCIL_ERROR_NOT_CONVERGED,
        "at step %" PRId64 " the velocity still changes by %.3g in %" PRId64 " steps, above the "
        "tolerance of %g; allow more steps, unless the flow is unsteady or that is below rounding",
        flow->solver.steps, *change, goal.interval, goal.tolerance);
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
    stencil_field *velocity = NULL;
    ST_TRY(st_field_create(solver->grid, st_result_shape(&flow->streaming, 3), &velocity));
    double latest = INFINITY;
    const stencil_status status = approach(flow, goal, velocity, &latest);
    stencil_field_destroy(velocity);
    if (change) {
        *change = latest;
    }
    return status;
}
