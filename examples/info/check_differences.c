/* The finite-difference solvers: heat, wave, relaxation, Poisson and acoustics. */
#include "checks.h"

#include <math.h>

static const struct shape plate = {2, .size = {141, 23}};
static const struct shape block = {3, .size = {141, 15, 13}};

static double half_waves(int axis)
{
    return axis == 0 ? 5 : 1;
}

static double mode(const struct place *at)
{
    double product = 1;
    for (int axis = 0; axis < 3; axis++) {
        product *= sin(PI * half_waves(axis) * at->x[axis]);
    }
    return product;
}

static double wavenumber(const struct shape *shape, int axis)
{
    return PI * half_waves(axis) / length_along(shape, axis);
}

/* Second differences multiply the mode by minus this. */
static double eigenvalue(const struct shape *shape)
{
    double sum = 0;
    for (int axis = 0; axis < shape->axes; axis++) {
        sum += 2 - 2 * cos(wavenumber(shape, axis));
    }
    return sum;
}

/* In 2-D the solver takes several steps per kernel, and in 3-D one. */
stencil_status check_heat(struct trial *trial)
{
    enum { STEPS = 50 };
    const double diffusivity = 0.125;
    stencil_field *temperature;
    TRY(trial_grid(trial, trial->variant == 2 ? plate : block));
    TRY(trial_field(trial, 1, mode, &temperature));
    TRY(stencil_heat_create(temperature, diffusivity, &trial->solver));
    TRY(stencil_solver_set_time_step(trial->solver, 1));
    const double decay = pow(1 - diffusivity * eigenvalue(&trial->shape), STEPS);
    return trial_advance(trial, STEPS, "temperature", decay, mode);
}

/* The phase by which a leapfrog step turns a mode, given the square of the true one. */
static double turn_per_step(double squared)
{
    return 2 * asin(sqrt(squared) / 2);
}

stencil_status check_wave(struct trial *trial)
{
    enum { STEPS = 100 };
    const double speed = 0.5;
    stencil_field *displacement;
    TRY(trial_grid(trial, plate));
    TRY(trial_field(trial, 1, mode, &displacement));
    TRY(stencil_wave_create(displacement, NULL, speed, &trial->solver));
    TRY(stencil_solver_set_time_step(trial->solver, 1));
    const double turn = turn_per_step(speed * speed * eigenvalue(&plate));
    return trial_advance(trial, STEPS, "displacement", cos(STEPS * turn), mode);
}

static double arch(double x)
{
    return 4 * x * (1 - x);
}

/* Second differences are exact for it, and it is made of many modes. */
static double dome(const struct place *at)
{
    return arch(at->x[0]) * arch(at->x[1]) * arch(at->x[2]);
}

static double load_of_dome(const struct place *at)
{
    double sum = 0;
    for (int axis = 0; axis < at->shape->axes; axis++) {
        sum += 8 / pow(length_along(at->shape, axis), 2) * arch(at->x[(axis + 1) % 3]) *
               arch(at->x[(axis + 2) % 3]);
    }
    return sum;
}

static stencil_status solve_for_dome(struct trial *trial)
{
    stencil_field *load;
    stencil_field *solution;
    TRY(trial_field(trial, 1, load_of_dome, &load));
    TRY(trial_field(trial, 1, NULL, &solution));
    TRY(stencil_solver_set_tolerance(trial->solver, trial->type == STENCIL_F64 ? 1e-12 : 3e-5, 0));
    TRY(stencil_solver_solve(trial->solver, load, solution));
    return trial_compare(trial, solution, 1, dome);
}

stencil_status check_relaxation(struct trial *trial)
{
    TRY(trial_grid(trial, (struct shape){2, .size = {141, 9}}));
    TRY(stencil_relaxation_create(trial->grid, trial->type,
                                  (stencil_relaxation_method)trial->variant, &trial->solver));
    return solve_for_dome(trial);
}

stencil_status check_poisson(struct trial *trial)
{
    const stencil_poisson_method method = (stencil_poisson_method)trial->variant;
    TRY(trial_grid(trial, block));
    TRY(stencil_poisson_create(trial->grid, trial->type, &trial->solver));
    TRY(stencil_poisson_set_method(trial->solver, method));
    if (method == STENCIL_POISSON_DIRECT) {
        /* More iterations would make up for a wrong transform. */
        TRY(stencil_solver_set_iteration_limit(trial->solver, 2));
    } else if (method != STENCIL_POISSON_CG) {
        TRY(stencil_poisson_set_subdomains(trial->solver, 4));
    }
    return solve_for_dome(trial);
}

static const double speed_of_sound = 1024;

static double everywhere_sound(const struct place *at)
{
    (void)at;
    return speed_of_sound;
}

static stencil_status create_acoustic(struct trial *trial, struct shape shape)
{
    stencil_field *velocity;
    TRY(trial_grid(trial, shape));
    TRY(trial_field(trial, 1, everywhere_sound, &velocity));
    return stencil_acoustic_create(velocity, &trial->solver);
}

/* A standing wave between free surfaces. Its waves are so long that differences of the eighth order
 * are all but exact, and it starts half a step after its peak. */
stencil_status check_sound_in_a_room(struct trial *trial)
{
    enum { STEPS = 130 };
    const double courant = 0.25;
    stencil_field *pressure;
    TRY(create_acoustic(trial, plate));
    for (int face = 0; face < 2 * plate.axes; face++) {
        TRY(stencil_acoustic_set_free_surface(trial->solver, (stencil_face)face));
    }
    TRY(trial_field(trial, 1, mode, &pressure));
    TRY(stencil_acoustic_set_state(trial->solver, pressure, pressure));
    TRY(stencil_solver_set_time_step(trial->solver, courant / speed_of_sound));
    const double turn =
        turn_per_step(pow(courant * hypot(wavenumber(&plate, 0), wavenumber(&plate, 1)), 2));
    return trial_advance(trial, STEPS, "pressure", cos((STEPS + 0.5) * turn) / cos(turn / 2), mode);
}

static double ricker(double periods_from_peak)
{
    const double squared = pow(PI * periods_from_peak, 2);
    return (1 - 2 * squared) * exp(-squared);
}

/* A pulse in open space, heard for long enough that an echo of the faces would be heard too. */
stencil_status check_point_source(struct trial *trial)
{
    enum { STEPS = 200, ABSORBING_CELLS = 10 };
    const double courant = 0.25;
    const double wavelength = 12;
    const double source[3] = {4.5, 5, 5.25};
    const double receiver[3] = {12.5, 5, 5.25};
    const double distance = receiver[0] - source[0];
    TRY(create_acoustic(trial, (struct shape){3, .size = {18, 11, 11}}));
    for (int face = 0; face <= STENCIL_FACE_Z_HIGH; face++) {
        TRY(stencil_solver_set_open(trial->solver, (stencil_face)face, ABSORBING_CELLS));
    }
    TRY(stencil_acoustic_add_ricker(trial->solver, source, speed_of_sound / wavelength,
                                    4 * PI * distance));
    TRY(stencil_acoustic_add_receiver(trial->solver, receiver, NULL));
    TRY(stencil_solver_set_time_step(trial->solver, courant / speed_of_sound));
    TRY(stencil_solver_advance(trial->solver, STEPS));
    double trace[STEPS];
    TRY(stencil_acoustic_read_trace(trial->solver, 0, 0, STEPS, trace));
    for (int step = 0; step < STEPS; step++) {
        trial_note(trial, trace[step], ricker((step * courant - distance) / wavelength - 1.5), 1);
    }
    return STENCIL_OK;
}
