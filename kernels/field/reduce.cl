/* Reductions over a field. Each turns the values into integers, and folds those. */

#include "kernels/launch/any_type.cl"
#include "tally.cl"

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

__kernel void add_terms(const long term, REDUCTION_ARGUMENTS)
{
    __local long scratch[ST_MAX_GROUP];
    tally sum = {{0}, 0};
    FOR_EACH_SPAN_IN_TURN (at, box) {
        for (int c = 0; c < components; c++) {
            add_term(&sum, term_at(term, FIELD(a), FIELD(b), at, c), term == ST_TERM_SQUARE);
        }
    }
    publish_tally(sum, scratch, partials);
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
