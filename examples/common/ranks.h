/* All that the programs know about MPI. A process that no launcher started, and a build without
 * MPI, is a single rank that never calls MPI_Init. */
#ifndef EXAMPLES_RANKS_H
#define EXAMPLES_RANKS_H

#include <stencil/grid.h>

/* Starts MPI if mpirun or srun started this process. The rest come between these two. */
stencil_status ranks_start(int *rank, int *ranks);
stencil_status ranks_stop(void);

/* Whether ranks_start started MPI. */
bool ranks_use_mpi(void);

/* Collective. Opens a device for this rank; the ranks of a node spread over its devices. */
stencil_status ranks_create_context(const char *device, stencil_context **context);

/* Collective. Gives each rank a box of `grid`, which has no field yet. */
stencil_status ranks_distribute(stencil_grid *grid);

#endif
