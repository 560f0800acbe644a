/* Small shallow-water waves: their speed and decay, on a plane and on a sphere. */
#include "figure.h"

#include "solvers/shallow_water/harness.h"

#include <math.h>
#include <stdlib.h>

#define DEPTH 4000.0

static struct swe_cell standing_wave(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)y;
    return (struct swe_cell){DEPTH,
                             .surface = 1e-6 * cos(2 * PI * (double)x / (double)problem->size[0])};
}

struct mode {
    double frequency; /* radians per step */
    double decay;     /* per step */
};

/* Any four evenly spaced samples of a damped oscillation fix both of its rates (Prony's method).
 * They are taken a quarter period apart, once the lattice's own modes have died away. A `tau` of 0
 * is the default collision. */
static struct mode measure_mode(int wavelength, double courant_squared, double tau)
{
    const struct swe_problem problem = {.size = {wavelength, 1},
                                        .spacing = 1,
                                        .periodic = {true, true},
                                        .cell = standing_wave,
                                        .time_step = sqrt(courant_squared / (GRAVITY * DEPTH)),
                                        .bgk_tau = tau};
    const int64_t settled = lround(5 / (fmax(tau, 0.505) - 0.5)) + (tau > 0.505 ? 30 : 3000);
    const int64_t stride = lround(wavelength / sqrt(courant_squared) / 4);
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    double a[4];
    for (int i = 0; i < 4; i++) {
        take_steps(&run, i == 0 ? settled : stride);
        double *surface = read_field(&run, "surface");
        a[i] = surface[0];
        free(surface);
    }
    end_run(&run);
    const double determinant = a[1] * a[1] - a[0] * a[2];
    const double kept = sqrt((a[2] * a[2] - a[1] * a[3]) / determinant);
    const double cosine = (a[1] * a[2] - a[0] * a[3]) / determinant / (2 * kept);
    return (struct mode){acos(cosine) / (double)stride, -log(kept) / (double)stride};
}

static void phase_speed(void **state)
{
    (void)state;
    static const struct {
        int wavelength;
        double tau, limit;
    } waves[] = {{20, 0.501, 3e-3}, {40, 0.501, 8e-4}, {20, 0, 3e-3}, {40, 0, 8e-4}};
    for (int i = 0; i < COUNT(waves); i++) {
        const struct mode mode = measure_mode(waves[i].wavelength, 0.4, waves[i].tau);
        const double exact = 2 * PI / waves[i].wavelength * sqrt(0.4);
        accept_figure(mode.frequency / exact - 1, waves[i].limit,
                      "phase speed, %d cells, %s, relative error", waves[i].wavelength,
                      waves[i].tau > 0 ? "tau 0.501" : "two-rate");
    }
}

static void decay_rate(void **state)
{
    (void)state;
    static const struct {
        int wavelength;
        double courant_squared, tau;
    } waves[] = {{20, 0.4, 0.55}, {40, 0.4, 0.55},   {20, 0.4, 0.8},
                 {40, 0.4, 0.8},  {40, 0.0115, 0.8}, {40, 0.5, 0}};
    for (int i = 0; i < COUNT(waves); i++) {
        const double tau = fmax(waves[i].tau, 0.505);
        const double viscosity = (tau - 0.5) * (1 - waves[i].courant_squared);
        const double wavenumber = 2 * PI / waves[i].wavelength;
        const struct mode mode =
            measure_mode(waves[i].wavelength, waves[i].courant_squared, waves[i].tau);
        accept_figure(mode.decay / (viscosity * wavenumber * wavenumber / 2) - 1, 0.02,
                      "decay rate, %d cells, C^2 %g, tau %g, relative error", waves[i].wavelength,
                      waves[i].courant_squared, tau);
    }
}

/* A hump at 40 degrees north, on a Mercator grid of quarter degrees that is centred on it in x. */

#define RADIUS 6371e3
#define DEGREE (PI / 180)
#define SOURCE_LATITUDE (40 * DEGREE)
#define HUMP_WIDTH (2 * DEGREE)

static double hump(double cosine_of_distance)
{
    return 0.01 * exp((cosine_of_distance - 1) / (HUMP_WIDTH * HUMP_WIDTH));
}

static double cosine_from_source(const struct swe_problem *problem, int64_t x, int64_t y)
{
    const double longitude = (problem->origin[0] + (double)x * problem->spacing) / RADIUS;
    const double latitude =
        atan(sinh((problem->origin[1] + (double)y * problem->spacing) / RADIUS));
    return sin(latitude) * sin(SOURCE_LATITUDE) +
           cos(latitude) * cos(SOURCE_LATITUDE) * cos(longitude);
}

static struct swe_cell sphere_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    return (struct swe_cell){DEPTH, .surface = hump(cosine_from_source(problem, x, y))};
}

enum { DEGREES = 200 };

static void legendre(double x, double *p)
{
    p[0] = 1;
    p[1] = x;
    for (int l = 2; l < DEGREES; l++) {
        p[l] = ((2 * l - 1) * x * p[l - 1] - (l - 1) * p[l - 2]) / l;
    }
}

/* The linear solution is a sum of Legendre polynomials, each with frequency c sqrt(l (l + 1)) / R.
 * Fills `count` samples of it, `dt` apart, at one distance from the source. */
static void exact_trace(double cosine_of_distance, double dt, int64_t count, double *samples)
{
    enum { POINTS = 4000 };
    const double step = 10 * HUMP_WIDTH / POINTS;
    double weights[DEGREES] = {0};
    double p[DEGREES];
    for (int i = 0; i < POINTS; i++) {
        const double angle = (i + 0.5) * step;
        legendre(cos(angle), p);
        for (int l = 0; l < DEGREES; l++) {
            weights[l] += (l + 0.5) * hump(cos(angle)) * p[l] * sin(angle) * step;
        }
    }
    legendre(cosine_of_distance, p);
    for (int l = 0; l < DEGREES; l++) {
        const double frequency = sqrt(GRAVITY * DEPTH * l * (l + 1)) / RADIUS;
        for (int64_t n = 0; n < count; n++) {
            samples[n] += weights[l] * p[l] * cos(frequency * (double)n * dt);
        }
    }
}

struct crest {
    double step, height;
};

/* The top of the parabola through the highest sample and its neighbours. */
static struct crest find_crest(const double *samples, int64_t count)
{
    int64_t top = 0;
    for (int64_t n = 0; n < count; n++) {
        top = samples[n] > samples[top] ? n : top;
    }
    assert_that(top > 0 && top < count - 1);
    const double slope = (samples[top + 1] - samples[top - 1]) / 2;
    const double shift = slope / (2 * samples[top] - samples[top + 1] - samples[top - 1]);
    return (struct crest){(double)top + shift, samples[top] + slope * shift / 2};
}

static void travel_time_on_the_sphere(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int64_t x, y;
    } gauges[] = {{"north", 160, 282}, {"south", 160, 62}, {"east", 265, 155}, {"SW", 95, 85}};
    const double spacing = RADIUS * DEGREE / 4;
    const struct swe_problem problem = {.size = {321, 360},
                                        .spacing = spacing,
                                        .origin = {-160 * spacing, 20 * spacing},
                                        .cell = sphere_cell,
                                        .radius = RADIUS};
    struct run run = start_run(&problem, usual_storage(STENCIL_F32));
    for (int g = 0; g < COUNT(gauges); g++) {
        const double position[2] = {stencil_grid_coordinate(run.grid, 0, gauges[g].x),
                                    stencil_grid_coordinate(run.grid, 1, gauges[g].y)};
        assert_ok(stencil_swe_add_gauge(run.solver, position, NULL));
    }
    /* Each gauge is about 20 degrees away, and no echo from the walls reaches one in this time. */
    const int64_t count = lround(12500 / time_step(&run));
    take_steps(&run, count - 1);

    for (int g = 0; g < COUNT(gauges); g++) {
        double *samples = read_gauge(&run, g);
        double *exact = allocate(count, sizeof *exact);
        exact_trace(cosine_from_source(&problem, gauges[g].x, gauges[g].y), time_step(&run), count,
                    exact);
        const struct crest found = find_crest(samples, count);
        const struct crest expected = find_crest(exact, count);
        accept_figure(found.step / expected.step - 1, 3e-3,
                      "sphere, crest due %s after %.0f s, relative error of its time",
                      gauges[g].name, expected.step * time_step(&run));
        accept_figure(found.height / expected.height - 1, 0.02, "  and of its height");
        free(samples);
        free(exact);
    }
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phase_speed),
        cmocka_unit_test(decay_rate),
        cmocka_unit_test(travel_time_on_the_sphere),
    };
    return run_tap(tests, open_harness, close_harness);
}
