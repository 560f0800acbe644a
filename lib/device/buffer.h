/* Device memory. Commands run in the order in which they are queued. */
#ifndef ST_DEVICE_BUFFER_H
#define ST_DEVICE_BUFFER_H

#include "device/queue.h"

struct st_buffer;

/* Refuses, with the figures, `bytes` more than the device has room for. */
stencil_status st_check_room(const stencil_context *context, int64_t bytes);

/* A buffer of zeros. Its owner keeps the context alive. */
stencil_status st_buffer_create(stencil_context *context, int64_t bytes, struct st_buffer **buffer);

/* The same for a buffer that only the context's own queue will use. A CPU then touches the pages
 * while the host goes on, which takes about as long as loading a program. */
stencil_status st_buffer_create_in_background(stencil_context *context, int64_t bytes,
                                              struct st_buffer **buffer);

/* A buffer that holds a copy of `data`. Does not wait for the queue. */
stencil_status st_buffer_create_from(stencil_context *context, int64_t bytes, const void *data,
                                     struct st_buffer **buffer);

/* A buffer of at least `bytes` that the context keeps and lends. Its contents last for one call. */
stencil_status st_buffer_borrow(stencil_context *context, int64_t bytes, struct st_buffer **buffer);

/* Page-locked host memory, which a GPU reads and writes at full speed. `*host` is valid until the
 * buffer is destroyed. */
stencil_status st_buffer_create_pinned(stencil_context *context, int64_t bytes,
                                       struct st_buffer **buffer, void **host);

/* Retains the caller's cl_mem, which must hold `bytes` and belong to this context. */
stencil_status st_buffer_wrap(stencil_context *context, void *native, int64_t bytes,
                              struct st_buffer **buffer);
void *st_buffer_native(const struct st_buffer *buffer);

void st_buffer_destroy(struct st_buffer *buffer);

struct st_bytes {
    int64_t offset, size;
};

/* These two block. */
stencil_status st_buffer_write(struct st_buffer *buffer, struct st_bytes range, const void *data);
stencil_status st_buffer_read(struct st_buffer *buffer, struct st_bytes range, void *data);

/* Queues zeros for the first `bytes`, which are whole words. */
stencil_status st_buffer_clear(struct st_buffer *buffer, int64_t bytes);

stencil_status st_buffer_copy(struct st_buffer *to, struct st_buffer *from, struct st_bytes range);

enum st_access { ST_FOR_READING, ST_FOR_OVERWRITING };

/* `*host` may be used once a fence placed afterwards has been passed. */
stencil_status st_buffer_map(struct st_buffer *buffer, struct st_bytes range, enum st_access access,
                             void **host);
/* Does nothing to a buffer that is not mapped. */
stencil_status st_buffer_unmap(struct st_buffer *buffer);

/* Transfers on the side queue, so that a GPU's copy engines work while its kernels run. */

/* Follows the work queued so far. `data` is complete once `*fence` has been passed. */
stencil_status st_buffer_read_aside(struct st_buffer *buffer, struct st_bytes range, void *data,
                                    struct st_fence **fence);
/* Starts at once, so no work queued so far may use the buffer; later work waits for it. `data` is
 * in use until the fence of a later read has been passed. */
stencil_status st_buffer_write_aside(struct st_buffer *buffer, struct st_bytes range,
                                     const void *data);

#endif
