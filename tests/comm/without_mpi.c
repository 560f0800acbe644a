/* A build without MPI. */
#include "support/mirror.h"

#define STENCIL_NO_MPI_WRAPPERS
#include <stencil/mpi.h>

static void the_mpi_calls_say_what_is_missing(void **state)
{
    const stencil_status absent = STENCIL_ERROR_UNSUPPORTED;
    stencil_context *context = *state;
    assert_refused(stencil_context_create_on_node_f(NULL, 0, &context), absent, "-Dmpi=enabled");
    assert_null(context);

    stencil_grid *grid = make_grid(*state, (int64_t[3]){8}, 0);
    const struct box box = whole_box(grid);
    assert_refused(stencil_grid_distribute_f(grid, 0, NULL), absent, "without MPI");
    assert_refused(stencil_grid_distribute_boxes_f(grid, 0, box.low, box.high), absent,
                   "without MPI");
    assert_int_equal(stencil_grid_ranks(grid), 1);
    stencil_grid_destroy(grid);

    assert_string_equal(stencil_mpi_library(), "");
    assert_false(stencil_mpi_is_cuda_aware());
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_mpi_calls_say_what_is_missing)};
    return run_tap(tests, open_context, close_context);
}
