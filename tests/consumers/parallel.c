/* A caller of libstencil that starts MPI itself. It prints how many ranks share its grid. */
#include <stencil/mpi.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    stencil_context *context = NULL;
    stencil_grid *grid = NULL;
    MPI_Init(&argc, &argv);
    if (stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context) == STENCIL_OK &&
        stencil_grid_create(context, 1, (int64_t[]){8}, NULL, &grid) == STENCIL_OK &&
        stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL) == STENCIL_OK) {
        printf("%d rank\n", stencil_grid_ranks(grid));
    } else {
        puts(stencil_last_error());
    }
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize();
}
