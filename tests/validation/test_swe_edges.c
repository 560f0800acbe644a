/* How much of a shallow-water wave comes back from each kind of open edge. */
#include "figure.h"

#include "solvers/shallow_water/harness.h"

#include <math.h>
#include <stdlib.h>

#define DEPTH 4000.0
#define HEIGHT 0.01

static struct swe_cell eastbound_pulse(const struct swe_problem *problem, int64_t x, int64_t y)
{
    (void)y;
    const double distance = (double)(problem->size[0] - 100 - x) / 10;
    const double surface = HEIGHT * exp(-distance * distance / 2);
    return (struct swe_cell){DEPTH, surface, .velocity = {surface * sqrt(GRAVITY / DEPTH)}};
}

/* The signed extreme that is left, over the pulse's height, when an echo would be 100 cells in. */
static double echo(enum swe_edge_kind kind, double courant_squared)
{
    struct swe_problem problem = {.size = {400, 1},
                                  .spacing = 1,
                                  .periodic = {false, true},
                                  .cell = eastbound_pulse,
                                  .time_step = sqrt(courant_squared / (GRAVITY * DEPTH))};
    problem.edges[STENCIL_FACE_X_HIGH].kind = kind;
    struct run run = start_run(&problem, usual_storage(STENCIL_F64));
    take_steps(&run, lround(200 / sqrt(courant_squared)));
    double *surface = read_field(&run, "surface");
    double extreme = 0;
    for (int64_t x = 0; x < run.cells; x++) {
        extreme = fabs(surface[x]) > fabs(extreme) ? surface[x] : extreme;
    }
    free(surface);
    end_run(&run);
    return extreme / HEIGHT;
}

static const double courants_squared[] = {0.5, 0.1};

static void the_open_edge_passes_a_normal_pulse(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(courants_squared); i++) {
        accept_figure(echo(SWE_OPEN, courants_squared[i]), 2e-3,
                      "open edge, normal pulse, C^2 %g, reflection", courants_squared[i]);
    }
}

static void the_zero_gradient_edge_reflects_as_predicted(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(courants_squared); i++) {
        /* A wall returns everything, so it shows what the journey alone takes. */
        const double reflection =
            echo(SWE_ZERO_GRADIENT, courants_squared[i]) / echo(SWE_WALL, courants_squared[i]);
        const double courant = sqrt(courants_squared[i]);
        accept_figure(reflection / (-(1 - courant) / (1 + courant)) - 1, 0.05,
                      "zero-gradient edge, C^2 %g, reflection %.3f, error against -(1-C)/(1+C)",
                      courants_squared[i], reflection);
    }
}

static struct swe_cell central_hump(const struct swe_problem *problem, int64_t x, int64_t y)
{
    const double centre = (double)(problem->size[0] - 1) / 2;
    const double distance = hypot((double)x - centre, (double)y - centre) / 5;
    return (struct swe_cell){DEPTH, .surface = HEIGHT * exp(-distance * distance / 2)};
}

enum { SIDE = 81 };

/* A square of SIDE cells with `margin` more all round, of which the outer `sponge` absorb. */
static struct run start_square(int64_t margin, int64_t sponge)
{
    struct swe_problem problem = {
        .size = {SIDE + 2 * margin, SIDE + 2 * margin}, .spacing = 1, .cell = central_hump};
    for (int face = 0; face < 4; face++) {
        problem.edges[face] = (struct swe_edge){SWE_OPEN, .sponge = sponge};
    }
    return start_run(&problem, usual_storage(STENCIL_F64));
}

/* The worst difference from an unbounded sea, anywhere in the square and at any step until echoes
 * have met in its centre, over the height with which the wave reaches the square's edge. */
static double radial_error(int64_t sponge)
{
    enum { FAR = 80, STEPS = 240 };
    struct run bounded = start_square(sponge, sponge);
    struct run unbounded = start_square(FAR, 0);
    double error = 0;
    double edge_height = 0;
    for (int step = 0; step < STEPS; step++) {
        take_steps(&bounded, 1);
        take_steps(&unbounded, 1);
        double *actual = read_field(&bounded, "surface");
        double *wanted = read_field(&unbounded, "surface");
        for (int64_t y = 0; y < SIDE; y++) {
            const double *actual_row = actual + (y + sponge) * (SIDE + 2 * sponge) + sponge;
            const double *wanted_row = wanted + (y + FAR) * (SIDE + 2 * FAR) + FAR;
            edge_height = fmax(edge_height, fabs(wanted_row[0]));
            for (int x = 0; x < SIDE; x++) {
                error = fmax(error, fabs(actual_row[x] - wanted_row[x]));
            }
        }
        free(actual);
        free(wanted);
    }
    end_run(&bounded);
    end_run(&unbounded);
    return error / edge_height;
}

static void the_open_edge_passes_a_radial_pulse(void **state)
{
    (void)state;
    accept_figure(radial_error(0), 0.3, "open edge, radial pulse, error over edge height");
    accept_figure(radial_error(20), 0.15, "  with a sponge of 20 cells");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_open_edge_passes_a_normal_pulse),
        cmocka_unit_test(the_zero_gradient_edge_reflects_as_predicted),
        cmocka_unit_test(the_open_edge_passes_a_radial_pulse),
    };
    return run_tap(tests, open_harness, close_harness);
}
