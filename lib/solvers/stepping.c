/* The course of a run: choosing the time step, starting, advancing, and looking back. */
#include "base/checked.h"
#include "solvers/solver.h"

#include <inttypes.h>
#include <math.h>

static const int32_t no_alarm = INT32_MAX;
static const struct st_bytes alarm_bytes = {0, sizeof no_alarm};

/* Collective. For `settings` that the ranks agree on. */
static stencil_status find_time_steps(stencil_solver *solver, uint64_t settings)
{
    if (!solver->method->find_time_steps) {
        solver->time_steps = (struct st_time_steps){1, 1};
        return STENCIL_OK;
    }
    const bool is_fixed = solver->started && !solver->method->takes_conditions;
    if (is_fixed || (solver->time_steps_known && solver->time_steps_settings == settings)) {
        return STENCIL_OK;
    }
    solver->time_steps_known = false;
    ST_TRY(
        st_agree(solver->grid->comm, solver->method->find_time_steps(solver, &solver->time_steps)));
    solver->time_steps_known = true;
    solver->time_steps_settings = settings;
    return STENCIL_OK;
}

/* Collective. Settings that differ would make ranks take different paths, and so hang. */
static stencil_status know_time_steps(stencil_solver *solver)
{
    const uint64_t settings = st_solver_hash_settings(solver);
    ST_TRY(st_agree_alike(solver->grid->comm, STENCIL_OK, "the solver's settings or boundaries", 1,
                          (const int64_t[]){(int64_t)settings}));
    return find_time_steps(solver, settings);
}

/* A caller who works the limit out may round the other way, or copy it from the message. */
static bool is_stable(const stencil_solver *solver, double seconds)
{
    return seconds <= solver->time_steps.limit * (1 + 1e-12);
}

static stencil_status check_stable(stencil_solver *solver, double seconds)
{
    ST_TRY(know_time_steps(solver));
    if (!is_stable(solver, seconds)) {
        return ST_FAIL(STENCIL_ERROR_UNSTABLE,
                       "the time step %g s is above the limit of %.13g s (%s); use a shorter one, "
                       "or 0 for the automatic %g s",
                       seconds, solver->time_steps.limit, solver->method->stability_rule,
                       solver->time_steps.automatic);
    }
    return STENCIL_OK;
}

static stencil_status check_still_stable(stencil_solver *solver, uint64_t settings)
{
    ST_TRY(find_time_steps(solver, settings));
    if (!is_stable(solver, solver->time_step)) {
        return ST_FAIL(STENCIL_ERROR_UNSTABLE,
                       "a change since the first step has lowered the limit to %.13g s (%s), below "
                       "the run's time step of %g s; undo it, or start with a shorter step",
                       solver->time_steps.limit, solver->method->stability_rule, solver->time_step);
    }
    return STENCIL_OK;
}

static stencil_status check_time_step(const stencil_solver *solver, double seconds)
{
    if (!solver->method->find_time_steps) {
        return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                       "the %s solver works in lattice units, where a step is always 1",
                       solver->method->name);
    }
    ST_REQUIRE(isfinite(seconds) && seconds >= 0,
               "the time step is %g s; it must be positive, or 0 for automatic", seconds);
    return st_solver_check_unstarted(solver);
}

stencil_status stencil_solver_set_time_step(stencil_solver *solver, double seconds)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    const int64_t bits = st_bits_of(seconds);
    ST_TRY(st_agree_alike(solver->grid->comm, check_time_step(solver, seconds), "the time step", 1,
                          &bits));
    ST_TRY(check_stable(solver, seconds));
    solver->chosen_time_step = seconds;
    return STENCIL_OK;
}

static double time_step_in_force(const stencil_solver *solver)
{
    if (solver->started) {
        return solver->time_step;
    }
    return solver->chosen_time_step > 0 ? solver->chosen_time_step : solver->time_steps.automatic;
}

stencil_status st_solver_time_step(stencil_solver *solver, double *seconds)
{
    ST_TRY(know_time_steps(solver));
    *seconds = time_step_in_force(solver);
    return STENCIL_OK;
}

stencil_status stencil_solver_get_time_step(stencil_solver *solver, double *seconds)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_TRY(st_agree(solver->grid->comm, ST_PRESENT(seconds)));
    return st_solver_time_step(solver, seconds);
}

stencil_status stencil_solver_get_time_step_limit(stencil_solver *solver, double *seconds)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    ST_TRY(st_agree(solver->grid->comm, ST_PRESENT(seconds)));
    ST_TRY(know_time_steps(solver));
    *seconds = solver->time_steps.limit;
    return STENCIL_OK;
}

stencil_status st_solver_agree_for_good(stencil_solver *solver, stencil_status status)
{
    return st_sticky_keep(&solver->failure, st_agree(solver->grid->comm, status));
}

static stencil_status prepare_records(stencil_solver *solver)
{
    ST_TRY(st_buffer_write(solver->alarm, alarm_bytes, &no_alarm));
    return st_recorder_start(&solver->recorder);
}

static stencil_status start(stencil_solver *solver)
{
    ST_TRY(st_sticky_check(&solver->failure));
    if (solver->started) {
        return STENCIL_OK;
    }
    ST_TRY(check_stable(solver, solver->chosen_time_step));
    if (solver->method->check_state) {
        ST_TRY(st_agree(solver->grid->comm, solver->method->check_state(solver)));
    }
    ST_TRY(st_agree(solver->grid->comm, prepare_records(solver)));
    solver->time_step = time_step_in_force(solver);
    ST_TRY(st_solver_agree_for_good(solver, solver->method->start(solver)));
    solver->started = true;
    return STENCIL_OK;
}

void st_solver_rewind(stencil_solver *solver)
{
    solver->started = solver->is_restoring = solver->observed = solver->time_steps_known = false;
    solver->steps = solver->window_start = solver->awaited.rows = 0;
    solver->blow_up.status = solver->failure.status = STENCIL_OK;
}

stencil_status st_solver_start_over(stencil_solver *solver, double time_step)
{
    ST_TRY(check_stable(solver, time_step));
    st_solver_rewind(solver);
    solver->time_step = time_step;
    ST_TRY(st_solver_agree_for_good(solver, solver->method->start(solver)));
    /* Afterwards, since what is left of the old state may have raised the alarm. */
    ST_TRY(st_solver_agree_for_good(solver, prepare_records(solver)));
    solver->started = true;
    return STENCIL_OK;
}

static stencil_status fetch_window(stencil_solver *solver)
{
    solver->awaited.start = solver->window_start;
    solver->awaited.rows = solver->steps - solver->window_start + solver->observed;
    ST_TRY(st_recorder_fetch(&solver->recorder, solver->awaited.rows));
    return st_courier_fetch(solver->alarm_courier, solver->alarm, alarm_bytes);
}

static stencil_status collect_window(stencil_solver *solver, int64_t *first_bad_step)
{
    const int64_t rows = solver->awaited.rows;
    if (rows == 0) {
        return STENCIL_OK;
    }
    solver->awaited.rows = 0;
    int32_t alarm = no_alarm;
    ST_TRY(st_courier_collect(solver->alarm_courier, &alarm));
    if (alarm != no_alarm) {
        *first_bad_step = st_min(*first_bad_step, solver->awaited.start + alarm);
    }
    return st_recorder_file(&solver->recorder, solver->awaited.start, rows);
}

/* In the course of a run the host waits only for the window before, so the device has this one to
 * work on meanwhile. */
static stencil_status visit(stencil_solver *solver, int64_t *first_bad_step)
{
    ST_TRY(collect_window(solver, first_bad_step));
    ST_TRY(fetch_window(solver));
    return solver->observed ? collect_window(solver, first_bad_step) : STENCIL_OK;
}

/* Collective. */
static stencil_status close_window(stencil_solver *solver, stencil_status status)
{
    int64_t first_bad_step = INT64_MAX;
    status = status == STENCIL_OK ? visit(solver, &first_bad_step) : status;
    ST_TRY(st_sticky_keep(&solver->failure, st_agree_and_combine(solver->grid->comm, status,
                                                                 ST_LEAST, 1, &first_bad_step)));
    solver->window_start = solver->steps;
    if (first_bad_step == INT64_MAX || solver->blow_up.status != STENCIL_OK) {
        return STENCIL_OK;
    }
    char time[48] = "";
    if (solver->method->find_time_steps) {
        st_format(time, sizeof time, " (time %g s)", (double)first_bad_step * solver->time_step);
    }
    st_report("the %s solution blew up at step %" PRId64 "%s: %s", solver->method->name,
              first_bad_step, time, solver->method->blow_up_advice);
    return st_sticky_keep(&solver->blow_up, STENCIL_ERROR_BLOW_UP);
}

static stencil_status check_advance(const stencil_solver *solver, int64_t steps)
{
    ST_REQUIRE(steps >= 0 && steps < ST_TOO_LARGE - solver->steps,
               "the number of steps is %" PRId64 "; it must be from 0 to 2^62", steps);
    return st_sticky_check(&solver->blow_up);
}

stencil_status st_solver_advance(stencil_solver *solver, int64_t steps)
{
    const uint64_t settings = st_solver_hash_settings(solver);
    ST_TRY(st_agree_alike(solver->grid->comm, check_advance(solver, steps),
                          "the number of steps, or the solver's settings or boundaries", 2,
                          (const int64_t[]){steps, (int64_t)settings}));
    ST_TRY(solver->started ? check_still_stable(solver, settings) : STENCIL_OK);
    ST_TRY(start(solver));
    while (steps > 0) {
        const int64_t room = solver->window_start + ST_WINDOW - solver->steps;
        const int64_t count = st_min(steps, room);
        const stencil_status status = solver->method->take_steps(solver, count);
        solver->observed = false;
        solver->steps += count;
        steps -= count;
        ST_TRY(count == room ? close_window(solver, status)
                             : st_solver_agree_for_good(solver, status));
    }
    return STENCIL_OK;
}

stencil_status stencil_solver_advance(stencil_solver *solver, int64_t steps)
{
    ST_ENTER();
    ST_TRY(st_solver_check_steps_in_time(solver));
    return st_solver_advance(solver, steps);
}

stencil_status st_solver_catch_up(stencil_solver *solver)
{
    ST_TRY(start(solver));
    /* A condition may have been set since, and Dirichlet walls show in the state. */
    if (solver->observed && !solver->method->takes_conditions) {
        return STENCIL_OK;
    }
    solver->observed = true;
    return close_window(solver,
                        solver->method->observe ? solver->method->observe(solver) : STENCIL_OK);
}

stencil_status stencil_solver_finish(stencil_solver *solver)
{
    ST_ENTER();
    ST_NEED(solver);
    if (!solver->started) {
        return st_agree(solver->grid->comm, st_context_finish(solver->grid->context));
    }
    ST_TRY(st_solver_catch_up(solver));
    return st_sticky_check(&solver->blow_up);
}

int64_t stencil_solver_steps(const stencil_solver *solver)
{
    return solver ? solver->steps : 0;
}

double stencil_solver_time(const stencil_solver *solver)
{
    return solver ? (double)solver->steps * solver->time_step : 0;
}
