/* Receivers: the recorder's points, with weights that interpolate around them. */
#include "base/checked.h"
#include "solvers/acoustic/acoustic.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A trace is read between steps by the polynomial through this many. Unlike a sinc it needs no
 * samples beyond the ends, and it is the more accurate where a period has dozens of steps. */
enum { INTERPOLATED_STEPS = 8 };

/* A time this close to a step, in steps, was meant to be on it. */
static const double rounding = 1e-6;

stencil_status stencil_acoustic_add_receiver(stencil_solver *solver, const double *position,
                                             int *receiver)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    struct acoustic *acoustic = acoustic_of(solver);
    const int64_t index = solver->recorder.count;
    struct acoustic_place *grown =
        st_reserve(acoustic->receivers, &acoustic->receiver_capacity, index + 1, sizeof *grown);
    acoustic->receivers = grown ? grown : acoustic->receivers;
    struct acoustic_place place;
    ST_TRY(st_acoustic_find_place(solver, grown ? STENCIL_OK : STENCIL_ERROR_MEMORY, "receiver",
                                  position, &place));
    ST_TRY(st_recorder_add(&solver->recorder, st_box_at(3, place.node)));
    acoustic->receivers[index] = place;
    if (receiver) {
        *receiver = (int)index;
    }
    return STENCIL_OK;
}

stencil_status stencil_acoustic_clear_receivers(stencil_solver *solver)
{
    ST_ENTER();
    ST_TRY(st_acoustic_check_changeable(solver));
    solver->recorder.count = solver->recorder.columns = 0;
    return STENCIL_OK;
}

stencil_status st_acoustic_plan_receivers(struct acoustic *acoustic)
{
    const int64_t count = acoustic->solver.recorder.count;
    if (acoustic->solver.recorder.columns == 0) {
        return STENCIL_OK;
    }
    double(*weights)[3][ACOUSTIC_SPREAD] = st_allocate(count, sizeof *weights);
    if (!weights) {
        return STENCIL_ERROR_MEMORY;
    }
    for (int64_t i = 0; i < count; i++) {
        st_acoustic_spread(acoustic, &acoustic->receivers[i], weights[i]);
    }
    const stencil_status status = st_solver_upload(&acoustic->solver, count * 3 * ACOUSTIC_SPREAD,
                                                   (double *)weights, &acoustic->receiver_weights);
    free(weights);
    return status;
}

stencil_status st_acoustic_record(const struct acoustic *acoustic, int64_t step, struct st_box box)
{
    const struct st_recorder *recorder = &acoustic->solver.recorder;
    const struct st_box model = acoustic->domain.layout.model;
    if (!st_recorder_has_point_in(recorder, st_box_moved(box, model.low, (int64_t[3]){0}))) {
        return STENCIL_OK;
    }
    struct st_rule rule;
    ST_TRY(st_acoustic_point_rule(acoustic, "record", &rule));
    st_recorder_push(recorder, rule.kernel, step - acoustic->solver.window_start);
    st_push_buffer(rule.kernel, acoustic->receiver_weights);
    st_push(rule.kernel, &model, sizeof model);
    const struct st_operand now = st_operand(acoustic->domain.levels[step % 2], 0);
    /* A receiver is about as much work as this many cells. */
    const int64_t items = recorder->count * (rule.lanes > 1 ? 64 : 1);
    return st_rule_run_list(&rule, items, box, 1, &now);
}

/* The value `at` a number of steps, from samples 0 to `last`. */
static double interpolate(const double *samples, int64_t last, double at)
{
    if (fabs(at - round(at)) < rounding) {
        return samples[llround(at)];
    }
    const int64_t count = st_min(INTERPOLATED_STEPS, last + 1);
    const int64_t first = st_clamp((int64_t)at + 1 - count / 2, 0, last + 1 - count);
    double sum = 0;
    for (int64_t i = first; i < first + count; i++) {
        double above = 1;
        double below = 1;
        for (int64_t j = first; j < first + count; j++) {
            above *= j == i ? 1 : at - (double)j;
            below *= j == i ? 1 : (double)(i - j);
        }
        sum += above / below * samples[i];
    }
    return sum;
}

static stencil_status check_reading(const stencil_solver *solver, int receiver, double interval,
                                    int64_t count, const double *samples)
{
    ST_REQUIRE(receiver >= 0 && receiver < solver->recorder.count,
               "there is no receiver %d; the solver has %" PRId64 ", numbered from 0", receiver,
               solver->recorder.count);
    ST_REQUIRE(isfinite(interval) && interval >= 0,
               "the interval is %g s; it must be positive, or 0 for the time step", interval);
    ST_REQUIRE(count >= 0, "the number of samples is %" PRId64 "; it cannot be negative", count);
    const double last = (double)(count - 1) * (interval > 0 ? interval : solver->time_step);
    const double now = (double)solver->steps * solver->time_step;
    ST_REQUIRE(count <= 1 || (solver->steps > 0 && last < now + rounding / 2 * solver->time_step),
               "%" PRId64 " samples end after the %.10g s that have been simulated in %" PRId64
               " steps; advance further, or read fewer",
               count, now, solver->steps);
    return count == 0 ? STENCIL_OK : ST_PRESENT(samples);
}

stencil_status stencil_acoustic_read_trace(stencil_solver *solver, int receiver, double interval,
                                           int64_t count, double *samples)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    struct st_comm *comm = solver->grid->comm;
    ST_TRY(st_agree_alike(comm, check_reading(solver, receiver, interval, count, samples),
                          "the receiver or the samples", 3,
                          (const int64_t[]){receiver, st_bits_of(interval), count}));
    ST_TRY(st_solver_catch_up(solver));
    double *steps = st_allocate(solver->steps + 1, sizeof *steps);
    stencil_status status = st_agree(comm, steps ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    if (status == STENCIL_OK) {
        status = st_recorder_read(&solver->recorder, receiver, 0, solver->steps + 1, steps);
    }
    for (int64_t i = 0; i < count && status == STENCIL_OK; i++) {
        const double at = interval > 0 ? (double)i * interval / solver->time_step : (double)i;
        samples[i] = interpolate(steps, solver->steps, at);
    }
    free(steps);
    return status;
}
