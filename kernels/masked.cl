/* AVX-512's masked loads and stores, which OpenCL C cannot express. They only make coasts and the
 * ends of rows faster: lanes.cl has a portable way of doing the same. */

#if defined(__AVX512DQ__) && defined(__has_builtin) && LANES * REAL_BYTES == 64
#if __has_builtin(__builtin_ia32_loadups512_mask) && __has_builtin(__builtin_ia32_cvtd2mask512)
#define HAVE_MASKED_ACCESS

#if REAL_BYTES == 8
#define MASK_BITS __builtin_ia32_cvtq2mask512
#define MASKED_LOAD __builtin_ia32_loadupd512_mask
#define MASKED_STORE __builtin_ia32_storeupd512_mask
#else
#define MASK_BITS __builtin_ia32_cvtd2mask512
#define MASKED_LOAD __builtin_ia32_loadups512_mask
#define MASKED_STORE __builtin_ia32_storeups512_mask
#endif

INLINE uint mask_bits(vmask mask)
{
    return MASK_BITS(mask);
}

INLINE vreal masked_load(vmask mask, __global const real *first, vreal otherwise)
{
    return MASKED_LOAD(first, otherwise, mask_bits(mask));
}

INLINE void masked_store(vmask mask, __global real *first, vreal value)
{
    MASKED_STORE(first, value, mask_bits(mask));
}

#endif
#endif
