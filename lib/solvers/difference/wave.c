#include <stencil/wave.h>

#include "base/checked.h"
#include "base/hash.h"
#include "solvers/difference/levels.h"
#include "solvers/difference/spectrum.h"

#include <math.h>
#include <string.h>

extern const char st_wave_cl[];

/* Until the run starts, the second level holds the velocity. */
struct wave {
    struct st_levels levels;
    double speed, damping;
    stencil_field *speeds; /* in place of `speed` */
    double greatest_speed;
};

static struct wave *wave_of(stencil_solver *solver)
{
    return (struct wave *)solver;
}

static void release(stencil_solver *solver)
{
    st_levels_release(&wave_of(solver)->levels);
    stencil_field_destroy(wave_of(solver)->speeds);
}

static uint64_t hash_settings(const stencil_solver *solver)
{
    const struct wave *wave = (const struct wave *)solver;
    return st_hash_numbers(ST_HASH_START, 2, (const double[]){wave->speed, wave->damping});
}

static stencil_status find_time_steps(stencil_solver *solver, struct st_time_steps *steps)
{
    const struct wave *wave = wave_of(solver);
    const double speed = wave->speeds ? wave->greatest_speed : wave->speed;
    const double limit = 2 / (speed * sqrt(st_greatest_eigenvalue(solver)));
    /* At second order the errors in space and in time partly cancel, and best near the limit. */
    *steps = (struct st_time_steps){0.9 * limit, limit};
    return st_check_time_scale(solver, limit);
}

/* Writes `to` from level `pass % 2` and the one before it. */
static stencil_status run(const struct wave *wave, enum fd_wave_task task, int64_t pass,
                          const stencil_field *to, struct st_box box)
{
    const stencil_solver *solver = &wave->levels.solver;
    struct st_rule rule;
    ST_TRY(st_operator_rule(solver, st_wave_cl, "wave", &rule));
    st_push_index(rule.kernel, task);
    st_push_real(&rule, solver->time_step);
    st_push_real(&rule, wave->damping * solver->time_step / 2);
    const double unit_speed =
        wave->speeds ? st_power_of_two_near(wave->greatest_speed) : wave->speed;
    st_push_real(&rule, wave->speeds ? 1 / unit_speed : 1);
    st_push_alarm(solver, rule.kernel, solver->steps + pass + (task == FD_WAVE_STEP));
    const double travel = solver->time_step * unit_speed;
    st_operator_push(solver, &rule, travel * travel);
    const struct st_operand operands[] = {
        st_operand(to, 0), st_operand(wave->levels.fields[pass % 2], 0),
        st_operand(wave->levels.fields[(pass + 1) % 2], 0), st_operand(wave->speeds, 0)};
    return st_rule_run(&rule, box, ST_COUNT_OF(operands), operands);
}

static stencil_status start(stencil_solver *solver)
{
    struct wave *wave = wave_of(solver);
    ST_TRY(st_levels_refresh(&wave->levels));
    return run(wave, FD_WAVE_START, 0, wave->levels.fields[1], solver->grid->box);
}

static stencil_status launch_step(void *solver, int64_t pass, struct st_box box)
{
    const struct wave *wave = solver;
    return run(wave, FD_WAVE_STEP, pass, wave->levels.fields[(pass + 1) % 2], box);
}

static stencil_status take_steps(stencil_solver *solver, int64_t count)
{
    struct wave *wave = wave_of(solver);
    const struct st_sweep sweep = {.bytes_per_cell =
                                       (wave->speeds ? 3 : 2) * st_type_bytes(solver->precision),
                                   .launch = launch_step};
    return st_levels_run(&wave->levels, sweep, false, count);
}

static stencil_status result(stencil_solver *solver, const char *name, stencil_field **field)
{
    struct wave *wave = wave_of(solver);
    if (strcmp(name, "velocity") != 0) {
        return STENCIL_OK;
    }
    ST_TRY(st_solver_catch_up(solver));
    struct st_shape shape = wave->levels.fields[0]->shape;
    shape.halo = 0;
    ST_TRY(st_field_create(solver->grid, shape, field));
    ST_TRY(st_levels_refresh(&wave->levels));
    return run(wave, FD_WAVE_VELOCITY, 0, *field, solver->grid->box);
}

static const struct st_method method = {
    .name = "wave",
    .results = "velocity",
    .stability_rule = "(speed dt / spacing)^2, summed over the axes, may be 1 at most, and less "
                      "with a Robin wall",
    .blow_up_advice = "a displacement is not finite; check what was written to the field, and the "
                      "boundary values",
    .takes_conditions = true,
    .release = release,
    .hash_settings = hash_settings,
    .find_time_steps = find_time_steps,
    .check_state = st_levels_check_finite,
    .start = start,
    .take_steps = take_steps,
    .observe = st_levels_hold_walls,
    .result = result,
};

static stencil_status check_creation(double speed, stencil_solver **solver)
{
    ST_NEED(solver);
    ST_REQUIRE(isfinite(speed) && speed > 0, "the speed is %g m/s; it must be positive and finite",
               speed);
    return STENCIL_OK;
}

/* Collective. It comes first, since creating the solver may move the displacement. */
static stencil_status check_velocity(const stencil_field *displacement,
                                     const stencil_field *velocity)
{
    ST_TRY(st_agree_on_fit(displacement->grid, velocity, "velocity", 1));
    struct st_interval range = {0};
    ST_TRY(velocity ? st_field_check_finite(velocity, "velocity", &range) : STENCIL_OK);
    const double extreme = range.greatest > -range.least ? range.greatest : range.least;
    return st_fits(displacement->shape.type, extreme)
               ? STENCIL_OK
               : st_field_refuse_value(velocity, "velocity", extreme,
                                       "it must be finite in the displacement's precision");
}

/* Collective. */
static stencil_status set_up(struct wave *wave, const stencil_field *velocity, double speed)
{
    stencil_solver *solver = &wave->levels.solver;
    stencil_field *previous = wave->levels.fields[1];
    wave->speed = speed;
    st_solver_add_state(solver, "previous_displacement", st_field_retain(previous));
    return st_agree(solver->grid->comm,
                    velocity ? st_field_copy(previous, velocity, st_all_components(velocity))
                             : STENCIL_OK);
}

stencil_status stencil_wave_create(stencil_field *displacement, const stencil_field *velocity,
                                   double speed, stencil_solver **solver)
{
    ST_ENTER();
    if (solver) {
        *solver = NULL;
    }
    ST_NEED(displacement);
    ST_TRY(check_velocity(displacement, velocity));
    stencil_solver *made = NULL;
    stencil_status status =
        st_levels_create(&method, sizeof(struct wave), displacement, "displacement", 1,
                         check_creation(speed, solver), &made);
    if (status == STENCIL_OK) {
        status = set_up(wave_of(made), velocity, speed);
    }
    return st_deliver_solver(status, made, solver);
}

stencil_status stencil_wave_set_speed(stencil_solver *solver, const stencil_field *speed)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    stencil_field *copy = NULL;
    double greatest = 0;
    const stencil_status status = st_admit_coefficient(solver, speed, "speed", &copy, &greatest);
    ST_TRY(st_replace_field(status, &wave_of(solver)->speeds, copy));
    wave_of(solver)->greatest_speed = greatest;
    solver->time_steps_known = false;
    return STENCIL_OK;
}

stencil_status stencil_wave_set_damping(stencil_solver *solver, double damping)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    ST_REQUIRE(isfinite(damping) && damping >= 0,
               "the damping is %g per second; it must be finite and not negative", damping);
    wave_of(solver)->damping = damping;
    return STENCIL_OK;
}
