#include "ranks.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

#if HAVE_MPI
#include <stencil/mpi.h>
#endif

static bool is_one_of_several(void)
{
    /* Open MPI's mpirun, MPICH's, and Slurm's srun. */
    static const char *const counts[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                         "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const char *count = getenv(counts[i]);
        if (count) {
            return strcmp(count, "1") != 0;
        }
    }
    return false;
}

#if HAVE_MPI

bool ranks_use_mpi(void)
{
    int initialised = 0;
    return MPI_Initialized(&initialised) == MPI_SUCCESS && initialised;
}

stencil_status ranks_start(int *rank, int *ranks)
{
    *rank = 0;
    *ranks = 1;
    if (!is_one_of_several() && !getenv("PMIX_RANK") && !getenv("PMI_RANK")) {
        return STENCIL_OK;
    }
    /* The OpenCL driver runs threads of its own, but only this one calls MPI. */
    int provided;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS ||
        MPI_Comm_rank(MPI_COMM_WORLD, rank) != MPI_SUCCESS ||
        MPI_Comm_size(MPI_COMM_WORLD, ranks) != MPI_SUCCESS) {
        return FAIL(STENCIL_ERROR_TRANSPORT, "MPI did not start");
    }
    if (*ranks == 1 && is_one_of_several()) {
        return REFUSE("the launcher started several processes, but MPI sees only one; use the "
                      "mpirun of %s",
                      stencil_mpi_library());
    }
    return STENCIL_OK;
}

stencil_status ranks_stop(void)
{
    if (ranks_use_mpi() && MPI_Finalize() != MPI_SUCCESS) {
        return FAIL(STENCIL_ERROR_TRANSPORT, "MPI did not shut down");
    }
    return STENCIL_OK;
}

stencil_status ranks_create_context(const char *device, stencil_context **context)
{
    return ranks_use_mpi() ? stencil_context_create_on_node(device, MPI_COMM_WORLD, context)
                           : stencil_context_create(device, context);
}

stencil_status ranks_distribute(stencil_grid *grid)
{
    return ranks_use_mpi() ? stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL) : STENCIL_OK;
}

#else

bool ranks_use_mpi(void)
{
    return false;
}

stencil_status ranks_start(int *rank, int *ranks)
{
    *rank = 0;
    *ranks = 1;
    if (is_one_of_several()) {
        return FAIL(STENCIL_ERROR_UNSUPPORTED,
                    "this build has no MPI; run one process, or rebuild with -Dmpi=enabled");
    }
    return STENCIL_OK;
}

stencil_status ranks_stop(void)
{
    return STENCIL_OK;
}

stencil_status ranks_create_context(const char *device, stencil_context **context)
{
    return stencil_context_create(device, context);
}

stencil_status ranks_distribute(stencil_grid *grid)
{
    (void)grid;
    return STENCIL_OK;
}

#endif
