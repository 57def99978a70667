/* The vector operations of one precision; see simd.h. */
typedef real TYPED(vec) __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((TYPED(vec)){0} < (TYPED(vec)){0}) TYPED(vmask);

/* The x86 or NEON intrinsic for this width and precision. */
#if REAL_BITS == 32
#define X86_TYPE _ps
#else
#define X86_TYPE _pd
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
#undef X86_TYPE
