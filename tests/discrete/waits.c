/* No command runs until the host waits for something that depends on it.
 *
 * Commands go to the driver at once, in batches that each stand behind a gate. A batch ends where
 * the host or another queue can wait, at a command with an event. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>

struct batch {
    struct batch *next;
    cl_command_queue queue;
    cl_event gate;
    cl_event end; /* NULL while commands may join */
    void *spent;
    bool is_flushed;
    cl_uint count;
    cl_event awaited[]; /* by its first command */
};

static struct batch *held; /* of all queues, oldest first */
static struct batch *current;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void expect_success(cl_int result)
{
    insist(result == CL_SUCCESS, "the driver failed to hold commands back");
}

static struct batch *newest_of(cl_command_queue queue)
{
    struct batch *newest = NULL;
    for (struct batch *batch = held; batch; batch = batch->next) {
        newest = batch->queue == queue ? batch : newest;
    }
    return newest;
}

static struct batch *ending_with(cl_event event)
{
    struct batch *batch = held;
    while (batch && batch->end != event) {
        batch = batch->next;
    }
    return event ? batch : NULL;
}

static void close_batch(struct batch *batch)
{
    if (batch && !batch->end) {
        expect_success(driver->clEnqueueMarkerWithWaitList(batch->queue, 0, NULL, &batch->end));
    }
}

static cl_event place_gate(cl_command_queue queue)
{
    cl_context context = NULL;
    cl_int result = CL_SUCCESS;
    expect_success(
        driver->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    cl_event gate = driver->clCreateUserEvent(context, &result);
    expect_success(result);
    expect_success(driver->clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    return gate;
}

static struct batch *open_batch(cl_command_queue queue, cl_uint count, const cl_event *awaited)
{
    struct batch *batch = allocate_zeros(sizeof *batch + count * sizeof(cl_event));
    *batch = (struct batch){.queue = queue, .gate = place_gate(queue), .count = count};
    for (cl_uint n = 0; n < count; n++) {
        expect_success(driver->clRetainEvent(awaited[n]));
        batch->awaited[n] = awaited[n];
    }
    struct batch **link = &held;
    while (*link) {
        link = &(*link)->next;
    }
    return *link = batch;
}

/* Runs the oldest batch of its queue. A failure shows in the host's own wait, which follows. */
static void run_and_remove(struct batch **link)
{
    struct batch *batch = *link;
    close_batch(batch);
    expect_success(driver->clSetUserEventStatus(batch->gate, CL_COMPLETE));
    (void)driver->clWaitForEvents(1, &batch->end);
    for (cl_uint n = 0; n < batch->count; n++) {
        expect_success(driver->clReleaseEvent(batch->awaited[n]));
    }
    expect_success(driver->clReleaseEvent(batch->gate));
    expect_success(driver->clReleaseEvent(batch->end));
    *link = batch->next;
    free(batch->spent);
    free(batch);
}

/* Runs a queue up to `last`. What that needs from other queues goes first, and so overtakes every
 * command that it was not told to follow. */
static void run_through(const struct batch *last) // NOLINT(misc-no-recursion): to older batches
{
    cl_command_queue queue = last->queue;
    const struct batch *beyond = last->next;
    for (const struct batch *batch = held; batch != beyond; batch = batch->next) {
        for (cl_uint n = 0; batch->queue == queue && n < batch->count; n++) {
            const struct batch *needed = ending_with(batch->awaited[n]);
            if (needed && needed->queue != queue) {
                insist(needed->is_flushed, "a queue waits for another that was not flushed");
                run_through(needed);
            }
        }
    }
    for (struct batch **link = &held; *link != beyond;) {
        if ((*link)->queue == queue) {
            run_and_remove(link);
        } else {
            link = &(*link)->next;
        }
    }
}

static void note_flush(cl_command_queue queue)
{
    for (struct batch *batch = held; batch; batch = batch->next) {
        batch->is_flushed |= batch->queue == queue;
    }
}

/* A wait is also a flush. Newer work of another queue overtakes, unless it was told to follow. */
static void wait_for(struct batch *batch)
{
    if (!batch) {
        return;
    }
    note_flush(batch->queue);
    close_batch(batch);
    cl_event end = batch->end;
    const struct batch *rival = NULL;
    for (const struct batch *newer = batch->next; newer; newer = newer->next) {
        rival = newer->queue != batch->queue ? newer : rival;
    }
    if (rival) {
        run_through(rival);
    }
    const struct batch *left = ending_with(end);
    if (left) {
        run_through(left);
    }
}

void begin_command(cl_command_queue queue, cl_uint count, const cl_event *awaited)
{
    (void)pthread_mutex_lock(&lock);
    current = newest_of(queue);
    if (!current || current->end || count > 0) {
        close_batch(current);
        current = open_batch(queue, count, awaited);
    }
    current->is_flushed = false;
}

cl_int end_command(cl_int result, const cl_event *event, cl_bool blocks, void *spent)
{
    if (result == CL_SUCCESS && event) {
        expect_success(driver->clRetainEvent(*event));
        current->end = *event;
    }
    if (spent) {
        current->spent = spent;
        close_batch(current);
    }
    if (result == CL_SUCCESS && blocks) {
        cl_command_queue queue = current->queue;
        wait_for(current);
        result = driver->clFinish(queue);
    }
    (void)pthread_mutex_unlock(&lock);
    return result;
}

static cl_int flush(cl_command_queue queue)
{
    (void)pthread_mutex_lock(&lock);
    note_flush(queue);
    (void)pthread_mutex_unlock(&lock);
    return driver->clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    (void)pthread_mutex_lock(&lock);
    wait_for(newest_of(queue));
    (void)pthread_mutex_unlock(&lock);
    return driver->clFinish(queue);
}

static cl_int release_queue(cl_command_queue queue)
{
    const cl_int result = finish(queue);
    return result == CL_SUCCESS ? driver->clReleaseCommandQueue(queue) : result;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    (void)pthread_mutex_lock(&lock);
    for (cl_uint n = 0; events && n < count; n++) {
        wait_for(ending_with(events[n]));
    }
    (void)pthread_mutex_unlock(&lock);
    return driver->clWaitForEvents(count, events);
}

/* Polling lets flushed work run, though only after the answer. */
static cl_int describe_event(cl_event event, cl_event_info what, size_t room, void *value,
                             size_t *needed)
{
    const cl_int result = driver->clGetEventInfo(event, what, room, value, needed);
    (void)pthread_mutex_lock(&lock);
    const struct batch *batch = ending_with(event);
    if (batch && batch->is_flushed && what == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        run_through(batch);
    }
    (void)pthread_mutex_unlock(&lock);
    return result;
}

void install_waits(cl_icd_dispatch *table)
{
    table->clFlush = flush;
    table->clFinish = finish;
    table->clReleaseCommandQueue = release_queue;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = describe_event;
}
