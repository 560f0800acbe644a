/* Shallow water over a rough bed: still water stays still, and a closed basin keeps its volume. */
#include "figure.h"

#include "solvers/shallow_water/harness.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 61, HEIGHT = 47, STEPS = 5000 };

static const struct {
    stencil_type type;
    const char *name;
    double speed_limit; /* m/s */
    double drift_limit;
} precisions[] = {{STENCIL_F64, "f64", 1e-12, 1e-13}, {STENCIL_F32, "f32", 5e-5, 2e-6}};

/* From 10 m to 4000 m, drawn anew for every cell. */
static struct swe_cell still_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    const double depth = rough_cell(problem, x, y).depth;
    return (struct swe_cell){.depth = depth > 0 ? 10 + 3990 * (depth - 20) / 80 : 0};
}

static struct swe_cell raised_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    return (struct swe_cell){still_cell(problem, x, y).depth, .surface = 0.5};
}

static struct swe_cell hump_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    const double distance = hypot((double)x - 35, (double)y - 20) / 6;
    return (struct swe_cell){still_cell(problem, x, y).depth,
                             .surface = exp(-distance * distance / 2)};
}

static struct swe_problem ocean(struct swe_cell (*cell)(const struct swe_problem *, int64_t,
                                                        int64_t))
{
    return (struct swe_problem){.size = {WIDTH, HEIGHT}, .spacing = 20e3, .cell = cell};
}

static void water_at_rest_stays_exactly_at_rest(void **state)
{
    (void)state;
    struct swe_problem problem = ocean(still_cell);
    problem.edges[STENCIL_FACE_X_LOW].kind = SWE_OPEN;
    problem.edges[STENCIL_FACE_Y_HIGH].kind = SWE_OPEN;
    for (int p = 0; p < COUNT(precisions); p++) {
        struct run run = start_run(&problem, usual_storage(precisions[p].type));
        take_steps(&run, STEPS);
        double *populations = read_field(&run, "populations");
        accept_figure(largest(populations, 9 * run.cells), 0, "rest, %s, largest population in m",
                      precisions[p].name);
        free(populations);
        end_run(&run);
    }
}

static void a_raised_lake_stays_still(void **state)
{
    (void)state;
    const struct swe_problem problem = ocean(raised_cell);
    for (int p = 0; p < COUNT(precisions); p++) {
        struct run run = start_run(&problem, usual_storage(precisions[p].type));
        take_steps(&run, STEPS);
        double *velocity = read_field(&run, "velocity");
        for (int64_t cell = 0; cell < run.cells; cell++) {
            velocity[cell] = hypot(velocity[cell], velocity[run.cells + cell]);
        }
        accept_figure(largest(velocity, run.cells), precisions[p].speed_limit,
                      "lake raised by 0.5 m, %s, top speed in m/s", precisions[p].name);
        free(velocity);
        end_run(&run);
    }
}

static double volume(const struct run *run, double radius)
{
    double *surface = read_field(run, "surface");
    long double sum = 0;
    for (int64_t cell = 0; cell < run->cells; cell++) {
        const double scale = cosh(stencil_grid_coordinate(run->grid, 1, cell / WIDTH) / radius);
        sum += surface[cell] / (scale * scale);
    }
    free(surface);
    return (double)sum;
}

static void a_closed_basin_keeps_its_volume(void **state)
{
    (void)state;
    struct swe_problem problem = ocean(hump_cell);
    problem.radius = 6371e3;
    problem.origin[1] = 5000e3;
    for (int p = 0; p < COUNT(precisions); p++) {
        struct run run = start_run(&problem, usual_storage(precisions[p].type));
        const double before = volume(&run, problem.radius);
        take_steps(&run, STEPS);
        accept_figure(volume(&run, problem.radius) / before - 1, precisions[p].drift_limit,
                      "closed basin, %s, relative drift of the volume", precisions[p].name);
        end_run(&run);
    }
}

static double energy(const struct run *run, const struct swe_problem *problem)
{
    double *surface = read_field(run, "surface");
    double *velocity = read_field(run, "velocity");
    double sum = 0;
    for (int64_t cell = 0; cell < run->cells; cell++) {
        const double depth = still_cell(problem, cell % WIDTH, cell / WIDTH).depth + surface[cell];
        const double speed = hypot(velocity[cell], velocity[run->cells + cell]);
        sum += GRAVITY * surface[cell] * surface[cell] + depth * speed * speed;
    }
    free(surface);
    free(velocity);
    return sum;
}

/* The default collision is barely viscous, and an instability could take very long to show. */
static void a_closed_basin_never_gains_energy(void **state)
{
    (void)state;
    const struct swe_problem problem = ocean(hump_cell);
    for (int p = 0; p < COUNT(precisions); p++) {
        struct run run = start_run(&problem, usual_storage(precisions[p].type));
        const double before = energy(&run, &problem);
        double most = 0;
        for (int leg = 0; leg < 100; leg++) {
            take_steps(&run, 1000);
            most = fmax(most, energy(&run, &problem));
        }
        accept_figure(most / before, 1, "100000 steps, %s, most energy over the initial",
                      precisions[p].name);
        end_run(&run);
    }
}

/* Any argument selects the long run. */
int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(a_closed_basin_never_gains_energy)};
        return run_tap(tests, open_harness, close_harness);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_at_rest_stays_exactly_at_rest),
        cmocka_unit_test(a_raised_lake_stays_still),
        cmocka_unit_test(a_closed_basin_keeps_its_volume),
    };
    return run_tap(tests, open_harness, close_harness);
}
