/* Reductions over a field. Each turns the values into integers, and folds those. */

#include "fold.cl"
#include "kernels/launch/any_type.cl"

#define vulong WIDE(ulong)
#define as_vulong WIDE(as_ulong)
#define as_vlong WIDE(as_long)

#define REDUCTION_ARGUMENTS                                                                        \
    const long components, __global long *partials, const struct st_box box, FIELD_ARGUMENT(a),    \
        FIELD_ARGUMENT(b)

/* `value` in the span's cells, and `otherwise` in the lanes past its end. The mask is made in 64
 * bits, since Mesa 22.3 chooses wrongly on one that was widened. */
INLINE vlong within(span at, vlong value, long otherwise)
{
    return convert_vlong(LANE_NUMBERS) < length_of(at) ? value : (vlong)otherwise;
}

/* A square is left to the caller, who scales it first lest it overflow. */
INLINE vreal term_at(long term, field a, field b, span at, int c)
{
    const vreal value = load_any(cells_of(at), a, at, c);
    if (term == ST_TERM_PRODUCT) {
        return value * load_any(cells_of(at), b, at, c);
    }
    return term == ST_TERM_MAGNITUDE ? fabs(value) : value;
}

/* An integer that orders as the number does, with NaN beyond the infinities. */
INLINE vlong order_key(vreal value)
{
    const vlong bits = convert_vlong(as_vword(value));
    const long magnitude = REAL_BYTES == 8 ? LONG_MAX : INT_MAX;
    return bits ^ ((bits >> 63) & magnitude);
}

/* The cells' positions in the whole grid, counted x fastest. */
INLINE vlong position(span at, long nx, long ny)
{
    return at.x + nx * (at.y + ny * at.z) + convert_vlong(LANE_NUMBERS);
}

/* The greatest key, and the complement of the least. */
__kernel void find_range(const long term, REDUCTION_ARGUMENTS)
{
    __local long scratch[ST_MAX_GROUP];
    vlong high = LONG_MIN;
    vlong low = LONG_MIN;
    FOR_EACH_SPAN_IN_TURN (at, box) {
        for (int c = 0; c < components; c++) {
            const vlong key = order_key(term_at(term, FIELD(a), FIELD(b), at, c));
            high = max(high, within(at, key, LONG_MIN));
            low = max(low, within(at, ~key, LONG_MIN));
        }
    }
    publish(GREATEST, high, 0, scratch, partials);
    publish(GREATEST, low, 1, scratch, partials);
}

/* The complement of the first position whose value is `wanted`, or NaN. */
__kernel void find_value(const real wanted, const long nx, const long ny, REDUCTION_ARGUMENTS)
{
    __local long scratch[ST_MAX_GROUP];
    vlong first = LONG_MIN;
    FOR_EACH_SPAN_IN_TURN (at, box) {
        for (int c = 0; c < components; c++) {
            const vreal value = load_any(cells_of(at), FIELD(a), at, c);
            const vlong found = convert_vlong(value == wanted || value != value) != 0;
            first = max(first, within(at, found ? ~position(at, nx, ny) : LONG_MIN, LONG_MIN));
        }
    }
    publish(GREATEST, first, 0, scratch, partials);
}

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

__kernel void add_terms(const long term, REDUCTION_ARGUMENTS)
{
    __local long scratch[ST_MAX_GROUP];
    tally sum = {{0}, 0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        for (int c = 0; c < components; c++) {
            add_term(&sum, term_at(term, FIELD(a), FIELD(b), at, c), term == ST_TERM_SQUARE);
        }
    }
    raise_level(&sum, (int)publish(GREATEST, (vlong)sum.level, ST_LEVEL, scratch, partials));
    FOR_UNROLLED (limb, 0, ST_LIMBS) {
        publish(SUM, sum.limbs[limb], limb, scratch, partials);
    }
}

/* The output function of SplitMix64 (Steele, Lea and Flood, 2014). */
INLINE vulong scramble(vulong bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

__kernel void add_hashes(const long nx, const long ny, REDUCTION_ARGUMENTS)
{
    __local long scratch[ST_MAX_GROUP];
    vulong sum = 0;
    FOR_EACH_SPAN_IN_TURN (at, box) {
        for (int c = 0; c < components; c++) {
            const vlong bits = convert_vlong(as_vword(load_any(cells_of(at), FIELD(a), at, c)));
            const vulong place = as_vulong(position(at, nx, ny) * components + c + 1);
            const vulong hash = scramble(scramble(place) ^ as_vulong(bits));
            sum += as_vulong(within(at, as_vlong(hash), 0));
        }
    }
    publish(SUM, as_vlong(sum), 0, scratch, partials);
}
