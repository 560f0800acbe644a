/* clFFT: forward complex transforms in place. Any thread may call these. */
#ifndef ST_TRANSFORM_FFT_PLAN_H
#define ST_TRANSFORM_FFT_PLAN_H

#include "device/buffer.h"

#include <stencil/field.h>

/* `rows` packed rows of `length` complex numbers. */
struct st_fft_batch {
    stencil_type type;
    int64_t length, rows;
    struct st_buffer *buffer;
};

struct st_fft_plan;

/* Tries the plan out on the buffer, which must hold zeros and outlive it. */
stencil_status st_fft_plan_create(stencil_context *context, struct st_fft_batch batch,
                                  struct st_fft_plan **plan);
void st_fft_plan_destroy(struct st_fft_plan *plan);

stencil_status st_fft_plan_run(struct st_fft_plan *plan);

#endif
