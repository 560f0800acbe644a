/* The lattice Boltzmann solvers: shallow water and flow. */
#include "checks.h"

#include <math.h>

static double level(const struct place *at)
{
    (void)at;
    return 1;
}

static double rough_bed(const struct place *at)
{
    return 20 + 8 * sin(40 * at->x[0]) * cos(9 * at->x[1]);
}

static stencil_status create_basin(struct trial *trial, bool periodic, formula *depths,
                                   formula *heights)
{
    stencil_field *depth;
    stencil_field *surface;
    TRY(trial_grid(trial,
                   (struct shape){2, {141, 71}, STENCIL_CENTRING_CELL, {periodic, periodic}}));
    TRY(trial_field(trial, 1, depths, &depth));
    TRY(trial_field(trial, 1, heights, &surface));
    TRY(stencil_swe_create(depth, &trial->solver));
    return stencil_swe_set_state(trial->solver, surface, NULL);
}

/* The pressure of a raised, level surface must balance the slope of the bed. */
stencil_status check_still_lake(struct trial *trial)
{
    TRY(create_basin(trial, false, rough_bed, level));
    return trial_advance(trial, 51, "surface", 1, level);
}

static const double ocean_depth = 4096;

static double ocean(const struct place *at)
{
    (void)at;
    return ocean_depth;
}

static double slosh(const struct place *at)
{
    return cos(2 * PI * at->x[0]) * cos(2 * PI * at->x[1]);
}

/* A low standing wave, for about 3/8 of a period. Walls would drag on it. */
stencil_status check_standing_wave(struct trial *trial)
{
    const double gravity = 9.81;
    double time_step;
    TRY(create_basin(trial, true, ocean, slosh));
    TRY(stencil_solver_get_time_step(trial->solver, &time_step));
    const double wavenumber =
        2 * PI * hypot(1 / length_along(&trial->shape, 0), 1 / length_along(&trial->shape, 1));
    const double turn = sqrt(gravity * ocean_depth) * wavenumber * time_step;
    const double steps = round(0.75 * PI / turn);
    return trial_advance(trial, (int64_t)steps, "surface", cos(steps * turn), slosh);
}

static const double tau = 0.875;
static const double viscosity = 0.125; /* (tau - 1/2)/3 */
static const double speed = 1.0 / 64;

static stencil_status create_flow(struct trial *trial, struct shape shape)
{
    TRY(trial_grid(trial, shape));
    return stencil_flow_create(trial->grid, trial->type, trial->program->layout,
                               STENCIL_ROWS_ALIGNED, tau, &trial->solver);
}

static double parabola(const struct place *at)
{
    return at->component == 0 ? 4 * at->x[1] * (1 - at->x[1]) : 0;
}

/* Poiseuille's flow, for which two-rate collision with 3/16 is exact. */
stencil_status check_channel(struct trial *trial)
{
    enum { WIDTH = 4, STEPS = 401 };
    TRY(create_flow(
        trial, (struct shape){3, {141, WIDTH, 3}, STENCIL_CENTRING_CELL, {true, false, true}}));
    TRY(stencil_flow_set_trt(trial->solver, 3.0 / 16));
    TRY(stencil_flow_set_force(trial->solver,
                               (const double[]){8 * viscosity * speed / (WIDTH * WIDTH), 0, 0}));
    return trial_advance(trial, STEPS, "velocity", speed, parabola);
}

/* Taylor and Green's vortices, in the plane of y and z. */
static double vortices(const struct place *at)
{
    const double y = 2 * PI * at->x[1];
    const double z = 2 * PI * at->x[2];
    return (const double[]){0, -cos(y) * sin(z), sin(y) * cos(z)}[at->component];
}

static double velocity_of_vortices(const struct place *at)
{
    return speed * vortices(at);
}

static double density_of_vortices(const struct place *at)
{
    return 1 - 0.75 * speed * speed * (cos(4 * PI * at->x[1]) + cos(4 * PI * at->x[2]));
}

stencil_status check_vortices(struct trial *trial)
{
    enum { SIDE = 48, STEPS = 100 };
    stencil_field *density;
    stencil_field *velocity;
    TRY(create_flow(trial,
                    (struct shape){3, {5, SIDE, SIDE}, STENCIL_CENTRING_CELL, {true, true, true}}));
    TRY(trial_field(trial, 1, density_of_vortices, &density));
    TRY(trial_field(trial, 3, velocity_of_vortices, &velocity));
    TRY(stencil_flow_set_state(trial->solver, density, velocity));
    const double decay = exp(-2 * viscosity * pow(2 * PI / SIDE, 2) * STEPS);
    return trial_advance(trial, STEPS, "velocity", speed * decay, vortices);
}
