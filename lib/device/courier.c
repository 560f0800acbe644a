#include "device/courier.h"

#include "device/native.h"

#include <stdlib.h>
#include <string.h>

struct st_courier {
    struct st_buffer *pinned;
    void *host;
    int64_t bytes;
    struct st_fence *arrival;
};

stencil_status st_courier_create(stencil_context *context, int64_t most_bytes,
                                 struct st_courier **courier)
{
    struct st_courier *made = st_allocate(1, sizeof *made);
    if (!made) {
        return STENCIL_ERROR_MEMORY;
    }
    const stencil_status status =
        st_buffer_create_pinned(context, most_bytes, &made->pinned, &made->host);
    if (status != STENCIL_OK) {
        free(made);
        return status;
    }
    *courier = made;
    return STENCIL_OK;
}

/* The memory outlasts a transfer that is under way, since it is unmapped through the same queue. */
void st_courier_destroy(struct st_courier *courier)
{
    if (courier) {
        st_fence_drop(courier->pinned->context, &courier->arrival);
        st_buffer_destroy(courier->pinned);
        free(courier);
    }
}

stencil_status st_courier_fetch(struct st_courier *courier, struct st_buffer *from,
                                struct st_bytes range)
{
    stencil_context *context = from->context;
    ST_TRY(st_context_check(context));
    st_fence_drop(context, &courier->arrival);
    courier->bytes = range.size;
    const cl_int result =
        clEnqueueReadBuffer(context->queue, from->native, CL_FALSE, (size_t)range.offset,
                            (size_t)range.size, courier->host, 0, NULL, st_timers_event(context));
    ST_TRY(st_queued(context, STENCIL_TIMER_TRANSFER, result, "clEnqueueReadBuffer"));
    return st_fence_place(context, &courier->arrival);
}

stencil_status st_courier_collect(struct st_courier *courier, void *data)
{
    stencil_context *context = courier->pinned->context;
    ST_TRY(st_context_check(context));
    ST_TRY(st_fence_pass(context, &courier->arrival));
    memcpy(data, courier->host, (size_t)courier->bytes);
    return STENCIL_OK;
}

stencil_status st_courier_deliver(struct st_courier *courier, struct st_buffer *to,
                                  struct st_bytes range, const void *data)
{
    stencil_context *context = to->context;
    ST_TRY(st_context_check(context));
    memcpy(courier->host, data, (size_t)range.size);
    const cl_int result =
        clEnqueueWriteBuffer(context->queue, to->native, CL_FALSE, (size_t)range.offset,
                             (size_t)range.size, courier->host, 0, NULL, st_timers_event(context));
    return st_queued(context, STENCIL_TIMER_TRANSFER, result, "clEnqueueWriteBuffer");
}
