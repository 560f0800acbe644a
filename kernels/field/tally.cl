/* Sums of reals that have the same bits in any order. */

#include "fold.cl"

#define FRACTION_BITS (REAL_BYTES == 8 ? DBL_MANT_DIG - 1 : FLT_MANT_DIG - 1)
#define BIAS (REAL_BYTES == 8 ? DBL_MAX_EXP - 1 : FLT_MAX_EXP - 1)

/* A sum in fixed point (Demmel and Nguyen, 2015). Terms are cut into limbs at places that are the
 * same for all, and the limbs from the highest that any term has reached are added up, each apart.
 * So what is lost does not depend on the order of the terms. */
typedef struct {
    vlong limbs[ST_LIMBS];
    int level;
} tally;

INLINE void raise_level(tally *sum, int level)
{
    FOR_ROLLED (turn, 0, min(level - sum->level, (int)ST_LIMBS)) {
        FOR_UNROLLED (back, 1, ST_LIMBS) {
            sum->limbs[ST_LIMBS - back] = sum->limbs[ST_LIMBS - back - 1];
        }
        sum->limbs[0] = 0;
    }
    sum->level = level;
}

/* Level n is that of the biased exponents from n `width` on. A square's limb takes half as many. */
INLINE void add_term(tally *sum, vreal value, bool squares)
{
    const int width = squares ? ST_LIMB_BITS / 2 : ST_LIMB_BITS;
    const vword exponent = as_vword(fabs(value)) >> FRACTION_BITS;
    if (any_lane(exponent >= (WORD)min((sum->level + 1) * width, 2 * BIAS + 1))) {
        const int highest = (int)combine_lanes(GREATEST, convert_vlong(exponent));
        raise_level(sum, highest > 2 * BIAS ? ST_NOT_FINITE_LEVEL : highest / width);
    }
    if (sum->level != ST_NOT_FINITE_LEVEL) {
        vreal rest =
            value * as_vreal((vword)((WORD)(2 * BIAS - sum->level * width) << FRACTION_BITS));
        rest = squares ? rest * rest : rest;
        FOR_UNROLLED (limb, 0, ST_LIMBS) {
            const WIDE(int) whole = WIDE(convert_int)(rest);
            sum->limbs[limb] += convert_vlong(whole);
            rest = (rest - convert_vreal(whole)) * (real)(1 << ST_LIMB_BITS);
        }
    }
}

INLINE void publish_tally(tally sum, __local long *scratch, __global long *partials)
{
    raise_level(&sum, (int)publish(GREATEST, (vlong)sum.level, ST_LEVEL, scratch, partials));
    FOR_UNROLLED (limb, 0, ST_LIMBS) {
        publish(SUM, sum.limbs[limb], limb, scratch, partials);
    }
}
