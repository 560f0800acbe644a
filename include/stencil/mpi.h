/* Distributing a grid over MPI ranks.
 *
 * The caller initialises and finalises MPI. OpenCL drivers run threads, so ask for at least
 * MPI_THREAD_FUNNELED. The library duplicates the communicator and calls MPI only from the thread
 * that called it. Destroying a handle never waits for another rank and is safe after MPI_Finalize;
 * it calls MPI_Comm_free, and relies on that not blocking. In a build without MPI these calls
 * return STENCIL_ERROR_UNSUPPORTED.
 *
 * The exported functions take Fortran's integer handle, because MPI_Comm differs between MPI
 * libraries. C callers use the inline wrappers at the end.
 */
#ifndef STENCIL_MPI_H
#define STENCIL_MPI_H

#include <stencil/grid.h>

/* Define STENCIL_NO_MPI_WRAPPERS to get the exported functions alone, without <mpi.h>. */
#ifndef STENCIL_NO_MPI_WRAPPERS
#include <mpi.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Collective over `comm`. As stencil_context_create, with the ranks of each node dealt over the
 * devices that match `spec` (NULL: as there), whatever launched them. If one rank fails, all do. */
STENCIL_API stencil_status stencil_context_create_on_node_f(const char *spec, int comm,
                                                            stencil_context **context);

/* Collective over `comm`. Divides a grid that has had no field into a box per rank, with `parts`
 * boxes along each axis and ranks counted x fastest. The library chooses the entries that are 0,
 * or all of them for NULL, for the least surface between ranks. */
STENCIL_API stencil_status stencil_grid_distribute_f(stencil_grid *grid, int comm,
                                                     const int parts[]);

/* Collective over `comm`. The same with the caller's partition: this rank owns [low, high). The
 * boxes may differ in size and come in any order, and must cover the grid exactly once. */
STENCIL_API stencil_status stencil_grid_distribute_boxes_f(stencil_grid *grid, int comm,
                                                           const int64_t low[],
                                                           const int64_t high[]);

/* The name and version of the linked MPI library, or "" in a build without one. */
STENCIL_API const char *stencil_mpi_library(void);

/* Whether the MPI library, once initialised, says that it accepts CUDA pointers. OpenCL buffers are
 * not CUDA pointers, so halos pass through host memory either way. */
STENCIL_API bool stencil_mpi_is_cuda_aware(void);

#ifndef STENCIL_NO_MPI_WRAPPERS

/* Fortran's handle for `comm`. MPI_Comm_c2f may abort outside MPI_Init and MPI_Finalize, so there
 * this gives 0, and the library reports that case. */
static inline int stencil_mpi_handle(MPI_Comm comm)
{
    int initialised = 0;
    int finalised = 0;
    if (MPI_Initialized(&initialised) != MPI_SUCCESS || MPI_Finalized(&finalised) != MPI_SUCCESS) {
        return 0;
    }
    return initialised && !finalised ? (int)MPI_Comm_c2f(comm) : 0;
}

/* Collective over `comm`. stencil_context_create_on_node_f for an MPI_Comm. */
static inline stencil_status stencil_context_create_on_node(const char *spec, MPI_Comm comm,
                                                            stencil_context **context)
{
    return stencil_context_create_on_node_f(spec, stencil_mpi_handle(comm), context);
}

/* Collective over `comm`. stencil_grid_distribute_f for an MPI_Comm. */
static inline stencil_status stencil_grid_distribute(stencil_grid *grid, MPI_Comm comm,
                                                     const int parts[])
{
    return stencil_grid_distribute_f(grid, stencil_mpi_handle(comm), parts);
}

/* Collective over `comm`. stencil_grid_distribute_boxes_f for an MPI_Comm. */
static inline stencil_status stencil_grid_distribute_boxes(stencil_grid *grid, MPI_Comm comm,
                                                           const int64_t low[],
                                                           const int64_t high[])
{
    return stencil_grid_distribute_boxes_f(grid, stencil_mpi_handle(comm), low, high);
}

#endif

#ifdef __cplusplus
}
#endif

#endif
