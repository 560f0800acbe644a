#include "device/buffer.h"

#include "base/pages.h"
#include "device/native.h"

#include <inttypes.h>
#include <stdlib.h>

stencil_status st_check_room(const stencil_context *context, int64_t bytes)
{
    const stencil_device *device = context->device;
    if (bytes >= ST_TOO_LARGE) {
        return ST_FAIL(STENCIL_ERROR_MEMORY, "the size in bytes overflows; use a smaller grid");
    }
    if (bytes > device->memory - context->memory_held) {
        return ST_FAIL(STENCIL_ERROR_MEMORY,
                       "%" PRId64 " bytes (%.1f GiB) are needed, and \"%s\" has %" PRId64
                       " of its %" PRId64 " available; use a smaller grid, fp32 or more devices",
                       bytes, (double)bytes / (1 << 30), device->name,
                       device->memory - context->memory_held, device->memory);
    }
    /* PoCL aborts if the memory that it has promised is not there on first use. */
    return context->traits.is_cpu ? st_process_check_room(bytes) : STENCIL_OK;
}

/* Takes over the caller's reference to `native`. */
static stencil_status adopt(stencil_context *context, cl_mem native, int64_t bytes_held,
                            struct st_buffer **buffer)
{
    *buffer = st_allocate(1, sizeof **buffer);
    if (!*buffer) {
        ST_CL_RELEASE(context, clReleaseMemObject, native);
        return STENCIL_ERROR_MEMORY;
    }
    **buffer = (struct st_buffer){context, native, bytes_held, NULL};
    context->memory_held += bytes_held;
    return STENCIL_OK;
}

static stencil_status allocate(stencil_context *context, cl_mem_flags flags, int64_t bytes,
                               void *contents, struct st_buffer **buffer)
{
    ST_TRY(st_context_check(context));
    ST_TRY(st_check_room(context, bytes));
    if (bytes > context->device->max_allocation) {
        return ST_FAIL(STENCIL_ERROR_MEMORY,
                       "a buffer of %" PRId64 " bytes exceeds the device's limit of %" PRId64,
                       bytes, context->device->max_allocation);
    }
    cl_int result = CL_SUCCESS;
    cl_mem native = clCreateBuffer(context->native, flags, (size_t)bytes, contents, &result);
    ST_TRY(st_cl_status(result, "clCreateBuffer"));
    return adopt(context, native, flags & CL_MEM_ALLOC_HOST_PTR ? 0 : bytes, buffer);
}

static stencil_status keep_if_ok(stencil_status status, struct st_buffer **buffer)
{
    if (status != STENCIL_OK) {
        st_buffer_destroy(*buffer);
        *buffer = NULL;
    }
    return status;
}

static stencil_status map(struct st_buffer *buffer, struct st_bytes range, cl_map_flags flags,
                          cl_bool blocks, void **host)
{
    stencil_context *context = buffer->context;
    ST_TRY(st_context_check(context));
    cl_int result = CL_SUCCESS;
    buffer->mapped =
        clEnqueueMapBuffer(context->queue, buffer->native, blocks, flags, (size_t)range.offset,
                           (size_t)range.size, 0, NULL, st_timers_event(context), &result);
    ST_TRY(st_queued(context, STENCIL_TIMER_TRANSFER, result, "clEnqueueMapBuffer"));
    *host = buffer->mapped;
    return STENCIL_OK;
}

static cl_int unmap(struct st_buffer *buffer)
{
    void *mapped = buffer->mapped;
    buffer->mapped = NULL;
    return mapped && !st_process_is_forked()
               ? clEnqueueUnmapMemObject(buffer->context->queue, buffer->native, mapped, 0, NULL,
                                         NULL)
               : CL_SUCCESS;
}

/* A CPU's buffer is this process's memory, and a map tells where. Large pages spare it most of the
 * cost of its first touch, and most misses in the TLB. */
static stencil_status prefer_large_pages(struct st_buffer *buffer, int64_t bytes)
{
    const struct st_traits *traits = &buffer->context->traits;
    if (!traits->is_cpu || !traits->shares_host_memory || bytes < 2L * ST_LARGE_PAGE) {
        return STENCIL_OK;
    }
    cl_int result = CL_SUCCESS;
    buffer->mapped = clEnqueueMapBuffer(buffer->context->queue, buffer->native, CL_FALSE,
                                        CL_MAP_WRITE_INVALIDATE_REGION, 0, (size_t)bytes, 0, NULL,
                                        NULL, &result);
    ST_TRY(st_cl_status(result, "clEnqueueMapBuffer"));
    st_prefer_large_pages(buffer->mapped, bytes);
    return st_cl_status(unmap(buffer), "clEnqueueUnmapMemObject");
}

/* In pieces, since NVIDIA's driver hangs or fails on a fill of 2^31 bytes or more (PyOpenCL, issue
 * 395). */
static stencil_status queue_zeros(struct st_buffer *buffer, int64_t bytes)
{
    const int64_t piece = 1 << 26;
    const cl_uint zero = 0;
    for (int64_t done = 0; done < bytes; done += piece) {
        const size_t size = (size_t)st_min(bytes - done, piece);
        ST_TRY(st_cl_status(clEnqueueFillBuffer(buffer->context->queue, buffer->native, &zero,
                                                sizeof zero, (size_t)done, size, 0, NULL, NULL),
                            "clEnqueueFillBuffer"));
    }
    return STENCIL_OK;
}

/* Drivers allocate on first use, so waiting for this is also where a lack of memory shows. It harms
 * no other data and is therefore not sticky. */
static stencil_status clear(struct st_buffer *buffer, int64_t bytes, bool waits)
{
    cl_command_queue queue = buffer->context->queue;
    ST_TRY(prefer_large_pages(buffer, bytes));
    ST_TRY(queue_zeros(buffer, bytes));
    return waits ? st_cl_status(clFinish(queue), "clFinish") : st_context_flush(buffer->context);
}

stencil_status st_buffer_clear(struct st_buffer *buffer, int64_t bytes)
{
    ST_TRY(st_context_check(buffer->context));
    return queue_zeros(buffer, bytes);
}

static stencil_status create_zeros(stencil_context *context, int64_t bytes, bool waits,
                                   struct st_buffer **buffer)
{
    const int64_t whole_words = st_round_up(st_max(bytes, 1), sizeof(cl_uint));
    /* Memory that has been released comes free only when the work that uses it is done. */
    ST_TRY(waits ? st_context_finish(context) : STENCIL_OK);
    ST_TRY(allocate(context, CL_MEM_READ_WRITE, whole_words, NULL, buffer));
    return keep_if_ok(clear(*buffer, whole_words, waits), buffer);
}

stencil_status st_buffer_create(stencil_context *context, int64_t bytes, struct st_buffer **buffer)
{
    return create_zeros(context, bytes, true, buffer);
}

stencil_status st_buffer_create_in_background(stencil_context *context, int64_t bytes,
                                              struct st_buffer **buffer)
{
    return create_zeros(context, bytes, !context->traits.is_cpu, buffer);
}

stencil_status st_buffer_create_from(stencil_context *context, int64_t bytes, const void *data,
                                     struct st_buffer **buffer)
{
    if (bytes == 0) {
        return st_buffer_create(context, bytes, buffer);
    }
    const union {
        const void *given;
        void *as_opencl_declares_it;
    } contents = {data};
    return allocate(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                    contents.as_opencl_declares_it, buffer);
}

stencil_status st_buffer_borrow(stencil_context *context, int64_t bytes, struct st_buffer **buffer)
{
    if (bytes > context->scratch_bytes) {
        struct st_buffer *larger = NULL;
        ST_TRY(st_buffer_create(context, bytes, &larger));
        st_buffer_destroy(context->scratch);
        context->scratch = larger;
        context->scratch_bytes = bytes;
        /* The count is of what the context's children hold. */
        context->memory_held -= larger->bytes_held;
        larger->bytes_held = 0;
    }
    *buffer = context->scratch;
    return STENCIL_OK;
}

stencil_status st_buffer_create_pinned(stencil_context *context, int64_t bytes,
                                       struct st_buffer **buffer, void **host)
{
    ST_TRY(allocate(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, buffer));
    const struct st_bytes all = {0, bytes};
    return keep_if_ok(map(*buffer, all, CL_MAP_READ | CL_MAP_WRITE, CL_TRUE, host), buffer);
}

static stencil_status query(cl_mem native, cl_mem_info what, size_t size, void *value)
{
    return st_cl_status(clGetMemObjectInfo(native, what, size, value, NULL), "clGetMemObjectInfo");
}

stencil_status st_buffer_wrap(stencil_context *context, void *native, int64_t bytes,
                              struct st_buffer **buffer)
{
    cl_context owner = NULL;
    size_t size = 0;
    cl_mem_flags flags = 0;
    cl_mem_object_type type = 0;
    ST_TRY(query(native, CL_MEM_TYPE, sizeof type, &type));
    ST_REQUIRE(type == CL_MEM_OBJECT_BUFFER,
               "the memory object is no buffer, but an image or a pipe");
    ST_TRY(query(native, CL_MEM_CONTEXT, sizeof(cl_context), &owner));
    ST_TRY(query(native, CL_MEM_SIZE, sizeof size, &size));
    ST_TRY(query(native, CL_MEM_FLAGS, sizeof flags, &flags));
    ST_REQUIRE(owner == context->native, "the buffer belongs to another OpenCL context; create "
                                         "the stencil context from a queue of that one");
    ST_REQUIRE(!(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)),
               "the buffer is read-only or write-only; create it with CL_MEM_READ_WRITE");
    ST_REQUIRE((uint64_t)bytes <= size, "the buffer has %zu bytes, and the field needs %" PRId64,
               size, bytes);
    ST_TRY(st_cl_status(clRetainMemObject(native), "clRetainMemObject"));
    return adopt(context, native, 0, buffer);
}

void *st_buffer_native(const struct st_buffer *buffer)
{
    return buffer->native;
}

void st_buffer_destroy(struct st_buffer *buffer)
{
    if (buffer) {
        st_cl_released(buffer->context, unmap(buffer), "clEnqueueUnmapMemObject");
        ST_CL_RELEASE(buffer->context, clReleaseMemObject, buffer->native);
        buffer->context->memory_held -= buffer->bytes_held;
        free(buffer);
    }
}

stencil_status st_buffer_write(struct st_buffer *buffer, struct st_bytes range, const void *data)
{
    stencil_context *context = buffer->context;
    ST_TRY(st_context_check(context));
    const cl_int result =
        clEnqueueWriteBuffer(context->queue, buffer->native, CL_TRUE, (size_t)range.offset,
                             (size_t)range.size, data, 0, NULL, st_timers_event(context));
    return st_queued(context, STENCIL_TIMER_TRANSFER, result, "clEnqueueWriteBuffer");
}

stencil_status st_buffer_read(struct st_buffer *buffer, struct st_bytes range, void *data)
{
    stencil_context *context = buffer->context;
    ST_TRY(st_context_check(context));
    const cl_int result =
        clEnqueueReadBuffer(context->queue, buffer->native, CL_TRUE, (size_t)range.offset,
                            (size_t)range.size, data, 0, NULL, st_timers_event(context));
    return st_queued(context, STENCIL_TIMER_TRANSFER, result, "clEnqueueReadBuffer");
}

stencil_status st_buffer_copy(struct st_buffer *to, struct st_buffer *from, struct st_bytes range)
{
    stencil_context *context = to->context;
    ST_TRY(st_context_check(context));
    const cl_int result = clEnqueueCopyBuffer(
        context->queue, from->native, to->native, (size_t)range.offset, (size_t)range.offset,
        (size_t)range.size, 0, NULL, st_timers_event(context));
    return st_queued(context, STENCIL_TIMER_KERNEL, result, "clEnqueueCopyBuffer");
}

stencil_status st_buffer_map(struct st_buffer *buffer, struct st_bytes range, enum st_access access,
                             void **host)
{
    const cl_map_flags flags =
        access == ST_FOR_READING ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    return map(buffer, range, flags, CL_FALSE, host);
}

stencil_status st_buffer_unmap(struct st_buffer *buffer)
{
    return st_cl_sticky(buffer->context, unmap(buffer), "clEnqueueUnmapMemObject");
}
