#include "harness.h"

#include "support/random.h"

#include <math.h>
#include <string.h>

struct sample empty_sample(int64_t nx, int64_t ny, int64_t nz, unsigned periodic)
{
    return (struct sample){{.high = {nx, ny, nz}}, periodic, .solid = allocate(nx * ny * nz, 1)};
}

uint8_t *voxel(const struct sample *sample, int64_t x, int64_t y, int64_t z)
{
    const int64_t *n = sample->box.high;
    return sample->solid + (x + n[0]) % n[0] +
           n[0] * ((y + n[1]) % n[1] + n[1] * ((z + n[2]) % n[2]));
}

int64_t add_sphere(const struct sample *sample, const double centre[3], double radius)
{
    struct box around;
    for (int axis = 0; axis < 3; axis++) {
        around.low[axis] = (int64_t)floor(centre[axis] - radius);
        around.high[axis] = (int64_t)ceil(centre[axis] + radius);
    }
    int64_t added = 0;
    for (int64_t n = 0; n < box_cells(around); n++) {
        int64_t at[3];
        box_index(around, n, at);
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            squared += pow((double)at[axis] + 0.5 - centre[axis], 2);
        }
        uint8_t *cell = voxel(sample, at[0], at[1], at[2]);
        if (squared < radius * radius && !*cell) {
            *cell = 1;
            added++;
        }
    }
    return added;
}

void add_grains(const struct sample *sample, double radius, double porosity)
{
    uint64_t seed = 1;
    const int64_t cells = box_cells(sample->box);
    for (int64_t pores = cells; (double)pores > porosity * (double)cells;) {
        double centre[3];
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] = random_uniform(&seed, 0, (double)sample->box.high[axis]);
        }
        pores -= add_sphere(sample, centre, radius);
    }
}

stencil_field *solids_of(const struct sample *sample, stencil_grid *grid)
{
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    assert_ok(stencil_field_scatter(solids, 0, sample->box.low, sample->box.high, 0, STENCIL_U8,
                                    box_cells(sample->box), sample->solid));
    return solids;
}

stencil_solver *make_rock_on(stencil_grid *grid, const struct sample *sample, stencil_type type)
{
    skip_unless_offered(type);
    stencil_field *solids = solids_of(sample, grid);
    stencil_solver *rock = NULL;
    assert_ok(stencil_rock_create(solids, type, sample->axis, &rock));
    stencil_field_destroy(solids);
    return rock;
}

stencil_solver *make_rock(stencil_context *context, const struct sample *sample, stencil_type type)
{
    stencil_grid *grid = make_grid(context, sample->box.high, sample->periodic);
    stencil_solver *rock = make_rock_on(grid, sample, type);
    stencil_grid_destroy(grid);
    return rock;
}

struct estimate estimate_of(const stencil_solver *rock)
{
    struct estimate estimate;
    assert_ok(stencil_rock_get_permeability(rock, &estimate.permeability, &estimate.error));
    return estimate;
}

struct estimate solve_rock(stencil_solver *rock, double tolerance)
{
    assert_ok(stencil_solver_set_iteration_limit(rock, 0));
    if (tolerance > 0) {
        assert_ok(stencil_solver_set_tolerance(rock, tolerance, 0));
    }
    assert_ok(stencil_rock_solve(rock));
    return estimate_of(rock);
}

struct estimate iterate_rock(stencil_solver *rock, int64_t iterations)
{
    assert_ok(stencil_solver_set_iteration_limit(rock, iterations));
    assert_refused(stencil_rock_solve(rock), STENCIL_ERROR_NOT_CONVERGED, "solve again");
    assert_int_equal(stencil_solver_iterations(rock), iterations);
    return estimate_of(rock);
}

uint64_t checksum_of_rock(stencil_solver *rock)
{
    stencil_grid *grid = stencil_solver_grid(rock);
    stencil_field *pressure = scalar_field(grid, STENCIL_F32);
    stencil_field *velocity = NULL;
    assert_ok(stencil_field_create(grid, STENCIL_F32, 3, STENCIL_SOA, &velocity));
    assert_ok(stencil_rock_get_velocity(rock, velocity));
    assert_ok(stencil_rock_get_pressure(rock, pressure));
    const double numbers[] = {estimate_of(rock).permeability, stencil_solver_residual(rock)};
    uint64_t bits[2];
    memcpy(bits, numbers, sizeof bits);
    const uint64_t sum =
        checksum_of(velocity) + 3 * checksum_of(pressure) + 5 * bits[0] + 7 * bits[1];
    stencil_field_destroy(velocity);
    stencil_field_destroy(pressure);
    return sum;
}
