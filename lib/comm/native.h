/* What the files that call MPI share. */
#ifndef ST_COMM_NATIVE_H
#define ST_COMM_NATIVE_H

#include "base/error.h"
#include "comm/methods.h"

#include <stencil/mpi.h>

struct mpi_comm {
    struct st_comm base;
    MPI_Comm native;
    struct st_sticky failure;
};

static inline struct mpi_comm *mpi_of(struct st_comm *comm)
{
    return (struct mpi_comm *)comm;
}

extern const struct st_comm_methods st_mpi_methods;

/* Turns the result of the MPI function `call` into a status with its text. */
stencil_status st_mpi_status(int result, const char *call);

/* Refuses the time before MPI_Init, and after MPI_Finalize. */
stencil_status st_mpi_check_running(void);
/* The same for callers that must leave the error text alone. */
bool st_mpi_is_running(void);

#endif
