/* Small transfers that do not stop the queue. */
#ifndef ST_DEVICE_COURIER_H
#define ST_DEVICE_COURIER_H

#include "device/buffer.h"

/* Carries a few bytes between the host and a buffer, in the order of the queue, without waiting.
 * It has pinned memory of its own, since drivers wait after all for a transfer to any other. */
struct st_courier;

stencil_status st_courier_create(stencil_context *context, int64_t most_bytes,
                                 struct st_courier **courier);
void st_courier_destroy(struct st_courier *courier);

stencil_status st_courier_fetch(struct st_courier *courier, struct st_buffer *from,
                                struct st_bytes range);
/* Waits for the latest fetch, but for nothing queued after it, and copies what it brought. */
stencil_status st_courier_collect(struct st_courier *courier, void *data);

/* The host must have waited for the queue since the courier's previous errand. */
stencil_status st_courier_deliver(struct st_courier *courier, struct st_buffer *to,
                                  struct st_bytes range, const void *data);

#endif
