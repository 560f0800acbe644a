#include <stencil/wave.h>

#include "solvers/difference/levels.h"
#include "solvers/difference/spectrum.h"

#include <math.h>

extern const char st_wave_cl[];

/* Until the run starts, the second level holds the velocity. */
struct wave {
    struct st_levels levels;
    double damping;
};

/* Of damping times the step. A push carries a damped medium (damping dt / 2)^2 less far than it
 * should: 1% for the first, and 25% for the second. */
static const double USUAL_DAMPING = 0.2, MOST_DAMPING = 1;

static stencil_status check_damping(const stencil_solver *solver, double damping)
{
    const double time_step = solver->stepper->time_step;
    return damping * time_step <= MOST_DAMPING
               ? STENCIL_OK
               : st_unresolved(solver->grid->context,
                               "a damping of %g per second acts within a time step of %g s, as "
                               "their product is above %g; first set a step of %g s or less",
                               damping, time_step, MOST_DAMPING, USUAL_DAMPING / damping);
}

static stencil_status check_state(const stencil_solver *solver)
{
    ST_TRY(st_levels_check_finite(solver));
    return check_damping(solver, ((const struct wave *)solver)->damping);
}

static stencil_status find_time_steps(stencil_solver *solver, struct st_time_steps *steps)
{
    const struct wave *wave = (struct wave *)solver;
    const double speed = st_levels_coefficients(&wave->levels).greatest;
    steps->limit = 2 / (speed * sqrt(st_greatest_eigenvalue(solver)));
    /* At second order the errors in space and in time partly cancel, and best near the limit. */
    steps->automatic = fmin(0.9 * steps->limit, USUAL_DAMPING / fabs(wave->damping));
    return st_check_time_scale(solver, steps->limit);
}

/* From the newer level and the one before it, writes `velocity`, or if that is NULL the latter. */
static stencil_status leap(stencil_solver *solver, enum fd_wave_task task, struct st_moment at,
                           const stencil_field *velocity, struct st_box box)
{
    const struct st_levels *levels = st_levels_of(solver);
    const double fastest = st_levels_coefficients(levels).greatest;
    const double unit_speed = levels->medium ? st_power_of_two_near(fastest) : fastest;
    const double travel = at.time_step * unit_speed;
    struct st_rule rule;
    const bool is_plain = task == FD_WAVE_STEP && !levels->medium;
    ST_TRY(st_levels_rule(levels, st_marching(solver, st_wave_cl, is_plain), "wave", &rule));
    st_push_index(rule.kernel, task);
    st_push_real(&rule, at.time_step);
    st_push_real(&rule, ((const struct wave *)solver)->damping * at.time_step / 2);
    st_push_real(&rule, levels->medium ? 1 / unit_speed : 1);
    st_push_alarm(solver, rule.kernel, at.step + at.steps);
    st_operator_push(solver, &rule, travel * travel);
    struct st_operand operands[7];
    struct st_operand *next = st_levels_list(levels, at.turn + 1, operands);
    next = st_levels_list(levels, at.turn + 1, st_levels_list(levels, at.turn, next));
    *next++ = st_operand(levels->medium, 0);
    operands[0] = velocity ? st_operand(velocity, 0) : operands[0];
    return st_rule_run(&rule, box, (int)(next - operands), operands);
}

static stencil_status start(stencil_solver *solver)
{
    ST_TRY(st_levels_start(solver));
    return leap(solver, FD_WAVE_START, st_present(solver), NULL, solver->grid->box);
}

static stencil_status take_step(stencil_solver *solver, struct st_moment at, struct st_box box)
{
    return leap(solver, FD_WAVE_STEP, at, NULL, box);
}

static stencil_status find_velocity(stencil_solver *solver, stencil_field *velocity)
{
    ST_TRY(st_levels_refresh(solver, true));
    return leap(solver, FD_WAVE_VELOCITY, st_present(solver), velocity, solver->grid->box);
}

/* The run starts again from its displacement and its velocity. */
static stencil_status shorten_step(stencil_solver *solver, double time_step)
{
    ST_TRY(find_velocity(solver, st_levels_of(solver)->fields[1]));
    solver->stepper->time_step = time_step;
    st_levels_of(solver)->is_changed = true;
    return leap(solver, FD_WAVE_START, st_present(solver), NULL, solver->grid->box);
}

static const struct st_setting settings[] = {
    {"speed", ST_AT(struct st_levels, uniform), ST_POSITIVE, .unit = " m/s"},
    {"damping", ST_AT(struct wave, damping), ST_NOT_NEGATIVE, .unit = " per second"},
    {0}};

static const struct st_resource resources[] = {
    ST_LEVELS_RESOURCES("displacement", "previous_displacement", "displacement_remainder",
                        "previous_displacement_remainder", "speed"),
    {0}};

static const struct st_levels_method wave = {
    {"wave", sizeof(struct wave), settings, .resources = resources},
    {.passes = (const struct st_pass[]){{take_step, st_levels_list_halos}, {0}},
     .results = (const struct st_result[]){{"velocity", 1, .find = find_velocity}, {0}},
     .quantities = (const struct st_quantity[]){{"displacement", .components = 1}, {0}},
     .stability_rule = "(speed dt / spacing)^2, summed over the axes, may be 1 at most, and less "
                       "with a Robin wall",
     .blow_up_advice = "a displacement is not finite; check what was written to the field, and the "
                       "boundary values",
     .find_time_steps = find_time_steps,
     .shorten_step = shorten_step,
     .check_state = check_state,
     .start = start,
     .begin_chunk = st_levels_begin_chunk,
     .sample = st_levels_sample,
     ST_LEVELS_SCHEME},
    .find_loss = st_leapfrog_loss};

stencil_status stencil_wave_create(stencil_field *displacement, const stencil_field *velocity,
                                   double speed, stencil_solver **solver)
{
    ST_ENTER();
    return st_levels_create(&wave, displacement, velocity, speed, 1, solver);
}

stencil_status stencil_wave_set_speed(stencil_solver *solver, const stencil_field *speed)
{
    ST_ENTER();
    return st_levels_set_medium(solver, &wave.method, speed, NULL);
}

stencil_status stencil_wave_set_damping(stencil_solver *solver, double damping)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &wave.method));
    ST_TRY(solver->stepper->started && isfinite(damping) ? check_damping(solver, damping)
                                                         : STENCIL_OK);
    return st_set(solver, &wave.method, "damping", damping);
}
