/* Loading and storing a vector whose lanes are split between two places. Those whose bit is set in
 * `lanes` lie side by side from `chosen` on, and the others from `others` on. No further memory is
 * touched. */

#include "lanes.cl"

enum { ALL_LANES = (1 << LANES) - 1 };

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
    MASKED_STORE(others, COMPRESS(value, value, ~lanes), ALL_LANES >> count);
}

#elif defined(HAVE_MASKED_REALS) && defined(__AVX2__)

/* For each choice among eight words, in a hexadecimal digit each: how many chosen ones come before
 * a word; and which is the first, second and further chosen one. */
#define RANK(bits, word) __builtin_popcount((bits) & ((1 << (word)) - 1))
#define RANK_DIGIT(bits, word) (RANK(bits, word) << 4 * (word))
#define WORD_DIGIT(bits, word) (((bits) >> (word)&1) * (word) << 4 * RANK(bits, word))
#define DIGITS(of, b) (of(b, 1) | of(b, 2) | of(b, 3) | of(b, 4) | of(b, 5) | of(b, 6) | of(b, 7))
#define FOUR(of, b) DIGITS(of, b), DIGITS(of, b + 1), DIGITS(of, b + 2), DIGITS(of, b + 3)
#define SIXTEEN(of, b) FOUR(of, b), FOUR(of, b + 4), FOUR(of, b + 8), FOUR(of, b + 12)
#define QUARTER(of, b) SIXTEEN(of, b), SIXTEEN(of, b + 16), SIXTEEN(of, b + 32), SIXTEEN(of, b + 48)
#define TABLE(of) QUARTER(of, 0), QUARTER(of, 64), QUARTER(of, 128), QUARTER(of, 192)
__constant int ranks_of_words[256] = {TABLE(RANK_DIGIT)};
__constant int chosen_words[256] = {TABLE(WORD_DIGIT)};

/* A double is two words. */
INLINE vreal reordered(vreal value, __constant const int *table, uint lanes)
{
    const uint words =
        LANES == 8 ? lanes
                   : 3 * ((lanes & 1) | (lanes & 2) << 1 | (lanes & 4) << 2 | (lanes & 8) << 3);
    const int8 order = (int8)table[words] >> (int8)(0, 4, 8, 12, 16, 20, 24, 28);
    return as_vreal(__builtin_ia32_permvarsf256(as_float8(value), order));
}

INLINE vreal load_chosen(uint lanes, __global const real *first)
{
    const vreal packed = MASKED_LOAD((__global const vreal *)first, first_lanes(count_bits(lanes)));
    return reordered(packed, ranks_of_words, lanes);
}

INLINE void store_chosen(uint lanes, __global real *first, vreal value)
{
    MASKED_STORE((__global vreal *)first, first_lanes(count_bits(lanes)),
                 reordered(value, chosen_words, lanes));
}

INLINE vreal load_split(uint lanes, __global const real *chosen, __global const real *others)
{
    const vmask is_chosen = (vword)lanes << (8 * REAL_BYTES - 1 - LANE_NUMBERS);
    return is_chosen ? load_chosen(lanes, chosen) : load_chosen(lanes ^ ALL_LANES, others);
}

INLINE void store_split(uint lanes, __global real *chosen, __global real *others, vreal value)
{
    store_chosen(lanes, chosen, value);
    store_chosen(lanes ^ ALL_LANES, others, value);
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
