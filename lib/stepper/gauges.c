/* Adding gauges, and the caller's access to the samples of gauges and receivers. */
#include <stencil/state.h>

#include "base/hash.h"
#include "stepper/stepper.h"

#include <inttypes.h>
#include <math.h>

static stencil_status check_at_step_0(const stencil_solver *solver)
{
    if (solver->stepper->steps > 0 || solver->stepper->is_restoring) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the %s run has started and is at step %" PRId64 "; set gauges up before "
                       "the first step, and before a restore",
                       solver->method->name, solver->stepper->steps);
    }
    return STENCIL_OK;
}

static stencil_status find_quantity(const stencil_solver *solver, const char *name, int component,
                                    int *index)
{
    ST_NEED(name);
    char known[ST_MESSAGE_SIZE / 2] = "";
    const struct st_quantity *quantities = solver->stepper->scheme->quantities;
    for (*index = 0; quantities[*index].name && quantities[*index].bits == 0; ++*index) {
        const struct st_quantity *quantity = &quantities[*index];
        if (strcmp(quantity->name, name) == 0) {
            ST_REQUIRE(component >= 0 && component < quantity->components,
                       "component %d is outside 0 to %d, which \"%s\" has", component,
                       quantity->components - 1, name);
            return STENCIL_OK;
        }
        st_append(known, sizeof known, "%s%s", *known ? ", " : "", quantity->name);
    }
    return ST_FAIL(STENCIL_ERROR_ARGUMENT, "the %s solver has no gauge for \"%.80s\"; it has %s",
                   solver->method->name, name, known);
}

stencil_status st_add_gauge(stencil_solver *solver, stencil_status status, struct st_gauge *gauge,
                            int *number)
{
    struct st_stepper *stepper = solver->stepper;
    const uint64_t place = status == STENCIL_OK
                               ? st_hash_numbers(ST_HASH_START, solver->grid->axes, gauge->position)
                               : 0;
    ST_TRY(st_agree_alike(solver->grid->comm, status, "the position, or what is to be recorded", 3,
                          (const int64_t[]){(int64_t)place, gauge->quantity, gauge->component}));
    ST_TRY(check_at_step_0(solver));
    if (stepper->scheme->place_gauge) {
        ST_TRY(st_agree(solver->grid->comm,
                        stepper->scheme->place_gauge(solver, gauge->position, &gauge->taps)));
    }
    ST_TRY(st_recorder_add(&stepper->recorder, gauge->position, &gauge->taps, gauge->quantity,
                           gauge->component, stepper->scheme->quantities[gauge->quantity].bits));
    stepper->observed = false;
    if (number) {
        *number = (int)stepper->recorder.count - 1;
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_add_gauge(stencil_solver *solver, const char *name, int component,
                                        const double *position, int *gauge)
{
    ST_ENTER();
    ST_TRY(st_check_stepper(solver));
    struct st_gauge wish = {position, .component = component};
    stencil_status status = find_quantity(solver, name, component, &wish.quantity);
    if (status == STENCIL_OK) {
        status = st_find_taps(solver->grid, "gauge", position, &wish.taps);
    }
    return st_add_gauge(solver, status, &wish, gauge);
}

stencil_status stencil_solver_set_gauge_interval(stencil_solver *solver, double seconds)
{
    ST_ENTER();
    ST_TRY(st_check_stepper(solver));
    ST_TRY(st_agree_alike(solver->grid->comm, STENCIL_OK, "the interval", 1,
                          (const int64_t[]){st_bits_of(seconds)}));
    ST_REQUIRE(isfinite(seconds) && seconds >= 0,
               "the interval is %g s; it must be positive, or 0 for every step", seconds);
    if (seconds > 0 && solver->stepper->scheme->records_every_step) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the %s solver records every step, and takes the interval where its traces "
                       "are read",
                       solver->method->name);
    }
    ST_TRY(check_at_step_0(solver));
    solver->stepper->recorder.interval = seconds;
    return STENCIL_OK;
}

double stencil_solver_gauge_interval(const stencil_solver *solver)
{
    return solver && solver->stepper ? solver->stepper->recorder.interval : 0;
}

int stencil_solver_records(const stencil_solver *solver)
{
    return solver && solver->stepper ? (int)solver->stepper->recorder.count : 0;
}

int64_t stencil_solver_samples(const stencil_solver *solver)
{
    const struct st_stepper *stepper = solver ? solver->stepper : NULL;
    return stepper ? st_recorder_samples(&stepper->recorder, stepper->steps, stepper->time) : 0;
}

static stencil_status check_record(const stencil_solver *solver, int record)
{
    ST_REQUIRE(record >= 0 && record < stencil_solver_records(solver),
               "there is no record %d; the solver has %d, numbered from 0", record,
               stencil_solver_records(solver));
    return STENCIL_OK;
}

stencil_status stencil_solver_get_record_cell(const stencil_solver *solver, int record,
                                              int64_t *index)
{
    ST_ENTER();
    ST_NEED(solver);
    ST_NEED(index);
    ST_TRY(check_record(solver, record));
    const struct st_recorder *recorder = &solver->stepper->recorder;
    memcpy(index, recorder->taps[recorder->records[record].first_tap].cell,
           (size_t)solver->grid->axes * sizeof *index);
    return STENCIL_OK;
}

static stencil_status check_samples(const stencil_solver *solver, int record, int64_t first,
                                    int64_t count, const double *samples)
{
    ST_TRY(check_record(solver, record));
    const int64_t taken = stencil_solver_samples(solver);
    ST_REQUIRE(first >= 0 && count >= 0 && count <= taken - first,
               "%" PRId64 " samples from number %" PRId64 " are not within 0 to %" PRId64
               ", those taken so far",
               count, first, taken - 1);
    return count == 0 ? STENCIL_OK : ST_PRESENT(samples);
}

/* Collective. */
static stencil_status agree_on_samples(const stencil_solver *solver, int record, int64_t first,
                                       int64_t count, const double *samples)
{
    return st_agree_alike(solver->grid->comm, check_samples(solver, record, first, count, samples),
                          "the record or the samples", 3, (const int64_t[]){record, first, count});
}

/* Collective. Looking at the state again for each of many records would cost their square. */
static stencil_status prepare_reading(stencil_solver *solver, int record, int64_t first,
                                      int64_t count, const double *samples)
{
    ST_TRY(st_check_stepper(solver));
    ST_TRY(agree_on_samples(solver, record, first, count, samples));
    return solver->stepper->observed ? st_sticky_check(&solver->stepper->failure)
                                     : st_catch_up(solver);
}

stencil_status stencil_solver_read_record(stencil_solver *solver, int record, int64_t first,
                                          int64_t count, double *samples)
{
    ST_ENTER();
    ST_TRY(prepare_reading(solver, record, first, count, samples));
    return count > 0 ? st_recorder_read(&solver->stepper->recorder, record, first, count, samples)
                     : STENCIL_OK;
}

stencil_status stencil_solver_read_sample_times(stencil_solver *solver, int64_t first,
                                                int64_t count, double *seconds)
{
    ST_ENTER();
    ST_TRY(prepare_reading(solver, 0, first, count, seconds));
    for (int64_t i = 0; i < count; i++) {
        seconds[i] = solver->stepper->recorder.times[first + i];
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_write_record(stencil_solver *solver, int record, int64_t first,
                                           int64_t count, const double *samples)
{
    ST_ENTER();
    ST_TRY(st_check_restoring(solver));
    ST_TRY(agree_on_samples(solver, record, first, count, samples));
    if (count > 0) {
        st_recorder_write(&solver->stepper->recorder, record, first, count, samples);
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_write_sample_times(stencil_solver *solver, int64_t first,
                                                 int64_t count, const double *seconds)
{
    ST_ENTER();
    ST_TRY(st_check_restoring(solver));
    ST_TRY(agree_on_samples(solver, 0, first, count, seconds));
    for (int64_t i = 0; i < count; i++) {
        solver->stepper->recorder.times[first + i] = seconds[i];
    }
    return STENCIL_OK;
}
