/* The caller's kernels against plain C, and against themselves bit for bit. */
#include "harness.h"

enum { VARIANTS = 7 };
static const double spacing[] = {0.5, 0.75, 0.25};

static stencil_grid *uneven_grid(stencil_context *context, int axes, const int64_t *size,
                                 unsigned periodic, stencil_centring centring)
{
    stencil_grid *grid = NULL;
    assert_ok(stencil_grid_create(context, axes, size, spacing, &grid));
    for (int axis = 0; axis < axes; axis++) {
        assert_ok(stencil_grid_set_periodic(grid, axis, periodic >> axis & 1));
    }
    return place_grid(grid, centring);
}

/* Each kind of condition comes to each face on both centrings, and then the periodic cases. */
static void compare_variants(stencil_context *context, int axes, const int64_t *size,
                             stencil_type type, stencil_layout layout)
{
    for (int n = 0; n < 2 * VARIANTS + (1 << axes) - 1; n++) {
        const unsigned periodic = n < 2 * VARIANTS ? 0 : (unsigned)(n - 2 * VARIANTS + 1);
        stencil_grid *grid = uneven_grid(context, axes, size, periodic, (stencil_centring)(n % 2));
        struct trial trial = {n, type, layout, .rows = STENCIL_ROWS_ALIGNED};
        start_trial(&trial, grid);
        const int steps = 3 + n % 3;
        assert_ok(stencil_kernel_run(trial.kernel, steps));
        assert_int_equal(stencil_kernel_steps(trial.kernel), steps);
        compare_with_reference(&trial, steps, type == STENCIL_F64 ? 1e-13 : 2e-5);
        end_trial(&trial);
        stencil_grid_destroy(grid);
    }
}

static void a_line_matches_plain_c(void **state)
{
    compare_variants(*state, 1, (int64_t[]){37}, STENCIL_F32, STENCIL_SOA);
}

static void a_plane_matches_plain_c(void **state)
{
    compare_variants(*state, 2, (int64_t[]){37, 9}, STENCIL_F32, STENCIL_SOA);
}

static void a_box_matches_plain_c(void **state)
{
    compare_variants(*state, 3, (int64_t[]){19, 5, 4}, offered(STENCIL_F64), STENCIL_AOS);
}

struct way {
    stencil_mapping mapping;
    stencil_layout layout;
    stencil_row_layout rows;
    int halo;
    bool lends;
    int block_steps, block_rows, allocation_limit, steps_per_call;
};

static uint64_t outcome(stencil_context *context, int axes, int setup, struct way way)
{
    const unsigned periodic = setup < 2 ? 0 : (unsigned)setup - 1;
    enum { STEPS = 14 };
    assert_ok(stencil_context_set_mapping(context, way.mapping));
    assert_ok(stencil_context_set_blocking(context, way.block_steps, way.block_rows));
    assert_ok(stencil_context_set_allocation_limit(context, way.allocation_limit));
    const int64_t *size = axes == 2 ? (int64_t[]){45, 53} : (int64_t[]){21, 13, 17};
    stencil_grid *grid = uneven_grid(context, axes, size, periodic, (stencil_centring)(axes % 2));
    struct trial trial = {setup % 3 == 0 ? EVEN_ALONG_X : setup,
                          axes == 2 ? STENCIL_F32 : offered(STENCIL_F64),
                          way.layout ? way.layout : (axes == 2 ? STENCIL_SOA : STENCIL_AOS),
                          way.rows ? way.rows : STENCIL_ROWS_ALIGNED,
                          way.halo,
                          .lends = way.lends};
    start_trial(&trial, grid);
    const int per_call = way.steps_per_call ? way.steps_per_call : STEPS;
    for (int step = 0; step < STEPS; step += per_call) {
        assert_ok(stencil_kernel_run(trial.kernel, per_call));
    }
    assert_that((stencil_field_slabs(trial.fields[U]) > 1) == (way.allocation_limit > 0));
    stencil_grid_destroy(grid);
    return end_trial(&trial);
}

static void compare_ways(stencil_context *context, int axes, const struct way *ways, int count)
{
    for (int setup = 0; setup < 4; setup++) {
        const uint64_t expected = outcome(context, axes, setup, (struct way){.block_steps = 1});
        for (int n = 0; n < count; n++) {
            assert_int_equal(outcome(context, axes, setup, ways[n]), expected);
        }
    }
    assert_ok(stencil_context_set_mapping(context, STENCIL_MAPPING_AUTO));
    assert_ok(stencil_context_set_blocking(context, 0, 0));
    assert_ok(stencil_context_set_allocation_limit(context, 0));
}

static void every_way_of_running_gives_the_same_bits(void **state)
{
    const struct way in_2d[] = {
        {STENCIL_MAPPING_CELL, STENCIL_AOS, .block_steps = 2, .block_rows = 16},
        {.rows = STENCIL_ROWS_PACKED, .halo = 3, .block_steps = 4, .block_rows = 5},
        {.block_steps = 3, .block_rows = 1, .steps_per_call = 7},
        {.steps_per_call = 1},
        {.lends = true, .steps_per_call = 2},
        {.lends = true, .halo = RADIUS, .steps_per_call = 7},
        {.allocation_limit = 6000, .block_steps = 2},
    };
    const struct way in_3d[] = {
        {.block_steps = 3, .block_rows = 4},
        {.allocation_limit = 50000, .steps_per_call = 2},
    };
    compare_ways(*state, 2, in_2d, COUNT(in_2d));
    compare_ways(*state, 3, in_3d, COUNT(in_3d));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_matches_plain_c),
        cmocka_unit_test(a_plane_matches_plain_c),
        cmocka_unit_test(a_box_matches_plain_c),
        cmocka_unit_test(every_way_of_running_gives_the_same_bits),
    };
    return run_tap(tests, open_context, close_context);
}
