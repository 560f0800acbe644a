/* Means and fluctuations over time. How many samples they hold follows from the step. */
#include "solvers/lattice/flow/flow.h"

#include <inttypes.h>

int64_t st_flow_samples_before(const struct flow *flow, int64_t step)
{
    return flow->averages && step > flow->averaging_start
               ? st_divide_up(step - flow->averaging_start, flow->averaging_interval)
               : 0;
}

static stencil_status check_averaging(const struct st_stepper *stepper, int64_t first_step,
                                      int64_t interval)
{
    if (stepper->is_restoring) {
        return st_sticky_check(&stepper->failure);
    }
    ST_REQUIRE(interval >= 0 && interval < ST_TOO_LARGE,
               "the interval is %" PRId64 " steps; it must be positive, or 0 for no averages",
               interval);
    ST_REQUIRE(interval == 0 || (first_step >= stepper->steps && first_step < ST_TOO_LARGE),
               "the first step is %" PRId64 "; it must be from the solver's own, %" PRId64
               ", to 2^62",
               first_step, stepper->steps);
    return STENCIL_OK;
}

stencil_status stencil_flow_set_averaging(stencil_solver *solver, int64_t first_step,
                                          int64_t interval)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_TRY(st_agree_alike(
        solver->grid->comm, check_averaging(solver->stepper, first_step, interval),
        "the first step or the interval", 2, (const int64_t[]){first_step, interval}));
    struct flow *flow = flow_of(solver);
    const struct st_shape shape = {solver->precision, FLOW_AVERAGES, STENCIL_SOA,
                                   .rows = STENCIL_ROWS_ALIGNED};
    if (interval == 0) {
        st_release_state(&flow->averages);
    } else if (!flow->averages) {
        ST_TRY(st_field_create(solver->grid, shape, &flow->averages));
    }
    flow->averaging_start = interval > 0 ? first_step : 0;
    flow->averaging_interval = interval;
    return STENCIL_OK;
}

static stencil_status report(stencil_solver *solver, int first, stencil_field *result)
{
    const struct flow *flow = flow_of(solver);
    if (!flow->averages) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "there are no averages; call stencil_flow_set_averaging, and advance");
    }
    if (st_flow_samples_before(flow, solver->stepper->steps) == 0) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the averages are empty at step %" PRId64 "; advance beyond step %" PRId64,
                       solver->stepper->steps, flow->averaging_start);
    }
    return st_flow_report_averages(flow, first, result);
}

stencil_status st_flow_find_mean(stencil_solver *solver, stencil_field *result)
{
    return report(solver, result->shape.components > 1 ? FLOW_MEAN_VELOCITY : FLOW_MEAN_DENSITY,
                  result);
}

stencil_status st_flow_find_variance(stencil_solver *solver, stencil_field *result)
{
    return report(solver, result->shape.components > 1 ? FLOW_COVARIANCE : FLOW_DENSITY_VARIANCE,
                  result);
}
