/* Interpolated walls do not quite keep the mass. With no face to hold the pressure the density
 * would drift for ever, so the leak is measured now and then, and all fluid cells make it good
 * evenly. */
#include "field/reduce.h"
#include "solvers/lattice/flow/flow.h"

/* The leak follows the flow, which is slow, and measuring it stops the device. */
enum { STEPS_PER_MEASURE = 128 };

static bool is_leaking(const struct flow *flow)
{
    return flow->distances && !st_flow_holds_pressure(flow);
}

double st_flow_refill(const struct flow *flow)
{
    return is_leaking(flow) ? -flow->leak.rate : 0;
}

stencil_status st_flow_create_leak(stencil_solver *solver, stencil_field **saved)
{
    stencil_grid *cell = NULL;
    ST_TRY(st_grid_derive(solver->grid, (struct st_box){.high = {1, 1, 1}}, &cell));
    const struct st_shape shape = {solver->precision, 1, STENCIL_SOA, .rows = STENCIL_ROWS_PACKED};
    const stencil_status status = st_field_create(cell, shape, saved);
    stencil_grid_destroy(cell);
    return status;
}

stencil_status st_flow_set_leak(struct flow *flow, double rate)
{
    stencil_field *saved = flow->leak.saved;
    flow->leak.rate = flow->solver.precision == STENCIL_F64 ? rate : (float)rate;
    return saved ? st_field_fill(saved, st_all_components(saved), flow->leak.rate) : STENCIL_OK;
}

stencil_status st_flow_recall_leak(struct flow *flow)
{
    return flow->leak.saved ? st_field_sum(flow->leak.saved, &flow->leak.rate) : STENCIL_OK;
}

void st_flow_stop_for_leak(const struct flow *flow, struct st_chunk *chunk)
{
    if (is_leaking(flow)) {
        chunk->steps = st_min(chunk->steps, STEPS_PER_MEASURE - chunk->first % STEPS_PER_MEASURE);
    }
}

stencil_status st_flow_measure_leak(stencil_solver *solver, const struct st_chunk *chunk,
                                    stencil_status status)
{
    struct flow *flow = flow_of(solver);
    const int64_t step = chunk->first + chunk->steps;
    if (!is_leaking(flow) || step % STEPS_PER_MEASURE != 0) {
        return status;
    }
    int64_t is_alarmed = 0;
    ST_TRY(st_flow_sum_loads(flow, status, step, &is_alarmed));
    const double mass =
        (double)flow->loads[STENCIL_ALL_BODIES][FLOW_LEAK] / (1L << FLOW_FORCE_BITS);
    return st_flow_set_leak(flow, is_alarmed ? 0 : mass / flow->leak.fluid_cells);
}
