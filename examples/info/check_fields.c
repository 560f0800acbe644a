/* Fields, reductions and the caller's own kernels. */
#include "checks.h"

#include <math.h>

/* Without a pattern that a wrong stride could keep, and exact in half precision. */
static double speckle(const struct place *at)
{
    const int64_t mixed = 7 * at->index[0] + 31 * at->index[1] + 101 * at->index[2];
    return (double)((mixed + 59 * (int64_t)at->component) % 251) / 256;
}

/* Through the other layout, 16-bit storage and packed rows, in several allocations. */
stencil_status check_transfers(struct trial *trial)
{
    enum { COMPONENTS = 3, BYTES_PER_ALLOCATION = 100000 };
    const stencil_layout other = trial->program->layout == STENCIL_SOA ? STENCIL_AOS : STENCIL_SOA;
    stencil_field *original;
    stencil_field *copy;
    stencil_field **narrow = trial_slot(trial);
    TRY(stencil_context_set_allocation_limit(trial->program->context, BYTES_PER_ALLOCATION));
    TRY(trial_grid(trial, (struct shape){3, .size = {141, 6, 29}}));
    TRY(trial_field(trial, COMPONENTS, speckle, &original));
    TRY(trial_field(trial, COMPONENTS, NULL, &copy));
    TRY(stencil_field_create(trial->grid, STENCIL_F16, COMPONENTS, other, narrow));
    TRY(program_agree(trial->program, stencil_field_copy(*narrow, original)));
    TRY(stencil_field_set_row_layout(*narrow, STENCIL_ROWS_PACKED));
    TRY(program_agree(trial->program, stencil_field_copy(copy, *narrow)));
    return trial_compare(trial, copy, 1, speckle);
}

/* -1, -2, -3 and so on through the grid. */
static double countdown(const struct place *at)
{
    return -(double)(1 + at->index[0] + at->shape->size[0] * at->index[1]);
}

stencil_status check_reductions(struct trial *trial)
{
    enum { NX = 301, NY = 47 };
    const double n = NX * NY;
    const double sum = n * (n + 1) / 2;
    const double squares = sum * (2 * n + 1) / 3;
    const struct {
        stencil_reduction reduction;
        double exact;
    } answers[] = {{STENCIL_REDUCE_SUM, -sum},   {STENCIL_REDUCE_MIN, -n},
                   {STENCIL_REDUCE_MAX, -1},     {STENCIL_REDUCE_NORM_1, sum},
                   {STENCIL_REDUCE_NORM_MAX, n}, {STENCIL_REDUCE_NORM_2, sqrt(squares)}};
    stencil_field *field;
    double found;
    TRY(trial_grid(trial, (struct shape){2, .size = {NX, NY}}));
    TRY(trial_field(trial, 1, countdown, &field));
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        TRY(stencil_field_reduce(field, 0, answers[i].reduction, &found));
        trial_note(trial, found, answers[i].exact, answers[i].exact);
    }
    TRY(stencil_field_dot(field, field, 0, &found));
    trial_note(trial, found, squares, squares);
    return STENCIL_OK;
}

/* A pattern that moves along the diagonal of a torus comes back, here somewhat fainter. */
stencil_status check_user_kernel(struct trial *trial)
{
    enum { NX = 141, NY = NX / 3 };
    const double gain = 255.0 / 256;
    stencil_field *u;
    stencil_field *next;
    TRY(trial_grid(trial, (struct shape){2, {NX, NY}, .periodic = {true, true}}));
    TRY(trial_field(trial, 1, speckle, &u));
    TRY(trial_field(trial, 1, NULL, &next));
    TRY(program_agree(
        trial->program,
        stencil_kernel_create(trial->grid, 1, "next = gain * u(-1, 1);", &trial->kernel)));
    TRY(stencil_kernel_bind_input(trial->kernel, "u", u));
    TRY(stencil_kernel_bind_output(trial->kernel, "next", next));
    TRY(stencil_kernel_rotate(trial->kernel, "u", "next"));
    TRY(stencil_kernel_set_scalar(trial->kernel, "gain", gain));
    TRY(stencil_kernel_run(trial->kernel, NX));
    return trial_compare(trial, u, pow(gain, NX), speckle);
}
