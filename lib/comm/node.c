/* Dealing the devices of a node out to its ranks. */
#include "base/error.h"
#include "comm/comm.h"
#include "device/context.h"

#define STENCIL_NO_MPI_WRAPPERS
#include <stencil/mpi.h>

stencil_status stencil_context_create_on_node_f(const char *spec, int comm,
                                                stencil_context **context)
{
    ST_ENTER();
    if (context) {
        *context = NULL;
    }
    struct st_comm *copy = NULL;
    ST_TRY(st_comm_create_mpi(comm, &copy));
    stencil_context *made = NULL;
    const stencil_status status = st_agree(
        copy, context ? st_context_create(spec, copy->rank_on_node, &made) : ST_PRESENT(context));
    st_comm_destroy(copy);
    if (status != STENCIL_OK) {
        stencil_context_destroy(made);
        return status;
    }
    *context = made;
    return STENCIL_OK;
}
