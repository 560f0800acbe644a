/* A caller of libstencil that starts MPI itself. Each rank fills its part of a ring with its number
 * plus one, and prints what arrives in its halo. */
#include <stencil/mpi.h>
#include <stencil/stencil.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    stencil_context *context = NULL;
    stencil_grid *grid = NULL;
    stencil_field *field = NULL;
    int64_t low = 0;
    int64_t high = 0;
    double beyond = 0;
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);

    const int failed = stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context) ||
                       stencil_grid_create(context, 1, (int64_t[]){8}, NULL, &grid) ||
                       stencil_grid_set_periodic(grid, 0, true) ||
                       stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL) ||
                       stencil_grid_get_box(grid, stencil_grid_rank(grid), &low, &high) ||
                       stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field) ||
                       stencil_field_set_halo(field, 1) ||
                       stencil_field_fill(field, 0, stencil_grid_rank(grid) + 1) ||
                       stencil_field_exchange_begin(field) || stencil_field_exchange_end(field) ||
                       stencil_field_read_box(field, 0, &high, (int64_t[]){high + 1}, NULL,
                                              STENCIL_F64, 1, &beyond);
    if (failed) {
        (void)fprintf(stderr, "%s\n", stencil_last_error());
    } else {
        printf("rank %d of %d borders on %g\n", stencil_grid_rank(grid), stencil_grid_ranks(grid),
               beyond);
    }
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize() || failed;
}
