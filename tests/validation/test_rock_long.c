/* The rock solver on arrays of spheres, and on a pack of a scan's size. */
#include "figure.h"
#include "solvers/rock/harness.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* Zick and Homsy (1982) give K = 4.292 where the spheres fill an eighth of a simple cubic array.
 * Its staircase puts a wall within half a voxel, so the error is at most of the first order. */
static void spheres_have_zick_and_homsys_drag(void **state)
{
    const double pi = acos(-1);
    for (int64_t n = 39; n <= 78; n *= 2) {
        const struct sample sample = empty_sample(n, n, n, WRAPS_ALL);
        const double side = (double)n;
        const double radius = side * cbrt(0.125 * 3 / (4 * pi));
        add_sphere(&sample, (double[]){side / 2, side / 2, side / 2}, radius);
        stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
        const double drag = pow(side, 3) / (6 * pi * radius * solve_rock(rock, 1e-4).permeability);
        accept_figure(drag / 4.292 - 1, 0.5 / radius, "K, with %.0f voxels across", 2 * radius);
        stencil_solver_destroy(rock);
        free(sample.solid);
    }
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Million cells for each second of processor time. */
static double rate_of_an_open_box(stencil_context *context, const int64_t size[3])
{
    enum { STEPS = 200 };
    stencil_grid *grid = make_grid(context, size, 0);
    stencil_solver *flow = NULL;
    assert_ok(
        stencil_flow_create(grid, STENCIL_F32, STENCIL_SOA, STENCIL_ROWS_ALIGNED, 0.8, &flow));
    double start = 0;
    for (int turn = 0; turn < 2; turn++) {
        start = processor_seconds();
        assert_ok(stencil_solver_advance(flow, STEPS));
        assert_ok(stencil_solver_finish(flow));
    }
    const double rate = (double)box_cells(whole_box(grid)) * STEPS / (processor_seconds() - start);
    stencil_solver_destroy(flow);
    stencil_grid_destroy(grid);
    return rate / 1e6;
}

static void a_pack_of_128_cubed_is_good_to_its_bound(void **state)
{
    const struct sample sample = empty_sample(128, 128, 128, 0);
    add_grains(&sample, 8, 0.2);
    const double start = processor_seconds();
    stencil_solver *rock = make_rock(*state, &sample, STENCIL_F32);
    iterate_rock(rock, 1);
    const double ready = processor_seconds();
    const struct estimate estimate = solve_rock(rock, 0);
    const double pace = (double)stencil_solver_iterations(rock) / (processor_seconds() - ready);
    accept_figure(processor_seconds() - start, 2 * 30, "processor seconds, for %d iterations",
                  (int)stencil_solver_iterations(rock));
    int64_t cells = 0;
    assert_ok(stencil_rock_get_pores(rock, NULL, &cells));
    accept_figure((double)stencil_rock_bytes(rock) / (double)cells, 200, "bytes for a fluid cell");
    stencil_solver_destroy(rock);
    print_message("# %.0f million fluid cells in a processor second; %.0f in an open box\n",
                  pace * (double)cells / 1e6, rate_of_an_open_box(*state, sample.box.high));

    rock = make_rock(*state, &sample, STENCIL_F64);
    const double steady = solve_rock(rock, 1e-5).permeability;
    accept_figure(estimate.error / estimate.permeability, 1e-3, "the bound");
    accept_figure(estimate.permeability / steady - 1, estimate.error / steady, "the error");
    print_message("# %.1f bytes for a fluid cell in fp64\n",
                  (double)stencil_rock_bytes(rock) / (double)cells);
    stencil_solver_destroy(rock);
    free(sample.solid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_have_zick_and_homsys_drag),
        cmocka_unit_test(a_pack_of_128_cubed_is_good_to_its_bound),
    };
    return run_tap(tests, open_context, close_context);
}
