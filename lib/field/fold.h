/* The host's half of kernels/field/fold.cl: from partial results to one total on every rank. */
#ifndef ST_FIELD_FOLD_H
#define ST_FIELD_FOLD_H

#include "launch/launch.h"

#define ST_LIMB_BASE (INT64_C(1) << ST_LIMB_BITS)

enum st_fold {
    ST_FOLD_GREATEST, /* of each integer */
    ST_FOLD_SUM,      /* of each integer, wrapping around */
    /* The integers are the limbs of one number, and its level. The total has one more limb in front
     * for the carries, and the others lie in [0, ST_LIMB_BASE). */
    ST_FOLD_LIMBS
};

struct st_total {
    int64_t of[ST_PARTIAL_SIZE];
};

/* Collective. Runs `rule` over this rank's `box`, unless `status` says that it could not be had.
 * Its arguments are set up to the buffer of partial results, which the box and the operands follow.
 */
stencil_status st_fold(const stencil_grid *grid, struct st_box box, stencil_status status,
                       const struct st_rule *rule, enum st_fold fold, int count,
                       const struct st_operand *operands, struct st_total *total);

#endif
