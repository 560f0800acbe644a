#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int rank;
int ranks;

void start_ranks(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (setenv("CMOCKA_TEST_ABORT", "1", 1) != 0 ||
        (rank != 0 && !freopen("/dev/null", "w", stdout))) {
        abort();
    }
}

int finish_ranks(int exit_status)
{
    MPI_Finalize();
    return exit_status;
}

int wait_for_ranks(void **state)
{
    (void)state;
    return MPI_Barrier(MPI_COMM_WORLD);
}

void check_same_error(const char *file, int line)
{
    char first[4096];
    (void)snprintf(first, sizeof first, "%s", stencil_last_error());
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (strcmp(first, stencil_last_error()) != 0) {
        check_fail(file, line, "rank 0 got '%s' and rank %d '%s'", first, rank,
                   stencil_last_error());
    }
}

/* Cuts the grid in two again and again, along each axis in turn and never quite in proportion. */
struct box brick(const stencil_grid *grid, int owner)
{
    struct box box = whole_box(grid);
    int place = (ranks % 5 != 0 ? 5 * owner + 1 : owner + 1) % ranks;
    int skew = 1;
    for (int count = ranks, cut = 0; count > 1; cut++) {
        const int axis = cut % stencil_grid_axes(grid);
        const int below = count / 2;
        const int64_t at = box.low[axis] + (box.high[axis] - box.low[axis]) * below / count + skew;
        if (place < below) {
            box.high[axis] = at;
            count = below;
            skew = -1;
        } else {
            box.low[axis] = at;
            count -= below;
            place -= below;
            skew = 1;
        }
    }
    return box;
}

void divide_grid(stencil_grid *grid, enum partition partition)
{
    if (partition == BRICKS) {
        const struct box box = brick(grid, rank);
        assert_ok(stencil_grid_distribute_boxes(grid, MPI_COMM_WORLD, box.low, box.high));
    } else {
        const int strips[] = {ranks, 1, 1};
        assert_ok(
            stencil_grid_distribute(grid, MPI_COMM_WORLD, partition == STRIPS ? strips : NULL));
    }
}

stencil_grid *make_distributed_grid(stencil_context *context, const int64_t size[3],
                                    unsigned periodic, enum partition partition)
{
    stencil_grid *grid = make_grid(context, size, periodic);
    divide_grid(grid, partition);
    return grid;
}
