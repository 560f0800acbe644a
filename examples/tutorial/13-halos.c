/* Tutorial 13: keep the partition and the arrays of an existing MPI code, and exchange their halos.
 *
 *     mpicc 13-halos.c $(pkg-config --cflags --libs stencil) && mpirun -np 2 ./a.out
 */
#include "check.h"

#include <stencil/mpi.h>
#include <stencil/stencil.h>

enum { NX = 8, MOST_ROWS = 4, GHOSTED_CELLS = (MOST_ROWS + 2) * (NX + 2) };

/* The code's own, uneven partition: the ranks hold 3, 4, 3, 4, ... rows. */
static int64_t first_row(int64_t rank)
{
    return 3 * rank + rank / 2;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int64_t low[2] = {0, first_row(rank)};
    const int64_t high[2] = {NX, first_row(rank + 1)};
    const int64_t rows = high[1] - low[1];

    stencil_context *context;
    stencil_grid *grid;
    stencil_field *field;
    check(stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, first_row(ranks)}, NULL, &grid));
    check(stencil_grid_set_periodic(grid, 1, true));
    check(stencil_grid_distribute_boxes(grid, MPI_COMM_WORLD, low, high));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    check(stencil_field_set_halo(field, 1));

    /* The code's own array, with a ring of ghost cells. Each cell holds the number of its row. */
    double u[MOST_ROWS + 2][NX + 2] = {{0}};
    for (int j = 1; j <= rows; j++) {
        for (int i = 1; i <= NX; i++) {
            u[j][i] = (double)(low[1] + j - 1);
        }
    }

    /* Strides step over the ghost cells, so nothing is repacked. */
    const int64_t strides[2] = {1, NX + 2};
    const int64_t from_first_cell = GHOSTED_CELLS - strides[0] - strides[1];
    check(stencil_field_write_box(field, 0, low, high, strides, STENCIL_F64, from_first_cell,
                                  &u[1][1]));

    check(stencil_field_exchange_begin(field));
    /* Work that does not need the halo belongs here, while the messages travel. */
    check(stencil_field_exchange_end(field));

    check(stencil_field_read_box(field, 0, (int64_t[]){low[0] - 1, low[1] - 1},
                                 (int64_t[]){high[0] + 1, high[1] + 1}, strides, STENCIL_F64,
                                 GHOSTED_CELLS, u));
    printf("rank %d: rows %g to %g, between %g and %g\n", rank, u[1][1], u[rows][1], u[0][1],
           u[rows + 1][1]);

    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize() == MPI_SUCCESS ? 0 : 1;
}
