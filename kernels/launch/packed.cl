/* Loading and storing some lanes, whose values lie side by side in memory. Bit l of `lanes` selects
 * lane l. No memory is touched beyond those values. */

#include "lanes.cl"

/* PoCL's popcount takes a dozen instructions. */
INLINE uint count_bits(uint bits)
{
#if defined(__clang__) && defined(__x86_64__)
    return __builtin_popcount(bits);
#else
    return popcount(bits);
#endif
}

#ifdef COMPRESS

INLINE vreal load_packed(uint lanes, __global const real *first, vreal otherwise)
{
    return EXPANDING_LOAD((__global const vreal *)first, otherwise, lanes);
}

/* The instruction that does both takes Zen 4 some 250 cycles. */
INLINE void store_packed(uint lanes, __global real *first, vreal value)
{
    MASKED_STORE(first, COMPRESS(value, value, lanes), (1U << count_bits(lanes)) - 1);
}

#else

#define FOR_EACH_BIT(lane, bits)                                                                   \
    _Pragma("unroll 1") for (uint left_ = (bits), lane; lane = 31 - clz(left_ & -left_), left_;    \
                             left_ &= left_ - 1)

INLINE vreal load_packed(uint lanes, __global const real *first, vreal otherwise)
{
    real values[LANES];
    store_lanes(otherwise, values);
    FOR_EACH_BIT(lane, lanes)
    {
        values[lane] = *first++;
    }
    return load_lanes(values);
}

INLINE void store_packed(uint lanes, __global real *first, vreal value)
{
    real values[LANES];
    store_lanes(value, values);
    FOR_EACH_BIT(lane, lanes)
    {
        *first++ = values[lane];
    }
}

#endif
