/* Stands in for clfft.c in a build without clFFT. */
#include "base/error.h"
#include "transform/fft_plan.h"

static stencil_status refuse(void)
{
    return ST_FAIL(STENCIL_ERROR_UNSUPPORTED, "this build has no clFFT (-Dclfft=enabled)");
}

stencil_status st_fft_plan_create(stencil_context *context, struct st_fft_batch batch,
                                  struct st_fft_plan **plan)
{
    (void)context;
    (void)batch;
    *plan = NULL;
    return refuse();
}

void st_fft_plan_destroy(struct st_fft_plan *plan)
{
    (void)plan;
}

stencil_status st_fft_plan_run(struct st_fft_plan *plan)
{
    (void)plan;
    return refuse();
}
