/* The ranks of a node spread over its devices. */
#include "ranks.h"
#include "support/driver.h"

#include <stdio.h>
#include <time.h>

static const struct disguise node[] = {
    {"Processor", CL_DEVICE_TYPE_CPU, .integrated = true},
    {"First Card", CL_DEVICE_TYPE_GPU, .integrated = false},
    {"Second Card", CL_DEVICE_TYPE_GPU, .integrated = false},
};

static void expect(const char *spec, MPI_Comm comm, int device)
{
    stencil_context *context = NULL;
    assert_ok(stencil_context_create_on_node(spec, comm, &context));
    assert_string_equal(stencil_device_name(stencil_context_device(context)), node[device].name);
    stencil_context_destroy(context);
}

static void ranks_are_dealt_over_the_devices_that_match(void **state)
{
    (void)state;
    expect("gpu", MPI_COMM_WORLD, 1 + rank % 2);
    expect("second", MPI_COMM_WORLD, 2);
    expect("cpu", MPI_COMM_WORLD, 0);
}

static void the_communicator_decides_and_not_the_launcher(void **state)
{
    (void)state;
    MPI_Comm turned;
    MPI_Comm_split(MPI_COMM_WORLD, 0, (rank + 1) % ranks, &turned);
    expect("gpu", turned, 1 + (rank + 1) % ranks % 2);
    MPI_Comm_free(&turned);
}

static _Thread_local int polls_to_stall;
static _Thread_local int naps;

/* Makes a message seem slow. */
int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    if (polls_to_stall == 0) {
        return PMPI_Test(request, flag, status);
    }
    polls_to_stall--;
    *flag = 0;
    (void)clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 100000}, NULL);
    return MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    naps += polls_to_stall > 0;
    return clock_nanosleep(CLOCK_MONOTONIC, 0, wanted, left) == 0 ? 0 : -1;
}

static int naps_in_a_long_wait(const char *spec)
{
    stencil_context *context = NULL;
    assert_ok(stencil_context_create_on_node(spec, MPI_COMM_WORLD, &context));
    stencil_grid *grid = make_distributed_grid(context, (int64_t[3]){8}, 0, AUTOMATIC);
    naps = 0;
    polls_to_stall = 10;
    assert_ok(stencil_grid_agree(grid, STENCIL_OK));
    assert_int_equal(polls_to_stall, 0);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return naps;
}

static void a_waiting_rank_sleeps_only_if_its_kernels_need_the_core(void **state)
{
    (void)state;
    assert_true(naps_in_a_long_wait("cpu") > 0);
    assert_int_equal(naps_in_a_long_wait("gpu"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(ranks_are_dealt_over_the_devices_that_match),
        test_on_ranks(the_communicator_decides_and_not_the_launcher),
        test_on_ranks(a_waiting_rank_sleeps_only_if_its_kernels_need_the_core),
    };
    const bool disguised = wear_disguises(node, COUNT(node));
    start_ranks();
    if (!disguised) {
        puts("1..0 # SKIP PoCL is not installed");
        return finish_ranks(0);
    }
    return finish_ranks(run_tap(tests, NULL, NULL));
}
