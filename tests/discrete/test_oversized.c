/* A field that is larger than the device's own limit on an allocation. */
#include "support/mirror.h"

enum { SIDE = 8200, PATCH = 16, PATCH_CELLS = PATCH * PATCH, STEPS = 3 };

static stencil_field *make_plate(stencil_context *context, int64_t side)
{
    stencil_grid *grid = make_grid(context, (int64_t[3]){side, side}, 0);
    stencil_field *field = make_field(grid, nth_storage(0, 1, 0));
    stencil_grid_destroy(grid);
    return field;
}

/* Lets two hot cells in the middle of the plate spread, and reads the patch around them. */
static void spread_heat(stencil_field *plate, float patch[PATCH_CELLS])
{
    const int64_t middle = stencil_grid_size(stencil_field_grid(plate), 0) / 2;
    const int64_t low[] = {middle - PATCH / 2, middle - PATCH / 2};
    const int64_t high[] = {middle + PATCH / 2, middle + PATCH / 2};
    stencil_solver *heat = NULL;
    assert_ok(stencil_field_write_box(plate, 0, (int64_t[]){middle, middle - 1},
                                      (int64_t[]){middle + 1, middle + 1}, NULL, STENCIL_F32, 2,
                                      (float[]){1, 3}));
    assert_ok(stencil_heat_create(plate, 1, &heat));
    assert_ok(stencil_solver_advance(heat, STEPS));
    assert_ok(stencil_field_read_box(plate, 0, low, high, NULL, STENCIL_F32, PATCH_CELLS, patch));
    stencil_solver_destroy(heat);
}

static void heat_crosses_the_seam_between_two_allocations(void **state)
{
    const int64_t limit = stencil_device_max_allocation(stencil_context_device(*state));
    assert_that(limit < (int64_t)sizeof(float) * SIDE * SIDE);
    stencil_field *small = make_plate(*state, PATCH);
    stencil_field *large = make_plate(*state, SIDE);
    float expected[PATCH_CELLS];
    float actual[PATCH_CELLS];
    spread_heat(small, expected);
    spread_heat(large, actual);

    /* Two equal slabs meet between the hot cells. */
    assert_int_equal(stencil_field_slabs(large), 2);
    assert_memory_equal(actual, expected, sizeof actual);
    assert_that(reduced(small, 0, STENCIL_REDUCE_MAX) < 1);
    assert_near(reduced(large, 0, STENCIL_REDUCE_SUM), 4, 1e-6);
    stencil_field_destroy(large);
    stencil_field_destroy(small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_crosses_the_seam_between_two_allocations),
    };
    return run_tap(tests, open_context, close_context);
}
