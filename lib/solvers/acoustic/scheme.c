/* The finite differences: their weights, their stability and their accuracy. */
#include "solvers/acoustic/acoustic.h"
#include "solvers/time_step.h"

#include <math.h>

/* A Ricker wavelet has little energy above this multiple of its peak frequency. */
static const double highest_over_peak = 2.5;
/* Leapfrog then makes the highest frequency travel 0.1 % too fast. */
static const double steps_per_peak_period = 100;
static const double largest_share_of_limit = 0.9;
/* Without a source to go by, waves are taken to be resolved this well. */
static const double assumed_points_per_wavelength = 5;
static const double tolerated_speed_error = 0.01;
/* A sampled wavelet below this share of the strongest has no say in the frequency. A trace that the
 * wave had hardly reached holds only its steep onset, or noise. */
static const double faint_share = 0.1;

static double in_precision(const struct acoustic *acoustic, double value)
{
    return acoustic->solver.precision == STENCIL_F64 ? value : (float)value;
}

struct acoustic_numbers st_acoustic_numbers(const struct acoustic *acoustic, double time_step)
{
    struct acoustic_numbers numbers = {0};
    const int radius = acoustic->radius;
    double factor = -1; /* (-1)^(m + 1) R!^2 / ((R - m)! (R + m)!) */
    double sum = 0;
    for (int m = 1; m <= radius; m++) {
        factor *= -(double)(radius - m + 1) / (radius + m);
        numbers.first[m] = factor / m;
        numbers.second[m] = in_precision(acoustic, 2 * factor / (m * m));
        sum += 2 * numbers.second[m];
    }
    /* If rounding left the weights with a positive sum, a uniform pressure would grow. */
    const double rounded = in_precision(acoustic, sum);
    numbers.second[0] = rounded < sum ? -nextafterf((float)rounded, INFINITY) : -rounded;

    const stencil_grid *grid = acoustic->solver.grid;
    for (int axis = 0; axis < grid->axes; axis++) {
        numbers.scale[axis] = pow(time_step / grid->spacing[axis], 2);
    }
    return numbers;
}

/* What the second derivative makes of k^2, for a wave of `k` radians per cell. */
static double squared_wavenumber(const struct acoustic *acoustic, double k)
{
    const struct acoustic_numbers numbers = st_acoustic_numbers(acoustic, 0);
    double sum = -numbers.second[0];
    for (int m = 1; m <= acoustic->radius; m++) {
        sum -= 2 * numbers.second[m] * cos(m * k);
    }
    return sum;
}

/* The peak frequency at which the shortest wavelength is one cell. */
static double one_point_frequency(const struct acoustic *acoustic)
{
    return acoustic->speeds.least / highest_over_peak /
           st_grid_spacings(acoustic->solver.grid).greatest;
}

static double largest_sample(const struct acoustic *acoustic)
{
    double largest = 0;
    for (int64_t i = 0; i < acoustic->source_count; i++) {
        const struct acoustic_wavelet *wavelet = &acoustic->sources[i].wavelet;
        largest = fmax(largest, wavelet->samples ? wavelet->amplitude : 0);
    }
    return largest;
}

/* A wavelet with a sample per step has a frequency only once there is a `time_step`. */
double st_acoustic_frequency(const struct acoustic *acoustic, double time_step)
{
    if (acoustic->frequency > 0) {
        return acoustic->frequency;
    }
    const double faint = faint_share * largest_sample(acoustic);
    double highest = 0;
    for (int64_t i = 0; i < acoustic->source_count; i++) {
        const struct acoustic_wavelet *wavelet = &acoustic->sources[i].wavelet;
        if (wavelet->samples && wavelet->amplitude < faint) {
            continue;
        }
        if (!wavelet->samples || wavelet->interval > 0) {
            highest = fmax(highest, wavelet->frequency);
        } else if (time_step > 0) {
            highest = fmax(highest, wavelet->frequency / time_step);
        }
    }
    return highest > 0 ? highest : one_point_frequency(acoustic) / assumed_points_per_wavelength;
}

/* Collective. */
static stencil_status bound_eigenvalues(struct acoustic *acoustic)
{
    stencil_field *bound = NULL;
    ST_TRY(st_field_create(acoustic->domain.grid, acoustic_shape(acoustic, 0), &bound));
    struct st_interval range = {0};
    stencil_status status =
        st_agree(acoustic->solver.grid->comm, st_acoustic_bound_eigenvalues(acoustic, bound));
    if (status == STENCIL_OK) {
        status = st_field_range(bound, &range);
    }
    stencil_field_destroy(bound);
    ST_TRY(status);
    acoustic->eigenvalue = range.greatest;
    acoustic->eigenvalue_radius = acoustic->radius;
    return STENCIL_OK;
}

/* Collective. The largest eigenvalue of the operator, times `unit_step` squared. */
static stencil_status find_eigenvalue(struct acoustic *acoustic, double unit_step, double *value)
{
    acoustic->numbers = st_acoustic_numbers(acoustic, unit_step);
    if (!acoustic->density.field) {
        const double *scale = acoustic->numbers.scale;
        *value = pow(acoustic->speeds.greatest, 2) * squared_wavenumber(acoustic, ST_PI) *
                 (scale[0] + scale[1] + scale[2]);
        return STENCIL_OK;
    }
    ST_TRY(st_acoustic_lay_out(acoustic));
    if (acoustic->eigenvalue_radius != acoustic->radius) {
        ST_TRY(bound_eigenvalues(acoustic));
    }
    *value = acoustic->eigenvalue;
    return STENCIL_OK;
}

stencil_status st_acoustic_find_time_steps(stencil_solver *solver, struct st_time_steps *steps)
{
    struct acoustic *acoustic = acoustic_of(solver);
    const double unit_step = st_grid_spacings(solver->grid).least / acoustic->speeds.greatest;
    double eigenvalue = 0;
    ST_TRY(find_eigenvalue(acoustic, unit_step, &eigenvalue));
    ST_REQUIRE(isnormal(eigenvalue), "the time step overflows or vanishes; check the units of the "
                                     "velocity and of the spacing");
    steps->limit = 2 * unit_step / sqrt(eigenvalue);
    steps->automatic = fmin(largest_share_of_limit * steps->limit,
                            1 / st_acoustic_frequency(acoustic, 0) / steps_per_peak_period);
    return STENCIL_OK;
}

static double points_resolved(const struct acoustic *acoustic, double time_step)
{
    return one_point_frequency(acoustic) / st_acoustic_frequency(acoustic, time_step);
}

/* To a tenth of a point. */
static double points_needed(const struct acoustic *acoustic)
{
    for (int tenths = 20;; tenths++) {
        const double k = 20 * ST_PI / tenths;
        if (sqrt(squared_wavenumber(acoustic, k)) / k >= 1 - tolerated_speed_error) {
            return tenths / 10.0;
        }
    }
}

void st_acoustic_warn_if_coarse(const struct acoustic *acoustic)
{
    const double frequency = st_acoustic_frequency(acoustic, acoustic->solver.time_step);
    const double points = points_resolved(acoustic, acoustic->solver.time_step);
    const double needed = points_needed(acoustic);
    if (points < needed && acoustic->source_count > 0) {
        const double share = 0.995 * points / needed; /* so that the advice holds once rounded */
        st_log(acoustic->solver.grid->context, STENCIL_LOG_WARNING,
               "%.3g Hz at %g m/s leaves %.3g points per wavelength, and order %d needs %.1f, so "
               "waves will trail ripples; use at most %.3g Hz, or a spacing of at most %.3g m",
               frequency, acoustic->speeds.least, points, 2 * acoustic->radius, needed,
               frequency * share, st_grid_spacings(acoustic->solver.grid).greatest * share);
    }
}

stencil_status stencil_acoustic_get_resolution(stencil_solver *solver,
                                               double *points_per_wavelength, double *courant)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &st_acoustic_method));
    double time_step = 0;
    ST_TRY(st_solver_find_time_step(solver, &time_step));
    const struct acoustic *acoustic = acoustic_of(solver);
    if (points_per_wavelength) {
        *points_per_wavelength = points_resolved(acoustic, time_step);
    }
    if (courant) {
        *courant = acoustic->speeds.greatest * time_step / st_grid_spacings(solver->grid).least;
    }
    return STENCIL_OK;
}
