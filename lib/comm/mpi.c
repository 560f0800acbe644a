/* The MPI transport. */
#include "base/checked.h"
#include "base/clock.h"
#include "base/error.h"
#include "comm/comm.h"

#include <stencil/mpi.h>

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Open MPI keeps its question about CUDA in a header of its own. */
#if defined(OPEN_MPI) && defined(__has_include)
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
#endif

/* Batches are matched in the order of posting; a transfer may overtake a batch that is open. */
enum { BATCH_TAG = 1, TRANSFER_TAG = 2 };

struct mpi_comm {
    struct st_comm base;
    MPI_Comm native;
    struct st_sticky failure;
};

struct st_batch {
    int posted;
    MPI_Request requests[];
};

static struct mpi_comm *mpi_of(struct st_comm *comm)
{
    return (struct mpi_comm *)comm;
}

static stencil_status mpi_status(int result, const char *call)
{
    if (result == MPI_SUCCESS) {
        return STENCIL_OK;
    }
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    const bool described = MPI_Error_string(result, text, &length) == MPI_SUCCESS;
    return ST_FAIL(STENCIL_ERROR_TRANSPORT, "%s failed: %s", call, described ? text : "no reason");
}

static stencil_status check_running(void)
{
    int initialised = 0;
    int finalised = 0;
    ST_TRY(mpi_status(MPI_Initialized(&initialised), "MPI_Initialized"));
    ST_TRY(mpi_status(MPI_Finalized(&finalised), "MPI_Finalized"));
    if (!initialised) {
        return ST_FAIL(STENCIL_ERROR_STATE, "MPI is not initialised; call MPI_Init first");
    }
    if (finalised) {
        return ST_FAIL(STENCIL_ERROR_STATE, "MPI is finalised; call MPI_Finalize last");
    }
    return STENCIL_OK;
}

/* As check_running, for callers that must leave the error text alone. */
static bool is_running(void)
{
    int initialised = 0;
    int finalised = 0;
    return MPI_Initialized(&initialised) == MPI_SUCCESS && initialised &&
           MPI_Finalized(&finalised) == MPI_SUCCESS && !finalised;
}

static stencil_status check_usable(struct st_comm *comm)
{
    ST_TRY(st_sticky_check(&mpi_of(comm)->failure));
    return check_running();
}

static stencil_status sticky(struct st_comm *comm, int result, const char *call)
{
    return st_sticky_keep(&mpi_of(comm)->failure, mpi_status(result, call));
}

/* MPI_Wait spins, and on a CPU device that takes the core from the very kernels that are meant to
 * run meanwhile. So poll eagerly for a few network latencies. After that, nap for a quarter of the
 * time waited so far, which bounds both the delay and the number of interruptions. Beside a GPU a
 * nap would only do harm: most MPI libraries move a long message, or start the next round of a
 * collective, only while they are being called. */
static void give_way(const struct st_comm *comm, double seconds_waited)
{
    const double eager_seconds = 50e-6;
    const double longest_nap = 500e-6;
    if (comm->polls_without_pause || seconds_waited < eager_seconds) {
        (void)sched_yield();
        return;
    }
    const struct timespec nap = {.tv_nsec = (long)(1e9 * fmin(seconds_waited / 4, longest_nap))};
    (void)nanosleep(&nap, NULL);
}

static stencil_status await(struct st_comm *comm, int count, MPI_Request *requests)
{
    const double start = st_now();
    for (int finished = 0; finished < count;) {
        int done = 0;
        ST_TRY(sticky(comm, MPI_Test(&requests[finished], &done, MPI_STATUS_IGNORE), "MPI_Test"));
        if (done) {
            finished++;
        } else {
            give_way(comm, st_now() - start);
        }
    }
    return STENCIL_OK;
}

/* Sees through the operation that `call` has just started. */
static stencil_status conclude(struct st_comm *comm, int result, const char *call,
                               MPI_Request *request)
{
    ST_TRY(sticky(comm, result, call));
    return await(comm, 1, request);
}

static stencil_status combine(struct st_comm *comm, enum st_combine how, int count, int64_t *values)
{
    ST_TRY(check_usable(comm));
    MPI_Op operation = how == ST_LEAST ? MPI_MIN : how == ST_GREATEST ? MPI_MAX : MPI_SUM;
    MPI_Datatype type = how == ST_SUM_OF_DOUBLES ? MPI_DOUBLE
                        : how == ST_SUM          ? MPI_UINT64_T
                                                 : MPI_INT64_T;
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = MPI_Iallreduce(MPI_IN_PLACE, values, count, type, operation,
                                      mpi_of(comm)->native, &request);
    return conclude(comm, result, "MPI_Iallreduce", &request);
}

static stencil_status all_gather(struct st_comm *comm, int count, int64_t *all)
{
    ST_TRY(check_usable(comm));
    MPI_Request request = MPI_REQUEST_NULL;
    const int result = MPI_Iallgather(MPI_IN_PLACE, count, MPI_INT64_T, all, count, MPI_INT64_T,
                                      mpi_of(comm)->native, &request);
    return conclude(comm, result, "MPI_Iallgather", &request);
}

static stencil_status broadcast(struct st_comm *comm, int root, int64_t bytes, void *data)
{
    ST_TRY(check_usable(comm));
    const int64_t most_at_once = 1 << 30;
    for (int64_t done = 0; done < bytes; done += most_at_once) {
        MPI_Request request = MPI_REQUEST_NULL;
        const int result = MPI_Ibcast((char *)data + done, (int)st_min(bytes - done, most_at_once),
                                      MPI_BYTE, root, mpi_of(comm)->native, &request);
        ST_TRY(conclude(comm, result, "MPI_Ibcast", &request));
    }
    return STENCIL_OK;
}

static stencil_status start(struct st_comm *comm, struct st_message message, int tag,
                            MPI_Request *request)
{
    ST_TRY(check_usable(comm));
    const int bytes = (int)message.bytes;
    MPI_Comm native = mpi_of(comm)->native;
    if (message.outgoing) {
        return sticky(comm,
                      MPI_Isend(message.data, bytes, MPI_BYTE, message.peer, tag, native, request),
                      "MPI_Isend");
    }
    return sticky(comm,
                  MPI_Irecv(message.data, bytes, MPI_BYTE, message.peer, tag, native, request),
                  "MPI_Irecv");
}

static stencil_status transfer(struct st_comm *comm, struct st_message message)
{
    MPI_Request request = MPI_REQUEST_NULL;
    ST_TRY(start(comm, message, TRANSFER_TAG, &request));
    return await(comm, 1, &request);
}

static stencil_status batch_create(int capacity, struct st_batch **batch)
{
    *batch = st_allocate(1, st_plus(sizeof **batch, st_times(capacity, sizeof(MPI_Request))));
    return *batch ? STENCIL_OK : STENCIL_ERROR_MEMORY;
}

static stencil_status post(struct st_comm *comm, struct st_batch *batch, struct st_message message)
{
    ST_TRY(start(comm, message, BATCH_TAG, &batch->requests[batch->posted]));
    batch->posted++;
    return STENCIL_OK;
}

static stencil_status complete(struct st_comm *comm, struct st_batch *batch)
{
    ST_TRY(check_usable(comm));
    ST_TRY(await(comm, batch->posted, batch->requests));
    batch->posted = 0;
    return STENCIL_OK;
}

static bool batch_destroy(struct st_batch *batch)
{
    bool settled = true;
    for (int i = 0; i < batch->posted && is_running(); i++) {
        int done = 0;
        if (MPI_Test(&batch->requests[i], &done, MPI_STATUS_IGNORE) != MPI_SUCCESS || !done) {
            settled = false;
            (void)MPI_Request_free(&batch->requests[i]);
        }
    }
    free(batch);
    return settled;
}

static void destroy(struct st_comm *comm)
{
    if (is_running()) {
        (void)MPI_Comm_free(&mpi_of(comm)->native);
    }
    free(comm);
}

static const struct st_transport mpi_transport = {
    .combine = combine,
    .all_gather = all_gather,
    .broadcast = broadcast,
    .transfer = transfer,
    .batch_create = batch_create,
    .post = post,
    .complete = complete,
    .batch_destroy = batch_destroy,
    .destroy = destroy,
};

static stencil_status find_place(struct mpi_comm *comm)
{
    ST_TRY(mpi_status(MPI_Comm_rank(comm->native, &comm->base.rank), "MPI_Comm_rank"));
    ST_TRY(mpi_status(MPI_Comm_size(comm->native, &comm->base.size), "MPI_Comm_size"));
    MPI_Comm node = MPI_COMM_NULL;
    ST_TRY(
        mpi_status(MPI_Comm_split_type(comm->native, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
                   "MPI_Comm_split_type"));
    const stencil_status status =
        mpi_status(MPI_Comm_rank(node, &comm->base.rank_on_node), "MPI_Comm_rank");
    return st_first_failure(status, mpi_status(MPI_Comm_free(&node), "MPI_Comm_free"));
}

/* The copy inherits the error handler, and so returns its errors too. */
static stencil_status duplicate_without_aborting(MPI_Comm given, MPI_Comm *copy)
{
    ST_TRY(
        mpi_status(MPI_Comm_set_errhandler(given, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler"));
    int is_inter = 0;
    ST_TRY(mpi_status(MPI_Comm_test_inter(given, &is_inter), "MPI_Comm_test_inter"));
    ST_REQUIRE(!is_inter, "the communicator is an intercommunicator; merge it first");
    return mpi_status(MPI_Comm_dup(given, copy), "MPI_Comm_dup");
}

/* The caller's error handler, which by default aborts, is set aside meanwhile. Duplicating does
 * fail: MPICH has only some thousand communicators to give. */
static stencil_status duplicate(int handle, MPI_Comm *copy)
{
    ST_TRY(check_running());
    MPI_Comm given = MPI_Comm_f2c((MPI_Fint)handle);
    /* Open MPI answers a handle that it does not know with a null pointer. */
    ST_REQUIRE(given != MPI_COMM_NULL && given != (MPI_Comm)0,
               "the communicator is MPI_COMM_NULL or invalid; call this only on its members");
    MPI_Errhandler callers = MPI_ERRHANDLER_NULL;
    ST_TRY(mpi_status(MPI_Comm_get_errhandler(given, &callers), "MPI_Comm_get_errhandler"));
    stencil_status status = duplicate_without_aborting(given, copy);
    status = st_first_failure(
        status, mpi_status(MPI_Comm_set_errhandler(given, callers), "MPI_Comm_set_errhandler"));
    return st_first_failure(status,
                            mpi_status(MPI_Errhandler_free(&callers), "MPI_Errhandler_free"));
}

stencil_status st_comm_create_mpi(int handle, struct st_comm **comm)
{
    /* It starts on the stack, so that a rank without memory can still tell the others. */
    struct mpi_comm draft = {.base.transport = &mpi_transport};
    ST_TRY(duplicate(handle, &draft.native));
    struct mpi_comm *made = NULL;
    stencil_status status = find_place(&draft);
    if (status == STENCIL_OK) {
        made = st_allocate(1, sizeof *made);
        status = st_agree(&draft.base, made ? STENCIL_OK : STENCIL_ERROR_MEMORY);
    }
    if (status != STENCIL_OK) {
        (void)MPI_Comm_free(&draft.native);
        free(made);
        return status;
    }
    *made = draft;
    *comm = &made->base;
    return STENCIL_OK;
}

const char *stencil_mpi_library(void)
{
    static _Thread_local char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    if (MPI_Get_library_version(version, &length) != MPI_SUCCESS) {
        return "unknown MPI";
    }
    version[strcspn(version, ",\n")] = '\0';
    return version;
}

bool stencil_mpi_is_cuda_aware(void)
{
#if defined(MPIX_CUDA_AWARE_SUPPORT) /* Open MPI */
    return is_running() && MPIX_Query_cuda_support() == 1;
#elif defined(MPIX_GPU_SUPPORT_CUDA) /* MPICH */
    int is_aware = 0;
    return is_running() &&
           MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_aware) == MPI_SUCCESS && is_aware;
#else
    return false;
#endif
}
