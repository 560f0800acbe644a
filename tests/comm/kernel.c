/* The caller's kernels on many ranks against the same run in one process, bit for bit. */
#include "ranks.h"

#include "solvers/kernel/harness.h"

enum { STEPS = 7 };

static uint64_t outcome(stencil_grid *grid, struct trial trial)
{
    start_trial(&trial, place_grid(grid, (stencil_centring)(trial.variant % 2)));
    assert_ok(stencil_kernel_run(trial.kernel, STEPS));
    stencil_grid_destroy(grid);
    return end_trial(&trial);
}

static void compare(stencil_context *context, const int64_t size[3], struct trial trial)
{
    for (unsigned n = 0; n < 2 * PARTITIONS; n++) {
        const unsigned periodic = n < PARTITIONS ? 0 : n - PARTITIONS + 1;
        stencil_grid *split = make_distributed_grid(context, size, periodic, n % PARTITIONS);
        trial.variant = EVEN_ALONG_X + (int)n;
        trial.lends = false;
        assert_ok(stencil_context_set_blocking(context, 1, 0));
        uint64_t expected = rank == 0 ? outcome(make_grid(context, size, periodic), trial) : 0;
        assert_ok(stencil_grid_broadcast(split, 0, sizeof expected, &expected));

        /* Neither of these has to be the same on all ranks. */
        trial.lends = n == 1 && rank == ranks - 1;
        assert_ok(stencil_context_set_blocking(context, 1 + (int)(n + (unsigned)rank) % 3, 4));
        assert_int_equal(outcome(split, trial), expected);
    }
}

static void a_plane_gives_the_same_bits(void **state)
{
    compare(*state, (int64_t[3]){83, 61},
            (struct trial){0, STENCIL_F32, STENCIL_SOA, .rows = STENCIL_ROWS_ALIGNED});
}

static void a_box_gives_the_same_bits(void **state)
{
    compare(*state, (int64_t[3]){41, 23, 27},
            (struct trial){0, offered(STENCIL_F64), STENCIL_AOS, .rows = STENCIL_ROWS_PACKED});
}

static void what_one_rank_gets_wrong_is_refused_on_all(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){83, 61}, 0, STRIPS);
    struct trial trial = {0, STENCIL_F32, STENCIL_SOA, .rows = STENCIL_ROWS_ALIGNED};
    start_trial(&trial, grid);
    const bool is_odd_one = rank == ranks - 1;
    assert_all_refused(stencil_kernel_run(trial.kernel, 1 + is_odd_one), STENCIL_ERROR_ARGUMENT,
                       "steps");
    assert_ok(stencil_kernel_set_scalar(trial.kernel, "gain", is_odd_one));
    assert_all_refused(stencil_kernel_run(trial.kernel, 1), STENCIL_ERROR_ARGUMENT, "bindings");
    assert_ok(stencil_kernel_set_scalar(trial.kernel, "gain", 0));
    assert_all_refused(stencil_kernel_set_face_values(trial.kernel, "v", 0, STENCIL_FACE_X_HIGH,
                                                      STENCIL_F64, 0, NULL),
                       STENCIL_ERROR_ARGUMENT, "count is 0");
    assert_ok(stencil_kernel_run(trial.kernel, 1));
    end_trial(&trial);
    stencil_grid_destroy(grid);
}

/* One corner strays in the first window of steps, and the other only in the next. */
static void a_stray_access_ends_this_run_on_all_ranks_and_not_the_next(void **state)
{
    stencil_grid *grid = make_distributed_grid(*state, (int64_t[3]){83, 61}, 0, STRIPS);
    stencil_field *field = make_field(grid, plain_storage(STENCIL_F32, 1));
    stencil_kernel *stray = NULL;
    assert_ok(stencil_kernel_create(
        grid, 0, "v = v(strays > 0 && cell.i + cell.j == (step < 128 ? 0 : 142), 0);", &stray));
    assert_ok(stencil_kernel_bind_output(stray, "v", field));
    assert_ok(stencil_kernel_set_scalar(stray, "strays", 1));
    assert_all_refused(stencil_kernel_run(stray, 300), STENCIL_ERROR_ARGUMENT, "line 1");
    assert_ok(stencil_kernel_set_scalar(stray, "strays", 0));
    assert_ok(stencil_kernel_run(stray, 1));
    stencil_kernel_destroy(stray);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(a_plane_gives_the_same_bits),
        test_on_ranks(a_box_gives_the_same_bits),
        test_on_ranks(what_one_rank_gets_wrong_is_refused_on_all),
        test_on_ranks(a_stray_access_ends_this_run_on_all_ranks_and_not_the_next),
    };
    return run_on_ranks(tests);
}
