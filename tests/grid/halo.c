/* Halo exchange in one process, where the only neighbours are periodic images and slabs. */
#include "shapes.h"

static void check_exchange(struct mirror *mirror)
{
    mirror_exchange(mirror);
    assert_mirrored(mirror);
}

static void a_halo_beyond_closed_faces_keeps_its_values(void **state)
{
    for_each_field(*state, 0, check_exchange);
}

/* Several of the shapes are thinner than their halo, which then wraps more than once. */
static void a_periodic_halo_mirrors_faces_edges_and_corners(void **state)
{
    for_each_field(*state, 7, check_exchange);
}

static void periodic_and_closed_axes_mix(void **state)
{
    for_each_field(*state, 5, check_exchange);
    for_each_field(*state, 2, check_exchange);
}

static void two_exchanges_can_be_under_way_at_once(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){11, 7}, 3);
    struct mirror a = mirror_create(grid, nth_storage(0, 2, 1));
    struct mirror b = mirror_create(grid, nth_storage(3, 1, 2));
    assert_ok(stencil_field_exchange_begin(a.field));
    mirror_exchange(&b);
    assert_ok(stencil_field_exchange_end(a.field));
    mirror_expect_exchange(&a);
    assert_mirrored(&a);
    assert_mirrored(&b);
    mirror_destroy(&a);
    mirror_destroy(&b);
    stencil_grid_destroy(grid);
}

static void calls_out_of_order_are_refused(void **state)
{
    stencil_grid *grid = make_grid(*state, (int64_t[3]){11, 7}, 3);
    struct mirror mirror = mirror_create(grid, nth_storage(0, 2, 1));
    assert_refused(stencil_field_exchange_end(mirror.field), STENCIL_ERROR_STATE, "begin");
    assert_ok(stencil_field_exchange_begin(mirror.field));
    assert_refused(stencil_field_exchange_begin(mirror.field), STENCIL_ERROR_STATE, "end");
    assert_refused(stencil_field_set_halo(mirror.field, 2), STENCIL_ERROR_STATE, "exchange");
    assert_ok(stencil_field_exchange_end(mirror.field));
    mirror_expect_exchange(&mirror);
    assert_mirrored(&mirror);

    /* Destroying a field abandons its exchange. */
    assert_ok(stencil_field_exchange_begin(mirror.field));
    mirror_destroy(&mirror);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_halo_beyond_closed_faces_keeps_its_values),
        cmocka_unit_test(a_periodic_halo_mirrors_faces_edges_and_corners),
        cmocka_unit_test(periodic_and_closed_axes_mix),
        cmocka_unit_test(two_exchanges_can_be_under_way_at_once),
        cmocka_unit_test(calls_out_of_order_are_refused),
    };
    return run_tap(tests, open_context, close_context);
}
