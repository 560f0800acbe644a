/* The rest of OpenCL: queries, queues, buffers, commands and events. */
#include "wrap_opencl.h"

#define WRAP_QUERY(name, type)                                                                     \
    WRAP(cl_int, name)(type object, cl_uint what, size_t size, void *value, size_t *needed)        \
    {                                                                                              \
        return ATTEMPT(name, object, what, size, value, needed);                                   \
    }

#define WRAP_RETAIN(name, type)                                                                    \
    WRAP(cl_int, name)(type object)                                                                \
    {                                                                                              \
        const cl_int result = ATTEMPT(name, object);                                               \
        interposer.device_objects += result == CL_SUCCESS;                                         \
        return result;                                                                             \
    }

#define WRAP_RELEASE(name, type)                                                                   \
    WRAP(cl_int, name)(type object)                                                                \
    {                                                                                              \
        return released(#name, REAL(name)(object));                                                \
    }

WRAP_QUERY(clGetPlatformInfo, cl_platform_id)
WRAP_QUERY(clGetDeviceInfo, cl_device_id)
WRAP_QUERY(clGetCommandQueueInfo, cl_command_queue)
WRAP_QUERY(clGetMemObjectInfo, cl_mem)
WRAP_QUERY(clGetEventProfilingInfo, cl_event)

WRAP_RETAIN(clRetainContext, cl_context)
WRAP_RETAIN(clRetainCommandQueue, cl_command_queue)
WRAP_RETAIN(clRetainMemObject, cl_mem)
WRAP_RETAIN(clRetainEvent, cl_event)

WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseMemObject, cl_mem)
WRAP_RELEASE(clReleaseKernel, cl_kernel)
WRAP_RELEASE(clReleaseEvent, cl_event)

WRAP(cl_int, clGetPlatformIDs)(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return ATTEMPT(clGetPlatformIDs, room, platforms, count);
}

WRAP(cl_int, clGetDeviceIDs)
(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count)
{
    return ATTEMPT(clGetDeviceIDs, platform, type, room, devices, count);
}

WRAP(cl_int, clGetKernelWorkGroupInfo)
(cl_kernel kernel, cl_device_id device, cl_uint what, size_t size, void *value, size_t *needed)
{
    return ATTEMPT(clGetKernelWorkGroupInfo, kernel, device, what, size, value, needed);
}

WRAP(cl_int, clSetKernelArg)(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return ATTEMPT(clSetKernelArg, kernel, index, size, value);
}

WRAP(cl_command_queue, clCreateCommandQueue)
(cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *result)
{
    cl_int outcome = INJECTED;
    cl_command_queue queue =
        strikes("clCreateCommandQueue")
            ? NULL
            : REAL(clCreateCommandQueue)(context, device, properties, &outcome);
    return answer(queue, outcome, result);
}

WRAP(cl_mem, clCreateBuffer)
(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *result)
{
    cl_int outcome = INJECTED;
    cl_mem buffer = strikes("clCreateBuffer")
                        ? NULL
                        : REAL(clCreateBuffer)(context, flags, size, host, &outcome);
    return answer(buffer, outcome, result);
}

WRAP(cl_int, clFlush)(cl_command_queue queue)
{
    return ATTEMPT(clFlush, queue);
}

WRAP(cl_int, clFinish)(cl_command_queue queue)
{
    return afterwards("clFinish", REAL(clFinish)(queue));
}

WRAP(cl_int, clWaitForEvents)(cl_uint count, const cl_event *events)
{
    return afterwards("clWaitForEvents", REAL(clWaitForEvents)(count, events));
}

/* Every command ends with these parameters. */
#define EVENTS cl_uint waits, const cl_event *after, cl_event *event
#define QUEUE(name, ...) queued(ATTEMPT(name, __VA_ARGS__, waits, after, event), event)

static cl_int queued(cl_int result, const cl_event *event)
{
    interposer.device_objects += result == CL_SUCCESS && event;
    return result;
}

WRAP(cl_int, clEnqueueNDRangeKernel)
(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset, const size_t *items,
 const size_t *group, EVENTS)
{
    return QUEUE(clEnqueueNDRangeKernel, queue, kernel, axes, offset, items, group);
}

WRAP(cl_int, clEnqueueReadBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *data,
 EVENTS)
{
    return QUEUE(clEnqueueReadBuffer, queue, buffer, blocks, offset, size, data);
}

WRAP(cl_int, clEnqueueWriteBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
 const void *data, EVENTS)
{
    return QUEUE(clEnqueueWriteBuffer, queue, buffer, blocks, offset, size, data);
}

WRAP(cl_int, clEnqueueCopyBuffer)
(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
 EVENTS)
{
    return QUEUE(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size);
}

WRAP(cl_int, clEnqueueFillBuffer)
(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
 size_t size, EVENTS)
{
    return QUEUE(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size);
}

WRAP(cl_int, clEnqueueMarkerWithWaitList)(cl_command_queue queue, EVENTS)
{
    return QUEUE(clEnqueueMarkerWithWaitList, queue);
}

WRAP(cl_int, clEnqueueBarrierWithWaitList)(cl_command_queue queue, EVENTS)
{
    return QUEUE(clEnqueueBarrierWithWaitList, queue);
}

/* A mapping counts as an object. */
WRAP(void *, clEnqueueMapBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
 size_t size, EVENTS, cl_int *result)
{
    cl_int outcome = INJECTED;
    void *host = strikes("clEnqueueMapBuffer")
                     ? NULL
                     : REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waits,
                                                after, event, &outcome);
    return answer(host, queued(outcome, event), result);
}

WRAP(cl_int, clEnqueueUnmapMemObject)(cl_command_queue queue, cl_mem buffer, void *host, EVENTS)
{
    const cl_int result = REAL(clEnqueueUnmapMemObject)(queue, buffer, host, waits, after, event);
    return released("clEnqueueUnmapMemObject", queued(result, event));
}
