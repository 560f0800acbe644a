#include "field/fold.h"

#include "base/checked.h"
#include "base/error.h"

#include <stdlib.h>

/* Enough to fill a GPU, and few enough to read back at once. */
enum { MOST_GROUPS = 2048 };

struct partials {
    struct st_buffer *on_device;
    struct st_total *on_host;
};

/* Each limb's sum is kept in two halves, since nothing may be carried into the next limb before the
 * level is final. */
struct folding {
    enum st_fold fold;
    struct st_total total;
    int64_t halves[ST_LIMBS][2];
};

static void raise_level(struct folding *sum, int64_t level)
{
    const int64_t rise = level - sum->total.of[ST_LEVEL];
    for (int limb = ST_LIMBS - 1; limb >= 0 && rise > 0; limb--) {
        for (int half = 0; half < 2; half++) {
            sum->halves[limb][half] = limb >= rise ? sum->halves[limb - rise][half] : 0;
        }
    }
    sum->total.of[ST_LEVEL] += st_max(rise, 0);
}

static void fold_partial(struct folding *so_far, struct st_total partial)
{
    int64_t *total = so_far->total.of;
    if (so_far->fold == ST_FOLD_LIMBS) {
        raise_level(so_far, partial.of[ST_LEVEL]);
        const int64_t lag = total[ST_LEVEL] - partial.of[ST_LEVEL];
        for (int64_t limb = lag; limb < ST_LIMBS; limb++) {
            so_far->halves[limb][0] += partial.of[limb - lag] / ST_LIMB_BASE;
            so_far->halves[limb][1] += partial.of[limb - lag] % ST_LIMB_BASE;
        }
        return;
    }
    for (int i = 0; i < ST_PARTIAL_SIZE; i++) {
        total[i] = so_far->fold == ST_FOLD_GREATEST
                       ? st_max(total[i], partial.of[i])
                       : (int64_t)((uint64_t)total[i] + (uint64_t)partial.of[i]);
    }
}

/* Collective. */
static stencil_status add_limbs(struct st_comm *comm, stencil_status status, struct folding *sum)
{
    int64_t *digits = sum->total.of;
    int64_t level = digits[ST_LEVEL];
    ST_TRY(st_agree_and_combine(comm, status, ST_GREATEST, 1, &level));
    raise_level(sum, level);
    for (int limb = 0; limb < ST_LIMBS; limb++) {
        digits[limb] += sum->halves[limb][0];
        digits[limb + 1] += sum->halves[limb][1];
    }
    ST_TRY(st_comm_combine(comm, ST_SUM, ST_LIMBS + 1, digits));
    for (int i = ST_LIMBS; i > 0; i--) {
        const int64_t digit = (digits[i] % ST_LIMB_BASE + ST_LIMB_BASE) % ST_LIMB_BASE;
        digits[i - 1] += (digits[i] - digit) / ST_LIMB_BASE;
        digits[i] = digit;
    }
    return STENCIL_OK;
}

static stencil_status fold_pieces(struct st_box box, const struct st_rule *rule, int count,
                                  const struct st_operand *operands, struct partials partials,
                                  struct folding *so_far)
{
    st_push_buffer(rule->kernel, partials.on_device);
    const int first = st_kernel_tell(rule->kernel);
    struct st_box piece;
    while (st_bind_next_piece(rule, first, &box, count, operands, &piece)) {
        const struct st_launch_size size = st_size_for_box(rule, piece, MOST_GROUPS);
        const int64_t groups = size.groups[0] * size.groups[1] * size.groups[2];
        const struct st_bytes used = {0, groups * (int64_t)sizeof *partials.on_host};
        ST_TRY(st_launch(rule->kernel, size));
        ST_TRY(st_buffer_read(partials.on_device, used, partials.on_host));
        for (int64_t group = 0; group < groups; group++) {
            fold_partial(so_far, partials.on_host[group]);
        }
    }
    return STENCIL_OK;
}

static stencil_status allocate(stencil_context *context, struct partials *partials)
{
    const int64_t bytes = MOST_GROUPS * (int64_t)sizeof *partials->on_host;
    partials->on_host = st_allocate(bytes, 1);
    return partials->on_host ? st_buffer_borrow(context, bytes, &partials->on_device)
                             : STENCIL_ERROR_MEMORY;
}

stencil_status st_fold(const stencil_grid *grid, struct st_box box, stencil_status status,
                       const struct st_rule *rule, enum st_fold fold, int count,
                       const struct st_operand *operands, struct st_total *total)
{
    struct folding so_far = {.fold = fold};
    for (int i = 0; i < ST_PARTIAL_SIZE; i++) {
        so_far.total.of[i] = fold == ST_FOLD_GREATEST ? INT64_MIN : 0;
    }
    struct partials partials = {0};
    if (status == STENCIL_OK) {
        status = allocate(grid->context, &partials);
    }
    if (status == STENCIL_OK) {
        status = fold_pieces(box, rule, count, operands, partials, &so_far);
    }
    free(partials.on_host);

    const enum st_combine how = fold == ST_FOLD_GREATEST ? ST_GREATEST : ST_SUM;
    status = fold == ST_FOLD_LIMBS
                 ? add_limbs(grid->comm, status, &so_far)
                 : st_agree_and_combine(grid->comm, status, how, ST_PARTIAL_SIZE, so_far.total.of);
    *total = so_far.total;
    return status;
}
