/* The state of a run as a caller saves and restores it. */
#include <stencil/state.h>

#include "base/checked.h"
#include "solvers/solver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static struct st_state_shape shape_of(const stencil_solver *solver, int index)
{
    if (solver->method->state_shape) {
        return solver->method->state_shape(solver, index);
    }
    const stencil_field *field = solver->state[index].field;
    return (struct st_state_shape){field->shape.type, field->shape.components, field->grid->whole};
}

stencil_status stencil_solver_get_state_shape(const stencil_solver *solver, int index,
                                              stencil_type *type, int *components, int64_t *size)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_NEED(type);
    ST_NEED(components);
    ST_NEED(size);
    ST_REQUIRE(index >= 0 && index < solver->state_count,
               "there is no state field %d; the solver has %d, numbered from 0", index,
               solver->state_count);
    const struct st_state_shape shape = shape_of(solver, index);
    *type = shape.type;
    *components = shape.components;
    for (int axis = 0; axis < solver->grid->axes; axis++) {
        size[axis] = st_box_extent(shape.box, axis);
    }
    return STENCIL_OK;
}

int stencil_solver_records(const stencil_solver *solver)
{
    return solver ? (int)solver->recorder.count : 0;
}

static stencil_status check_record(const stencil_solver *solver, int record)
{
    ST_REQUIRE(record >= 0 && record < solver->recorder.count,
               "there is no record %d; the solver has %" PRId64 ", numbered from 0", record,
               solver->recorder.count);
    return STENCIL_OK;
}

stencil_status stencil_solver_get_record_cell(const stencil_solver *solver, int record,
                                              int64_t *index)
{
    ST_ENTER();
    ST_NEED(solver);
    ST_NEED(index);
    ST_TRY(check_record(solver, record));
    for (int axis = 0; axis < solver->grid->axes; axis++) {
        index[axis] = solver->recorder.points[record].cell[axis];
    }
    return STENCIL_OK;
}

static stencil_status check_samples(const stencil_solver *solver, int record, int64_t first,
                                    int64_t count, const double *samples)
{
    ST_TRY(check_record(solver, record));
    ST_REQUIRE(first >= 0 && count >= 0 && count <= solver->steps + 1 - first,
               "%" PRId64 " samples from number %" PRId64 " are not within 0 to %" PRId64
               ", the steps taken",
               count, first, solver->steps);
    return count == 0 ? STENCIL_OK : ST_PRESENT(samples);
}

/* Collective. */
static stencil_status agree_on_samples(const stencil_solver *solver, int record, int64_t first,
                                       int64_t count, const double *samples)
{
    return st_agree_alike(solver->grid->comm, check_samples(solver, record, first, count, samples),
                          "the record or the samples", 3, (const int64_t[]){record, first, count});
}

stencil_status stencil_solver_read_record(stencil_solver *solver, int record, int64_t first,
                                          int64_t count, double *samples)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_TRY(agree_on_samples(solver, record, first, count, samples));
    ST_TRY(st_solver_catch_up(solver));
    return count > 0 ? st_recorder_read(&solver->recorder, record, first, count, samples)
                     : STENCIL_OK;
}

static stencil_status check_clock(const stencil_solver *solver, int64_t steps, double time_step)
{
    ST_REQUIRE(steps >= 0 && steps < ST_TOO_LARGE,
               "the number of steps is %" PRId64 "; it must be from 0 to 2^62", steps);
    ST_REQUIRE(isfinite(time_step) && time_step > 0, "the time step is %g s; it must be positive",
               time_step);
    const double fixed = solver->method->find_time_steps ? solver->chosen_time_step : 1;
    ST_REQUIRE(fixed == 0 || fixed == time_step,
               "the saved run has a time step of %.17g, and this one of %.17g; a run cannot change "
               "it on the way",
               time_step, fixed);
    return STENCIL_OK;
}

/* Collective. Takes `*history` over once nothing can be refused any more. */
static stencil_status start_at(stencil_solver *solver, int64_t steps, double time_step,
                               char **history)
{
    ST_TRY(st_agree(solver->grid->comm, *history ? STENCIL_OK : STENCIL_ERROR_MEMORY));
    ST_TRY(st_solver_start_over(solver, time_step));
    st_recorder_adopt(&solver->recorder, *history, steps + 1);
    *history = NULL;
    solver->steps = solver->window_start = steps;

    /* A state that is half written is refused in the same places as one that is half updated. */
    solver->is_restoring = true;
    solver->failure.status = STENCIL_ERROR_STATE;
    st_format(solver->failure.message, sizeof solver->failure.message,
              "the %s solver is being restored; finish with stencil_solver_end_restore first",
              solver->method->name);
    return STENCIL_OK;
}

stencil_status stencil_solver_begin_restore(stencil_solver *solver, int64_t steps, double time_step)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_TRY(st_agree_alike(solver->grid->comm, check_clock(solver, steps, time_step),
                          "the steps or the time step", 2,
                          (const int64_t[]){steps, st_bits_of(time_step)}));
    char *history = st_recorder_allocate(&solver->recorder, steps + 1);
    const stencil_status status = start_at(solver, steps, time_step, &history);
    free(history);
    return status;
}

static stencil_status check_restoring(const stencil_solver *solver)
{
    ST_TRY(st_solver_check_steps_in_time(solver));
    if (!solver->is_restoring) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "no restore is under way; call stencil_solver_begin_restore first");
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_write_record(stencil_solver *solver, int record, int64_t first,
                                           int64_t count, const double *samples)
{
    ST_ENTER();
    ST_TRY(check_restoring(solver));
    ST_TRY(agree_on_samples(solver, record, first, count, samples));
    if (count > 0) {
        st_recorder_write(&solver->recorder, record, first, count, samples);
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_end_restore(stencil_solver *solver)
{
    ST_ENTER();
    ST_TRY(check_restoring(solver));
    solver->is_restoring = false;
    solver->failure.status = STENCIL_OK;
    return st_solver_agree_for_good(solver, solver->method->resume ? solver->method->resume(solver)
                                                                   : STENCIL_OK);
}
