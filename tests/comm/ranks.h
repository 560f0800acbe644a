/* Running cmocka tests on every rank of MPI_COMM_WORLD. */
#ifndef TESTS_COMM_RANKS_H
#define TESTS_COMM_RANKS_H

#include "support/mirror.h"

#include <stencil/mpi.h>

extern int rank;
extern int ranks;

/* Starts MPI. From then on rank 0 alone speaks TAP, and a failed assertion aborts its process, so
 * that the launcher ends the others instead of leaving them to wait. */
void start_ranks(void);
int finish_ranks(int exit_status);

/* A test that is not reported as passed until every rank has passed it. */
#define test_on_ranks(test) cmocka_unit_test_teardown(test, wait_for_ranks)
int wait_for_ranks(void **state);

/* All of main, for tests whose `*state` is a context. */
#define run_on_ranks(tests)                                                                        \
    (start_ranks(), finish_ranks(run_tap(tests, open_context, close_context)))

/* As assert_refused, and every rank must have got the same message. */
#define assert_all_refused(...) (assert_refused(__VA_ARGS__), check_same_error(__FILE__, __LINE__))
void check_same_error(const char *file, int line);

enum partition {
    AUTOMATIC,
    STRIPS, /* along x, so that no border is contiguous in memory */
    BRICKS, /* the caller's own: uneven, in shuffled order, and meeting in T-junctions */
    PARTITIONS
};

/* Divides a grid that has had no field over the world. */
void divide_grid(stencil_grid *grid, enum partition partition);

/* As make_grid, and distributed over the world. */
stencil_grid *make_distributed_grid(stencil_context *context, const int64_t size[3],
                                    unsigned periodic, enum partition partition);

/* The box that `owner` has in the partition BRICKS. */
struct box brick(const stencil_grid *grid, int owner);

#endif
