/* The arithmetic of one pixel, for C, CUDA and OpenCL. The iteration is chaotic, so every
 * rounding here is part of the definition. */
#define VIEW PASTE(julia_view_f, REAL_BITS)
#define ORBIT PASTE(julia_orbit_f, REAL_BITS)

typedef struct VIEW {
    real x_min, y_max, dx, dy;
    real c_real, c_imaginary;
    int32_t width, height;
    int32_t limit;
    /* Whether an orbit that has left the disc stays out, so that it is enough to test for escape
     * once in many steps. Overflow does no harm: infinity and NaN are both outside. */
    int32_t escape_is_final;
} VIEW;

typedef struct ORBIT {
    real x, y;
    int32_t count;
} ORBIT;

SHARED_FUNCTION ORBIT TYPED(orbit_start)(VIEW view, int32_t i, int32_t j) {
    const ORBIT z = {MATH(fma)(view.dx, (real)i + (real)0.5F, view.x_min),
                     MATH(fma)(-view.dy, (real)j + (real)0.5F, view.y_max), 0};
    return z;
}

SHARED_FUNCTION bool TYPED(orbit_inside)(ORBIT z) {
    return MATH(fma)(z.x, z.x, z.y * z.y) <= 4;
}

SHARED_FUNCTION ORBIT TYPED(orbit_step)(VIEW view, ORBIT z) {
    const ORBIT next = {MATH(fma)(z.x, z.x, MATH(fma)(-z.y, z.y, view.c_real)),
                        MATH(fma)(z.x + z.x, z.y, view.c_imaginary), z.count + 1};
    return next;
}

/* Steps on until the orbit escapes or its count is `until`. */
SHARED_FUNCTION ORBIT TYPED(orbit_walk)(VIEW view, ORBIT z, int32_t until) {
    while (z.count < until && TYPED(orbit_inside)(z))
        z = TYPED(orbit_step)(view, z);
    return z;
}

SHARED_FUNCTION int32_t TYPED(orbit_count)(VIEW view, int32_t i, int32_t j) {
    return TYPED(orbit_walk)(view, TYPED(orbit_start)(view, i, j), view.limit).count;
}
