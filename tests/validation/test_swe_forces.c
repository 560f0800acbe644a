/* Shallow water under friction, rotation and wind, against exact solutions. */
#include "figure.h"

#include "solvers/shallow_water/harness.h"

#include <math.h>
#include <stdlib.h>

#define DEPTH 2.0
#define SLOPE 1e-4
#define ROUGHNESS 0.03

static double manning_speed(void)
{
    return pow(DEPTH, 2.0 / 3) * sqrt(SLOPE) / ROUGHNESS;
}

/* Gravity's pull down a slope that falls along (0.6, 0.8), as a force. */
static struct swe_cell tilted_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)problem, (void)x, (void)y;
    const double pull = GRAVITY * DEPTH * SLOPE;
    return (struct swe_cell){DEPTH, .force = {0.6 * pull, 0.8 * pull}};
}

/* The distance of the first cell's velocity from (u, v). */
static double velocity_error(const struct run *run, double u, double v)
{
    double *velocity = read_field(run, "velocity");
    const double error = hypot(velocity[0] - u, velocity[run->cells] - v);
    free(velocity);
    return error;
}

/* From rest, the speed is U tanh(g S t / U), with U from Manning's formula. */
static void manning_spin_up(void **state)
{
    (void)state;
    const struct swe_problem problem = {.size = {3, 2},
                                        .spacing = 20,
                                        .periodic = {true, true},
                                        .cell = tilted_cell,
                                        .time_step = 2.5,
                                        .manning = ROUGHNESS,
                                        .has_force = true};
    const double top = manning_speed();
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    double worst = 0;
    for (int leg = 0; leg < 80; leg++) {
        take_steps(&run, 50);
        const double speed = top * tanh(GRAVITY * SLOPE * stencil_solver_time(run.solver) / top);
        worst = fmax(worst, velocity_error(&run, 0.6 * speed, 0.8 * speed));
    }
    /* The trapezoidal rule errs by the square of the step over the time scale, 2e-5. */
    accept_figure(worst / top, 2e-5, "Manning, spin-up from rest, worst relative error");
    accept_figure(velocity_error(&run, 0.6 * top, 0.8 * top) / top, 1e-12,
                  "Manning, terminal speed, relative error");
    end_run(&run);
}

/* A bed that falls to DEPTH below still water at the outlet, under a pond at rest. */
static struct swe_cell river_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)y;
    const double to_outlet = ((double)(problem->size[0] - x) - 0.5) * problem->spacing;
    return (struct swe_cell){.depth = DEPTH - SLOPE * to_outlet};
}

/* Fed Manning's discharge, a sloping river settles with its surface parallel to its bed. */
static void manning_uniform_flow(void **state)
{
    (void)state;
    struct swe_problem problem = {.size = {100, 1},
                                  .spacing = 50,
                                  .periodic = {false, true},
                                  .cell = river_cell,
                                  .time_step = 6,
                                  .bgk_tau = 0.6,
                                  .manning = ROUGHNESS};
    problem.edges[STENCIL_FACE_X_LOW] =
        (struct swe_edge){SWE_INFLOW, .value = DEPTH * manning_speed()};
    problem.edges[STENCIL_FACE_X_HIGH] = (struct swe_edge){SWE_LEVEL, .value = 0};
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    take_steps(&run, 8000);
    double *surface = read_field(&run, "surface");
    double *velocity = read_field(&run, "velocity");
    for (int64_t x = 0; x < run.cells; x++) {
        surface[x] = (river_cell(&problem, x, 0).depth + surface[x]) / DEPTH - 1;
        velocity[x] = velocity[x] / manning_speed() - 1;
    }
    /* An outlet misplaced by half a cell would show as 1.25e-3. */
    const double limit = 1e-4;
    accept_figure(largest(surface, run.cells), limit, "Manning, river, relative error of depth");
    accept_figure(largest(velocity, run.cells), limit, "Manning, river, relative error of speed");
    free(surface);
    free(velocity);
    end_run(&run);
}

#define DRIFT 0.1

static struct swe_cell drifting_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)problem, (void)x, (void)y;
    return (struct swe_cell){DEPTH, .velocity = {DRIFT, 0}};
}

/* A uniform current turns at the rate f, clockwise where f is positive, and keeps its speed. */
static void check_inertial_oscillation(struct swe_problem problem, double f, const char *where)
{
    enum { LEGS = 50, STEPS_PER_LEG = 63 };
    problem.size[0] = 3;
    problem.size[1] = 1;
    /* Latitude cannot be periodic, but these edges also leave a uniform flow alone. */
    problem.periodic[0] = true;
    problem.edges[STENCIL_FACE_Y_LOW].kind = SWE_ZERO_GRADIENT;
    problem.edges[STENCIL_FACE_Y_HIGH].kind = SWE_ZERO_GRADIENT;
    problem.spacing = 2000;
    problem.time_step = 100;
    problem.cell = drifting_cell;
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    double worst = 0;
    double angle = 0;
    for (int leg = 0; leg < LEGS; leg++) {
        take_steps(&run, STEPS_PER_LEG);
        angle = f * stencil_solver_time(run.solver);
        worst = fmax(worst, velocity_error(&run, DRIFT * cos(angle), -DRIFT * sin(angle)));
    }
    /* The trapezoidal rule lags by (f dt)^2 / 12 of the angle. */
    const double lag = fabs(angle) * pow(f * problem.time_step, 2) / 12;
    accept_figure(worst / DRIFT, 1.01 * lag, "inertial oscillation %s, %.1f turns, relative error",
                  where, fabs(angle) / (2 * PI));
    accept_figure(velocity_error(&run, 0, 0) / DRIFT - 1, 1e-11, "  relative change of speed");
    end_run(&run);
}

static void inertial_oscillation(void **state)
{
    (void)state;
    check_inertial_oscillation((struct swe_problem){.coriolis = 1e-4}, 1e-4, "on a plane");

    const double latitude = -PI / 4;
    const struct swe_problem sphere = {
        .origin = {0, 6371e3 * asinh(tan(latitude))}, .radius = 6371e3, .rotation = 7.2921e-5};
    check_inertial_oscillation(sphere, 2 * sphere.rotation * sin(latitude), "at 45 S");
}

#define STRESS 1e-3

static struct swe_cell windy_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)problem, (void)x, (void)y;
    return (struct swe_cell){DEPTH, .force = {0, STRESS}};
}

/* At rest g h h' balances the stress, so h^2 grows linearly downwind from `upwind`^2. */
static double wind_depth(double upwind, double fetch)
{
    return sqrt(upwind * upwind + 2 * STRESS * fetch / GRAVITY);
}

/* The depth at the upwind shore that keeps the lake's volume. */
static double upwind_depth(double length)
{
    double upwind = DEPTH;
    for (int i = 0; i < 60; i++) {
        const double volume =
            GRAVITY / (3 * STRESS) * (pow(wind_depth(upwind, length), 3) - pow(upwind, 3));
        upwind -= volume / length - DEPTH;
    }
    return upwind;
}

static void wind_set_up(void **state)
{
    (void)state;
    const struct swe_problem problem = {.size = {1, 30},
                                        .spacing = 300,
                                        .periodic = {true, false},
                                        .cell = windy_cell,
                                        .time_step = 30,
                                        .bgk_tau = 1,
                                        .has_force = true};
    const double length = (double)problem.size[1] * problem.spacing;
    const double upwind = upwind_depth(length);
    const double set_up = wind_depth(upwind, length) - upwind;
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    take_steps(&run, 8000);
    double *surface = read_field(&run, "surface");
    for (int64_t y = 0; y < run.cells; y++) {
        surface[y] -= wind_depth(upwind, ((double)y + 0.5) * problem.spacing) - DEPTH;
    }
    accept_figure(largest(surface, run.cells) / set_up, 1e-4,
                  "wind set-up of %.3f m, relative error", set_up);
    free(surface);
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manning_spin_up),
        cmocka_unit_test(manning_uniform_flow),
        cmocka_unit_test(inertial_oscillation),
        cmocka_unit_test(wind_set_up),
    };
    return run_tap(tests, open_harness, close_harness);
}
