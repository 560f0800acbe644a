#define _GNU_SOURCE /* for RTLD_NEXT */
#include "tally.h"

#include <stencil/opencl.h>

#include <dlfcn.h>
#include <mpi.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum { MARKS = 1024 };

static struct tally tally;
static int launched, done;

/* The latest events, and how many launches came before each. */
static struct {
    cl_event event;
    int launched;
} marks[MARKS];
static int marked;

struct tally take_tally(void)
{
    const struct tally taken = tally;
    tally = (struct tally){0};
    return taken;
}

static void wait_until(int launches)
{
    tally.drains += launches == launched;
    done = launches > done ? launches : done;
}

static cl_int note_command(cl_int result, cl_bool blocks, const cl_event *event)
{
    if (blocks) {
        wait_until(launched);
    }
    if (event) {
        marks[marked % MARKS].event = *event;
        marks[marked++ % MARKS].launched = launched;
    }
    return result;
}

/* The newest first, since a driver may use a handle again. */
static int launched_before(cl_event event)
{
    for (int n = marked - 1; n >= 0 && n >= marked - MARKS; n--) {
        if (marks[n % MARKS].event == event) {
            return marks[n % MARKS].launched;
        }
    }
    return launched;
}

/* From here on the names of functions and parameters are those of <CL/cl.h> and <mpi.h>. */

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    tally.launches++;
    launched++;
    tally.backlog = launched - done > tally.backlog ? launched - done : tally.backlog;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    return note_command(REAL(clEnqueueMarkerWithWaitList)(command_queue, num_events_in_wait_list,
                                                          event_wait_list, event),
                        CL_FALSE, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    return note_command(REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset,
                                                  size, ptr, num_events_in_wait_list,
                                                  event_wait_list, event),
                        blocking_read, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event)
{
    return note_command(REAL(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset,
                                                   size, ptr, num_events_in_wait_list,
                                                   event_wait_list, event),
                        blocking_write, event);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    (void)note_command(CL_SUCCESS, blocking_map, NULL);
    return REAL(clEnqueueMapBuffer)(command_queue, buffer, blocking_map, map_flags, offset, size,
                                    num_events_in_wait_list, event_wait_list, event, errcode_ret);
}

cl_int clFinish(cl_command_queue command_queue)
{
    return note_command(REAL(clFinish)(command_queue), CL_TRUE, NULL);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    wait_until(launched_before(event_list[num_events - 1]));
    return REAL(clWaitForEvents)(num_events, event_list);
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request)
{
    tally.collectives++;
    return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Iallgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    tally.collectives++;
    return PMPI_Iallgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm,
                           request);
}

int MPI_Ibcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
               MPI_Request *request)
{
    tally.collectives++;
    return PMPI_Ibcast(buffer, count, datatype, root, comm, request);
}
