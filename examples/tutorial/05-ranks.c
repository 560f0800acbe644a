/* Tutorial 5: a wave in a basin on many ranks. Hand the grid a communicator, and fill only your own
 * box of it. The checksum is the same on any number of ranks.
 *
 *     cc 05-ranks.c $(pkg-config --cflags --libs stencil) -lm && mpirun -np 2 ./a.out
 */
#include "check.h"

#include <stencil/mpi.h>
#include <stencil/stencil.h>

#include <inttypes.h>
#include <math.h>

enum { SIDE = 120 };

/* Indices are global, so the formula does not care where this rank's box lies. */
static void raise_hump(stencil_field *surface)
{
    const stencil_grid *grid = stencil_field_grid(surface);
    int64_t low[2];
    int64_t high[2];
    check(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high));

    static double values[SIDE * SIDE];
    int64_t count = 0;
    for (int64_t j = low[1]; j < high[1]; j++) {
        for (int64_t i = low[0]; i < high[0]; i++) {
            const double distance = hypot((double)(i - 40), (double)(j - 50));
            values[count++] = 0.1 * exp(-distance * distance / 64);
        }
    }
    check(stencil_field_write(surface, 0, STENCIL_F64, count, values));
}

int main(int argc, char **argv)
{
    /* The OpenCL driver has threads of its own, but only this one calls MPI. */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});

    /* These two calls on the communicator are all that a serial program lacks. */
    stencil_context *context;
    stencil_grid *grid;
    check(stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){SIDE, SIDE}, (double[]){10, 10}, &grid));
    check(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL));

    /* The solver copies its input, so one field serves first as depth and then as surface. */
    stencil_field *input;
    stencil_solver *water;
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &input));
    check(stencil_field_fill(input, 0, 10));
    check(stencil_swe_create(input, &water));
    raise_hump(input);
    check(stencil_swe_set_state(water, input, NULL));

    /* Every rank makes the collective calls, and every rank gets the answer. */
    uint64_t checksum;
    check(stencil_solver_advance(water, 200));
    check(stencil_solver_checksum(water, &checksum));
    if (stencil_grid_rank(grid) == 0) {
        printf("ranks: %d\n", stencil_grid_ranks(grid));
        printf("checksum: %016" PRIx64 "\n", checksum);
    }

    stencil_solver_destroy(water);
    stencil_field_destroy(input);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize() == MPI_SUCCESS ? 0 : 1;
}
