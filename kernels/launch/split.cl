/* Loading and storing a vector whose lanes are split between two places. Those whose bit is set in
 * `lanes` lie side by side from `chosen` on, and the others from `others` on. No further memory is
 * touched. */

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

INLINE vreal load_split(uint lanes, __global const real *chosen, __global const real *others)
{
    return EXPANDING_LOAD((__global const vreal *)chosen,
                          EXPANDING_LOAD((__global const vreal *)others, (vreal)0, ~lanes), lanes);
}

/* The instruction that both compresses and stores is slower on AMD's processors. */
INLINE void store_split(uint lanes, __global real *chosen, __global real *others, vreal value)
{
    const uint count = count_bits(lanes);
    MASKED_STORE(chosen, COMPRESS(value, value, lanes), (1U << count) - 1);
    MASKED_STORE(others, COMPRESS(value, value, ~lanes), ((1U << LANES) - 1) >> count);
}

#else

INLINE vreal load_split(uint lanes, __global const real *chosen, __global const real *others)
{
    real values[LANES];
    FOR_EACH_LANE (lane) {
        const uint is_chosen = lanes >> lane & 1;
        values[lane] = *(is_chosen ? chosen : others);
        chosen += is_chosen;
        others += 1 - is_chosen;
    }
    return load_lanes(values);
}

INLINE void store_split(uint lanes, __global real *chosen, __global real *others, vreal value)
{
    real values[LANES];
    store_lanes(value, values);
    FOR_EACH_LANE (lane) {
        const uint is_chosen = lanes >> lane & 1;
        *(is_chosen ? chosen : others) = values[lane];
        chosen += is_chosen;
        others += 1 - is_chosen;
    }
}

#endif
