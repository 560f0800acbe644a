/* A build without clFFT says what it lacks. */
#include "boxes.h"

static void the_cell_mapping_is_refused(void **state)
{
    const struct st_box_problem problem = {
        offered(STENCIL_F64), 2, {nth_axis(0, 5), nth_axis(0, 5)}, .boxes = 1};
    struct st_box_solver *solver = NULL;
    assert_ok(stencil_context_set_mapping(*state, STENCIL_MAPPING_CELL));
    assert_refused(st_box_solver_create(*state, &problem, &solver), STENCIL_ERROR_UNSUPPORTED,
                   "-Dclfft=enabled");
    assert_null(solver);
    assert_int_equal(stencil_context_memory_held(*state), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cell_mapping_is_refused)};
    return run_tap(tests, open_context, close_context);
}
