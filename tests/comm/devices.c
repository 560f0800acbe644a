/* The ranks of a node spread over its devices. */
#include "ranks.h"
#include "support/driver.h"

#include <stdio.h>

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(ranks_are_dealt_over_the_devices_that_match),
        test_on_ranks(the_communicator_decides_and_not_the_launcher),
    };
    const bool disguised = wear_disguises(node, COUNT(node));
    start_ranks();
    if (!disguised) {
        puts("1..0 # SKIP PoCL is not installed");
        return finish_ranks(0);
    }
    return finish_ranks(run_tap(tests, NULL, NULL));
}
