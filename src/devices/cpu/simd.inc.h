/* The vector operations of one precision; see simd.h. */
typedef real TYPED(vec) __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((TYPED(vec)){0} < (TYPED(vec)){0}) TYPED(vmask);

/* The x86 or NEON intrinsic for this width and precision. */
#if REAL_BITS == 32
#define X86_TYPE _ps
#define X86_MASK __mmask16
#else
#define X86_TYPE _pd
#define X86_MASK __mmask8
#endif
#if defined(SIMD_AVX512)
#define X86(operation) PASTE(_mm512_##operation, X86_TYPE)
#elif defined(SIMD_AVX2)
#define X86(operation) PASTE(_mm256_##operation, X86_TYPE)
#endif

SHARED_FUNCTION TYPED(vec) TYPED(vec_splat)(real value) {
    return value - (TYPED(vec)){0}; /* minus keeps the sign of a zero */
}

/* Loads and stores need no alignment. */
SHARED_FUNCTION TYPED(vec) TYPED(vec_load)(const real *source) {
    TYPED(vec) loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

SHARED_FUNCTION void TYPED(vec_store)(real *target, TYPED(vec) value) {
    memcpy(target, &value, sizeof value);
}

/* All ones in the first `count` lanes. */
SHARED_FUNCTION TYPED(vmask) TYPED(vec_first_lanes)(int count) {
    static const real numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return TYPED(vec_load)(numbers) < TYPED(vec_splat)((real)count);
}

/* These touch only the first `count` elements, 1 to LANES. The other lanes load as zero. */
SHARED_FUNCTION TYPED(vec) TYPED(vec_load_part)(const real *source, int count) {
    if (count == LANES)
        return TYPED(vec_load)(source);
#if defined(SIMD_AVX512)
    return X86(maskz_loadu)((X86_MASK)((1U << count) - 1), source);
#elif defined(SIMD_AVX2)
    return X86(maskload)(source, (__m256i)TYPED(vec_first_lanes)(count));
#else
    TYPED(vec) loaded = {0};
    for (int lane = 0; lane < LANES; lane++)
        if (lane < count)
            loaded[lane] = source[lane];
    return loaded;
#endif
}

SHARED_FUNCTION void TYPED(vec_store_part)(real *target, TYPED(vec) value, int count) {
    if (count == LANES) {
        TYPED(vec_store)(target, value);
        return;
    }
#if defined(SIMD_AVX512)
    X86(mask_storeu)(target, (X86_MASK)((1U << count) - 1), value);
#else /* AVX2's masked store is slower than this on AMD */
    for (int lane = 0; lane < LANES; lane++)
        if (lane < count)
            target[lane] = value[lane];
#endif
}

/* A store that bypasses the caches, and so does not read its line first. The target is aligned to
 * a vector. Arm cores notice a run of whole lines by themselves. */
SHARED_FUNCTION void TYPED(vec_stream)(real *target, TYPED(vec) value) {
#if defined(X86)
    X86(stream)(target, value);
#elif defined(__x86_64__)
    PASTE(_mm_stream, X86_TYPE)(target, value);
#else
    TYPED(vec_store)(target, value);
#endif
}

/* a * b + c with one rounding; slow on a CPU that has no such instruction. */
SHARED_FUNCTION TYPED(vec) TYPED(vec_fma)(TYPED(vec) a, TYPED(vec) b, TYPED(vec) c) {
#if defined(X86)
    return X86(fmadd)(a, b, c);
#elif defined(SIMD_NEON)
    return TYPED(vfmaq)(c, a, b);
#else
    for (int lane = 0; lane < LANES; lane++)
        c[lane] = MATH(fma)(a[lane], b[lane], c[lane]);
    return c;
#endif
}

/* a * b + c, fused where that is fast. */
SHARED_FUNCTION TYPED(vec) TYPED(vec_mul_add)(TYPED(vec) a, TYPED(vec) b, TYPED(vec) c) {
#if defined(X86) || defined(SIMD_NEON)
    return TYPED(vec_fma)(a, b, c);
#else
    return a * b + c;
#endif
}

SHARED_FUNCTION TYPED(vec) TYPED(vec_sqrt)(TYPED(vec) a) {
#if defined(X86)
    return X86(sqrt)(a);
#elif defined(SIMD_NEON)
    return TYPED(vsqrtq)(a);
#else
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = MATH(sqrt)(a[lane]);
    return a;
#endif
}

SHARED_FUNCTION TYPED(vec) TYPED(vec_abs)(TYPED(vec) a) {
    return (TYPED(vec))((TYPED(vmask))a & ~(TYPED(vmask))TYPED(vec_splat)((real)-0.0));
}

SHARED_FUNCTION TYPED(vec) TYPED(vec_select)(TYPED(vmask) mask, TYPED(vec) yes, TYPED(vec) no) {
    return (TYPED(vec))((mask & (TYPED(vmask))yes) | (~mask & (TYPED(vmask))no));
}

/* a > b ? a : b, so a NaN in a gives b. */
SHARED_FUNCTION TYPED(vec) TYPED(vec_max)(TYPED(vec) a, TYPED(vec) b) {
#if defined(X86)
    return X86(max)(a, b);
#else
    return TYPED(vec_select)(a > b, a, b);
#endif
}

/* Bit i is set if a[i] <= b[i], so it is clear for a NaN. */
SHARED_FUNCTION unsigned TYPED(vec_at_most)(TYPED(vec) a, TYPED(vec) b) {
#if defined(SIMD_AVX512)
    return PASTE(X86(cmp), _mask)(a, b, _CMP_LE_OQ);
#elif defined(SIMD_AVX2)
    return (unsigned)X86(movemask)(X86(cmp)(a, b, _CMP_LE_OQ));
#else
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(a[lane] <= b[lane]) << lane;
    return bits;
#endif
}

#undef X86
#undef X86_MASK
#undef X86_TYPE
