/* The library before MPI_Init and after MPI_Finalize. The tests are the stages of one life. */
#include "ranks.h"
#include "support/driver.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define MAY_LEAK(call) (__lsan_disable(), (call), __lsan_enable())
#else
#define MAY_LEAK(call) (call)
#endif

/* What was seen before MPI started, when no rank could yet know whether to report it. */
static struct {
    stencil_status status;
    bool names_mpi_init;
} early[2];
static int serial_work_started_mpi;

static stencil_context *context;
static stencil_grid *grid;
static stencil_field *field;

static void before_mpi(void)
{
    stencil_context *refused = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    grid = make_grid(context, (int64_t[3]){16}, 1);
    early[0].status = stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &refused);
    early[0].names_mpi_init = strstr(stencil_last_error(), "MPI_Init") != NULL;
    early[1].status = stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL);
    early[1].names_mpi_init = strstr(stencil_last_error(), "MPI_Init") != NULL;

    stencil_grid *serial = make_grid(context, (int64_t[3]){16}, 1);
    struct mirror mirror = mirror_create(serial, nth_storage(0, 1, 1));
    mirror_exchange(&mirror);
    assert_mirrored(&mirror);
    mirror_destroy(&mirror);
    stencil_grid_destroy(serial);
    assert_false(stencil_mpi_is_cuda_aware());
    assert_string_not_equal(stencil_mpi_library(), "");
    MPI_Initialized(&serial_work_started_mpi);
}

static void calls_before_mpi_init_were_refused(void **state)
{
    (void)state;
    for (int n = 0; n < COUNT(early); n++) {
        assert_int_equal(early[n].status, STENCIL_ERROR_STATE);
        assert_true(early[n].names_mpi_init);
    }
    assert_false(serial_work_started_mpi);
}

/* Each rank destroys its handles while the others are held up in a barrier. */
static void destroying_waits_for_no_other_rank(void **state)
{
    (void)state;
    stencil_grid *other = make_distributed_grid(context, (int64_t[3]){16}, 1, AUTOMATIC);
    stencil_field *busy = make_field(other, nth_storage(0, 1, 0));
    /* The halo brings the buffers for messages, which are abandoned if those are under way. */
    MAY_LEAK(assert_ok(stencil_field_set_halo(busy, 1)));
    assert_ok(stencil_field_exchange_begin(busy));
    for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) {
            stencil_grid_destroy(other);
            stencil_field_destroy(busy);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void the_refused_grid_can_be_distributed_now(void **state)
{
    (void)state;
    assert_ok(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL));
    field = make_field(grid, nth_storage(0, 1, 1));
    assert_ok(stencil_field_fill(field, 0, 2));
    assert_ok(stencil_field_exchange_begin(field));
    assert_ok(stencil_field_exchange_end(field));
    assert_exactly(reduced(field, 0, STENCIL_REDUCE_SUM), 32);
}

static void after_mpi_finalize_only_collective_calls_are_refused(void **state)
{
    (void)state;
    MPI_Finalize();
    double value = 0;
    assert_refused(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, &value), STENCIL_ERROR_STATE,
                   "MPI_Finalize");
    const stencil_status begun = stencil_field_exchange_begin(field);
    assert_refused(begun ? begun : stencil_field_exchange_end(field), STENCIL_ERROR_STATE,
                   "MPI_Finalize");
    /* The messages never ended, so their buffers are still mapped, and closed to kernels. */
    driver.launches_until_failure = 1;
    assert_ok(stencil_field_exchange_begin(field));
    assert_int_equal(stencil_field_exchange_end(field), STENCIL_ERROR_STATE);
    assert_int_equal(driver.launches_until_failure, 1);
    driver.launches_until_failure = 0;
    const int64_t low = rank_box(grid, rank).low[0];
    assert_ok(
        stencil_field_read_box(field, 0, &low, &(int64_t){low + 1}, NULL, STENCIL_F64, 1, &value));
    assert_exactly(value, 2);
    stencil_context_destroy(context);
    stencil_grid_destroy(grid);
    stencil_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(calls_before_mpi_init_were_refused),
        test_on_ranks(destroying_waits_for_no_other_rank),
        test_on_ranks(the_refused_grid_can_be_distributed_now),
        cmocka_unit_test(after_mpi_finalize_only_collective_calls_are_refused),
    };
    before_mpi();
    start_ranks();
    return run_tap(tests, NULL, NULL);
}
