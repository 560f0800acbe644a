/* Masked loads and stores, which x86 has and OpenCL C cannot express. They only make coasts, walls
 * and the ends of rows faster: access.cl has a portable way of doing the same. Likewise
 * shuffle2, which PoCL does a lane at a time. */

#if defined(__clang__) && defined(__AVX512DQ__) && LANES * REAL_BYTES == 64
#define HAVE_MASKED_REALS

#if REAL_BYTES == 8
#define mask_bits __builtin_ia32_cvtq2mask512
#define MASKED_LOAD __builtin_ia32_loadupd512_mask
#define MASKED_STORE __builtin_ia32_storeupd512_mask
#define EXPANDING_LOAD __builtin_ia32_expandloaddf512_mask
#define COMPRESS __builtin_ia32_compressdf512_mask
#else
#define mask_bits __builtin_ia32_cvtd2mask512
#define MASKED_LOAD __builtin_ia32_loadups512_mask
#define MASKED_STORE __builtin_ia32_storeups512_mask
#define EXPANDING_LOAD __builtin_ia32_expandloadsf512_mask
#define COMPRESS __builtin_ia32_compresssf512_mask
#define BLEND(mask, a, b) __builtin_ia32_selectps_512(mask_bits(mask), a, b)
#define PERMUTE_TWO(a, b, lanes) __builtin_ia32_vpermi2varps512(a, lanes, b)
#endif

INLINE vreal load_masked(vmask mask, __global const real *first, vreal otherwise)
{
    return MASKED_LOAD(first, otherwise, mask_bits(mask));
}

INLINE void store_masked(vmask mask, __global real *first, vreal value)
{
    MASKED_STORE(first, value, mask_bits(mask));
}

#if REAL_BYTES == 4 && defined(__AVX512BW__) && defined(__AVX512VL__)
#define HAVE_MASKED_HALVES

INLINE vreal load_masked_halves(vmask mask, __global const ushort *first, vreal otherwise)
{
    const int current_rounding = 4;
    const short16 bits = __builtin_ia32_loaddquhi256_mask((__global const short16 *)first,
                                                          (short16)0, mask_bits(mask));
    return __builtin_ia32_vcvtph2ps512_mask(bits, otherwise, mask_bits(mask), current_rounding);
}

INLINE void store_masked_halves(vmask mask, __global ushort *first, vreal value)
{
    const int to_nearest_even = 0;
    const short16 bits = __builtin_ia32_vcvtps2ph512_mask(value, to_nearest_even, (short16)0, -1);
    __builtin_ia32_storedquhi256_mask((__global short16 *)first, bits, mask_bits(mask));
}

#endif

#elif defined(__clang__) && defined(__AVX__) && LANES * REAL_BYTES == 32
#define HAVE_MASKED_REALS

#if REAL_BYTES == 8
#define mask_bits(mask) __builtin_ia32_movmskpd256(as_vreal(mask))
#define MASKED_LOAD __builtin_ia32_maskloadpd256
#define MASKED_STORE __builtin_ia32_maskstorepd256
#else
#define mask_bits(mask) __builtin_ia32_movmskps256(as_vreal(mask))
#define MASKED_LOAD __builtin_ia32_maskloadps256
#define MASKED_STORE __builtin_ia32_maskstoreps256
#ifdef __AVX2__
#define PERMUTE_TWO(a, b, lanes)                                                                   \
    ((lanes) < 8 ? __builtin_ia32_permvarsf256(a, lanes) : __builtin_ia32_permvarsf256(b, lanes))
#endif
#endif

INLINE vreal load_masked(vmask mask, __global const real *first, vreal otherwise)
{
    const vreal loaded = MASKED_LOAD((__global const vreal *)first, mask);
    return mask ? loaded : otherwise;
}

INLINE void store_masked(vmask mask, __global real *first, vreal value)
{
    /* AMD's processors take some twenty times as long over a masked store. */
    if (mask_bits(mask) == (1 << LANES) - 1) {
        store_lanes(value, first);
    } else {
        MASKED_STORE((__global vreal *)first, mask, value);
    }
}

#endif
