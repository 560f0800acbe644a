/* The commands that are only held back. */
#include "layer.h"

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint count,
                     const cl_event *awaited, cl_event *event)
{
    size_t group_items = 1;
    for (cl_uint axis = 0; group && axis < axes; axis++) {
        group_items *= group[axis];
    }
    if (group_items > MOST_GROUP_ITEMS) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group,
                                                         count, awaited, event);
    return end_command(result, event, CL_FALSE, NULL);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *host, cl_uint count, const cl_event *awaited,
                          cl_event *event)
{
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, size, host,
                                                      count, awaited, event);
    return end_command(result, event, blocks, NULL);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *host, cl_uint count, const cl_event *awaited,
                           cl_event *event)
{
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, host,
                                                       count, awaited, event);
    return end_command(result, event, blocks, NULL);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint count, const cl_event *awaited,
                          cl_event *event)
{
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size,
                                                      count, awaited, event);
    return end_command(result, event, CL_FALSE, NULL);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, cl_uint count,
                          const cl_event *awaited, cl_event *event)
{
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset,
                                                      size, count, awaited, event);
    return end_command(result, event, CL_FALSE, NULL);
}

/* In an in-order queue a barrier is the same. */
static cl_int mark(cl_command_queue queue, cl_uint count, const cl_event *awaited, cl_event *event)
{
    begin_command(queue, count, awaited);
    const cl_int result = driver->clEnqueueMarkerWithWaitList(queue, count, awaited, event);
    return end_command(result, event, CL_FALSE, NULL);
}

void install_commands(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueMarkerWithWaitList = mark;
    table->clEnqueueBarrierWithWaitList = mark;
}
