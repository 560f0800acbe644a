/* The rock solver has the same bits on any ranks. */
#include "ranks.h"
#include "solvers/rock/harness.h"

#include <stdlib.h>

/* Past the first review that changes the state. */
static uint64_t outcome_on(stencil_grid *grid, const struct sample *sample)
{
    stencil_solver *rock = make_rock_on(grid, sample, STENCIL_F32);
    assert_ok(stencil_solver_set_tolerance(rock, 1e-9, 0));
    assert_true(iterate_rock(rock, 203).permeability > 0);
    const uint64_t checksum = checksum_of_rock(rock);
    stencil_solver_destroy(rock);
    stencil_grid_destroy(grid);
    return checksum;
}

static void compare(stencil_context *context, struct sample sample, enum partition partition)
{
    const int64_t *size = sample.box.high;
    assert_int_equal(
        outcome_on(make_distributed_grid(context, size, sample.periodic, partition), &sample),
        outcome_on(make_grid(context, size, sample.periodic), &sample));
    free(sample.solid);
}

static void packs_have_the_same_bits(void **state)
{
    const unsigned periodic[] = {WRAPS_ALL, WRAPS_Y, 0, WRAPS_X};
    for (int i = 0; i < COUNT(periodic); i++) {
        struct sample sample = empty_sample(17, 12, 10, periodic[i]);
        sample.axis = i % 3;
        add_grains(&sample, 2.5, 0.5);
        compare(*state, sample, i == 0 || i == 2 ? BRICKS : i == 1 ? AUTOMATIC : STRIPS);
    }
}

static void a_rank_may_have_no_fluid(void **state)
{
    struct sample sample = empty_sample(17, 6, 1, WRAPS_Z);
    sample.axis = 1;
    for (int n = 0; n < 17 * 6; n++) {
        sample.solid[n] = n % 17 > 3;
    }
    compare(*state, sample, STRIPS);
}

static void ranks_must_agree_on_the_axis(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[]){17, 4, 4}, 0, STRIPS);
    stencil_field *solids = scalar_field(grid, STENCIL_U8);
    stencil_solver *rock = NULL;
    assert_all_refused(stencil_rock_create(solids, STENCIL_F32, rank == 0, &rock),
                       STENCIL_ERROR_ARGUMENT, "axis");
    stencil_field_destroy(solids);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(packs_have_the_same_bits),
        test_on_ranks(a_rank_may_have_no_fluid),
        test_on_ranks(ranks_must_agree_on_the_axis),
    };
    return run_on_ranks(tests);
}
