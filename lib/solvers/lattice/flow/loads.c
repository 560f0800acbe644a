/* Force and torque on bodies: on request, and as gauges. */
#include "solvers/lattice/flow/flow.h"

#include <math.h>

static stencil_status read_own_loads(struct flow *flow, int64_t step, int64_t *is_alarmed)
{
    stencil_solver *solver = &flow->solver;
    struct st_tally tallies[STENCIL_LAST_BODY + 1][FLOW_LOADS];
    struct st_alarm alarm;
    struct st_buffer *buffer = NULL;
    ST_TRY(st_buffer_borrow(solver->grid->context, sizeof tallies, &buffer));
    ST_TRY(st_buffer_clear(buffer, sizeof tallies));
    ST_TRY(st_flow_add_loads(flow, step, solver->grid->box, buffer, -1));
    ST_TRY(st_buffer_read(buffer, (struct st_bytes){0, sizeof tallies}, tallies));
    ST_TRY(st_buffer_read(solver->stepper->alarm, (struct st_bytes){0, sizeof alarm}, &alarm));
    *is_alarmed = alarm.step != INT32_MAX || st_tally_value(tallies[0][FLOW_FLAWS]) > 0;
    for (int label = 0; label <= STENCIL_LAST_BODY; label++) {
        for (int k = 0; k < FLOW_LOADS; k++) {
            flow->loads[label][k] = st_tally_value(tallies[label][k]);
        }
        for (int axis = 0; axis < 3 && label > 0; axis++) {
            int64_t *of_all = &flow->loads[STENCIL_ALL_BODIES][axis];
            *of_all = (int64_t)((uint64_t)*of_all + (uint64_t)flow->loads[label][axis]);
        }
    }
    return STENCIL_OK;
}

stencil_status st_flow_sum_loads(struct flow *flow, stencil_status status, int64_t step,
                                 int64_t *is_alarmed)
{
    struct st_comm *comm = flow->solver.grid->comm;
    status = status == STENCIL_OK ? read_own_loads(flow, step, is_alarmed) : status;
    ST_TRY(st_agree_and_combine(comm, status, ST_GREATEST, 1, is_alarmed));
    return st_agree(
        comm, st_comm_combine(comm, ST_SUM, FLOW_LOADS * ST_COUNT_OF(flow->loads), *flow->loads));
}

/* Collective. The populations stay where they are: settling them would cost more than a step. */
static stencil_status know_loads(struct flow *flow, uint64_t settings)
{
    stencil_solver *solver = &flow->solver;
    struct st_stepper *stepper = solver->stepper;
    ST_TRY(stepper->started ? st_sticky_check(&stepper->failure) : st_catch_up(solver));
    if (!flow->knows_loads || flow->loads_settings != settings) {
        int64_t is_alarmed = 0;
        ST_TRY(st_flow_sum_loads(flow, STENCIL_OK, stepper->steps, &is_alarmed));
        ST_TRY(is_alarmed ? st_catch_up(solver) : STENCIL_OK);
        flow->knows_loads = true;
        flow->loads_settings = settings;
    }
    return st_sticky_check(&stepper->blow_up);
}

static stencil_status check_load(int quantity, int label, const double *force)
{
    const double *torque = force;
    if (quantity == FLOW_TORQUE) {
        ST_TRY(st_flow_check_label(label));
        return ST_PRESENT(torque);
    }
    ST_REQUIRE(label >= STENCIL_ALL_BODIES && label <= STENCIL_LAST_BODY,
               "the label %d is outside 1 to %d, and not STENCIL_ALL_BODIES", label,
               STENCIL_LAST_BODY);
    return ST_PRESENT(force);
}

static stencil_status get_load(stencil_solver *solver, int quantity, int label, double *load)
{
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    const uint64_t settings = st_solver_hash_settings(solver);
    ST_TRY(st_agree_alike(solver->grid->comm, check_load(quantity, label, load),
                          "the label, or the solver's settings or boundaries", 2,
                          (const int64_t[]){label, (int64_t)settings}));
    ST_TRY(know_loads(flow_of(solver), settings));
    const int64_t *sums = &flow_of(solver)->loads[label][quantity == FLOW_TORQUE ? 3 : 0];
    for (int axis = 0; axis < 3; axis++) {
        load[axis] = ldexp((double)sums[axis], -solver->stepper->scheme->quantities[quantity].bits);
    }
    return STENCIL_OK;
}

stencil_status stencil_flow_get_force_on_body(stencil_solver *solver, int label, double *force)
{
    ST_ENTER();
    return get_load(solver, FLOW_FORCE, label, force);
}

stencil_status stencil_flow_get_torque_on_body(stencil_solver *solver, int label, double *torque)
{
    ST_ENTER();
    return get_load(solver, FLOW_TORQUE, label, torque);
}

/* Collective. */
static stencil_status add_six_gauges(struct flow *flow, int label)
{
    struct flow_body body = flow->bodies[label];
    ST_REQUIRE(body.column < 0, "body %d has gauges already", label);
    body.column = (double)flow->solver.stepper->recorder.totals;
    for (int k = 0; k < FLOW_LOADS; k++) {
        struct st_gauge gauge = {
            (double[3]){0}, FLOW_FORCE + k / 3, 3 * label + k % 3, {.count = 1}};
        ST_TRY(st_add_gauge(&flow->solver, STENCIL_OK, &gauge, NULL));
    }
    return st_flow_change_body(flow, label, body);
}

stencil_status stencil_flow_add_force_gauges(stencil_solver *solver, int label, int *first)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_flow_method));
    ST_TRY(st_agree_alike(solver->grid->comm, st_flow_check_label(label), "the label", 1,
                          (const int64_t[]){label}));
    struct st_recorder *recorder = &solver->stepper->recorder;
    const int64_t before = recorder->count;
    const stencil_status status = add_six_gauges(flow_of(solver), label);
    if (status != STENCIL_OK) {
        st_recorder_keep(recorder, before);
    } else if (first) {
        *first = (int)before;
    }
    return status;
}
