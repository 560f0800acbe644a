#include "harness.h"

#include "support/random.h"

#include <stdlib.h>

struct run start_run(const struct swe_problem *problem, struct solver_storage storage)
{
    skip_unless_offered(storage.type);
    struct run run = {.cells = problem->size[0] * problem->size[1]};
    assert_ok(swe_problem_grid(problem, context, &run.grid));
    assert_ok(swe_problem_solver(problem, run.grid, storage, &run.solver));
    return run;
}

double time_step(const struct run *run)
{
    double seconds = 0;
    assert_ok(stencil_solver_get_time_step(run->solver, &seconds));
    return seconds;
}

double *read_gauge(const struct run *run, int gauge)
{
    const int64_t count = stencil_solver_steps(run->solver) + 1;
    double *samples = allocate(count, sizeof *samples);
    assert_ok(stencil_solver_read_record(run->solver, gauge, 0, count, samples));
    return samples;
}

struct swe_cell rough_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    uint64_t seed = (uint64_t)((y * problem->size[0] + x) * 7919 + problem->size[1]);
    struct swe_cell cell = {.depth = random_uniform(&seed, 20, 100)};
    cell.surface = random_uniform(&seed, -1, 1);
    for (int axis = 0; axis < 2; axis++) {
        cell.velocity[axis] = random_uniform(&seed, -0.5, 0.5);
        cell.force[axis] = random_uniform(&seed, -0.2, 0.2);
    }
    const bool has_islands = (x / 29 + y / 5) % 3 == 0 && problem->size[0] * problem->size[1] > 4;
    const double lot = random_uniform(&seed, 0, 1);
    if (has_islands && lot < 0.25) {
        /* A depth of exactly 0 is land too, and what stands on land must have no effect. */
        return (struct swe_cell){lot < 0.1 ? 0 : -cell.depth, 500, {-300, 200}, {90, -70}};
    }
    return cell;
}

struct swe_problem rough_sea(int64_t width, int64_t height)
{
    return (struct swe_problem){
        .size = {width, height}, .spacing = 100, .origin = {-700, 4000}, .cell = rough_cell};
}

struct swe_problem eventful_sea(int64_t width, int64_t height)
{
    struct swe_problem problem = rough_sea(width, height);
    problem.edges[STENCIL_FACE_X_LOW] = (struct swe_edge){SWE_INFLOW, .value = 6};
    problem.edges[STENCIL_FACE_X_HIGH] = (struct swe_edge){SWE_LEVEL, .value = 0.3};
    problem.edges[STENCIL_FACE_Y_LOW] = (struct swe_edge){SWE_OPEN, .sponge = height / 3};
    problem.edges[STENCIL_FACE_Y_HIGH] = (struct swe_edge){.kind = SWE_ZERO_GRADIENT};
    problem.radius = 9000;
    problem.manning = 0.2;
    problem.coriolis = -0.002;
    problem.rotation = 0.01;
    problem.has_force = true;
    return problem;
}

int add_observers(const struct run *run, const struct swe_problem *problem, int64_t *cells)
{
    assert_ok(stencil_swe_track_maxima(run->solver, ARRIVAL_THRESHOLD));
    const int64_t width = problem->size[0];
    int64_t *wet = allocate(run->cells, sizeof *wet);
    int64_t wet_count = 0;
    for (int64_t at = 0; at < run->cells; at++) {
        if (problem->cell(problem, at % width, at / width).depth > 0) {
            wet[wet_count++] = at;
        }
    }
    const int gauges = wet_count > 0 ? MAX_GAUGES : 0;
    for (int gauge = 0; gauge < gauges; gauge++) {
        cells[gauge] = wet[gauge * (wet_count - 1) / (MAX_GAUGES - 1)];
        const double off_centre = (gauge % 2 ? 0.45 : -0.45) * problem->spacing;
        const double position[2] = {
            stencil_grid_coordinate(run->grid, 0, cells[gauge] % width) + off_centre,
            stencil_grid_coordinate(run->grid, 1, cells[gauge] / width) - off_centre};
        int number = -1;
        assert_ok(stencil_swe_add_gauge(run->solver, position, &number));
        assert_int_equal(number, gauge);
    }
    free(wet);
    return gauges;
}
