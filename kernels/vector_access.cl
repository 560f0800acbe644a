/* Loading and storing adjacent lanes in one instruction. x86 can do so under a mask, which OpenCL C
 * cannot express; elsewhere it takes a full mask, and lanes.cl goes lane by lane for the rest. */

#if defined(__clang__) && defined(__AVX512DQ__) && LANES * REAL_BYTES == 64

#if REAL_BYTES == 8
#define MASK_BITS __builtin_ia32_cvtq2mask512
#define MASKED_LOAD __builtin_ia32_loadupd512_mask
#define MASKED_STORE __builtin_ia32_storeupd512_mask
#else
#define MASK_BITS __builtin_ia32_cvtd2mask512
#define MASKED_LOAD __builtin_ia32_loadups512_mask
#define MASKED_STORE __builtin_ia32_storeups512_mask
#endif

INLINE bool any_lane(vmask mask)
{
    return MASK_BITS(mask) != 0;
}

INLINE bool is_adjacent_access(vmask mask, long stride)
{
    return stride == 1;
}

INLINE vreal load_adjacent(vmask mask, __global const real *first, vreal otherwise)
{
    return MASKED_LOAD(first, otherwise, MASK_BITS(mask));
}

INLINE void store_adjacent(vmask mask, __global real *first, vreal value)
{
    MASKED_STORE(first, value, MASK_BITS(mask));
}

#elif defined(__clang__) && defined(__AVX__) && LANES * REAL_BYTES == 32

#if REAL_BYTES == 8
#define MASK_BITS __builtin_ia32_movmskpd256
#define MASKED_LOAD __builtin_ia32_maskloadpd256
#define MASKED_STORE __builtin_ia32_maskstorepd256
#else
#define MASK_BITS __builtin_ia32_movmskps256
#define MASKED_LOAD __builtin_ia32_maskloadps256
#define MASKED_STORE __builtin_ia32_maskstoreps256
#endif

INLINE bool any_lane(vmask mask)
{
    return MASK_BITS(as_vreal(mask)) != 0;
}

INLINE bool is_adjacent_access(vmask mask, long stride)
{
    return stride == 1;
}

INLINE vreal load_adjacent(vmask mask, __global const real *first, vreal otherwise)
{
    const vreal loaded = MASKED_LOAD((__global const vreal *)first, mask);
    return mask ? loaded : otherwise;
}

INLINE void store_adjacent(vmask mask, __global real *first, vreal value)
{
    MASKED_STORE((__global vreal *)first, mask, value);
}

#else

INLINE bool any_lane(vmask mask)
{
    return any(mask);
}

INLINE bool is_adjacent_access(vmask mask, long stride)
{
    return stride == 1 && all(mask);
}

INLINE vreal load_adjacent(vmask mask, __global const real *first, vreal otherwise)
{
    return load_lanes(first);
}

INLINE void store_adjacent(vmask mask, __global real *first, vreal value)
{
    store_lanes(value, first);
}

#endif
