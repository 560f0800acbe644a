/* What stands for the files that call MPI, in a build without MPI. */
#include "base/error.h"
#include "comm/comm.h"

#define STENCIL_NO_MPI_WRAPPERS
#include <stencil/mpi.h>

stencil_status st_comm_create_mpi(int handle, struct st_comm **comm)
{
    (void)handle;
    (void)comm;
    return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                   "this libstencil was built without MPI; rebuild it with -Dmpi=enabled");
}

const char *stencil_mpi_library(void)
{
    return "";
}

bool stencil_mpi_is_cuda_aware(void)
{
    return false;
}
