/* A vertex's angle sum with one arctangent, for C, CUDA and OpenCL.
 *
 * The corner between edges u and v is the complex number u . v + i |u x v|, whose argument is its
 * angle. The product over a ring has the angle sum for its argument, and since no factor turns by
 * more than pi, the sign changes of the imaginary part count the half turns exactly. Edges and
 * factors are scaled by powers of two, which changes no digit.
 *
 * Needs angles.inc.h. The includer says what a LANE is, one real or a vector of them, by defining
 * LANE, LANE_BITS (unsigned, as wide), LANE_MASK (a comparison's result), SPLAT, AS_BITS, AS_LANE,
 * SELECT, LANE_ABS, LANE_MUL_ADD and LANE_SQRT. */
typedef struct SIZED(lane_point) {
    LANE x, y, z;
} SIZED(lane_point);

typedef struct SIZED(product) {
    LANE scale, unit;          /* of the edges: a power of two, and its inverse */
    SIZED(lane_point) origin;  /* minus the vertex, scaled */
    SIZED(lane_point) opening; /* the first edge */
    SIZED(lane_point) latest;
    LANE re, im;
    LANE sines;          /* the sum of |u x v| */
    LANE gains;          /* the sum of the factors' scales: large if one of them was tiny */
    LANE_BITS crossings; /* the bits of COUNTER_ZERO + their number */
} SIZED(product);

typedef struct SIZED(lane_result) {
    LANE defect, area;
    LANE_MASK trusted; /* elsewhere an edge has no length or is out of all proportion */
} SIZED(lane_result);

#undef SIGN_BIT
#undef EXPONENT_BITS
#undef INVERSE_BITS
#undef COUNTER_ZERO
#if REAL_BITS == 32
#define SIGN_BIT 0x80000000U
#define EXPONENT_BITS 0x7F800000U
#define INVERSE_BITS 0x7F000000U /* less the bits of 2^k, these are the bits of 2^-k */
#define COUNTER_ZERO 0x1p23f     /* its last bit is worth 1 */
#else
#define SIGN_BIT 0x8000000000000000U
#define EXPONENT_BITS 0x7FF0000000000000U
#define INVERSE_BITS 0x7FE0000000000000U
#define COUNTER_ZERO 0x1p52
#endif

/* A power of two that brings a positive number into [1, 2). */
SHARED_FUNCTION LANE TYPED(lane_gain)(LANE size) {
    return AS_LANE(INVERSE_BITS - (AS_BITS(size) & EXPONENT_BITS));
}

SHARED_FUNCTION SIZED(lane_point)
    TYPED(product_edge)(const SIZED(product) * product, SIZED(lane_point) end) {
    const SIZED(lane_point) edge = {LANE_MUL_ADD(end.x, product->scale, product->origin.x),
                                    LANE_MUL_ADD(end.y, product->scale, product->origin.y),
                                    LANE_MUL_ADD(end.z, product->scale, product->origin.z)};
    return edge;
}

SHARED_FUNCTION SIZED(product)
    TYPED(product_start)(SIZED(lane_point) vertex, SIZED(lane_point) neighbour) {
    const LANE size = LANE_ABS(neighbour.x - vertex.x) + LANE_ABS(neighbour.y - vertex.y) +
                      LANE_ABS(neighbour.z - vertex.z);
    SIZED(product) product;
    product.unit = AS_LANE(AS_BITS(size) & EXPONENT_BITS);
    product.scale = TYPED(lane_gain)(size);
    product.origin.x = -vertex.x * product.scale;
    product.origin.y = -vertex.y * product.scale;
    product.origin.z = -vertex.z * product.scale;
    product.opening = product.latest = TYPED(product_edge)(&product, neighbour);
    product.re = SPLAT(1);
    product.im = product.sines = product.gains = SPLAT(0);
    product.crossings = AS_BITS(SPLAT(COUNTER_ZERO));
    return product;
}

/* Takes in the corner from the latest edge to edge v, in the lanes that are `live`. */
SHARED_FUNCTION void TYPED(product_turn)(SIZED(product) * product, SIZED(lane_point) v,
                                         LANE_MASK live) {
    const SIZED(lane_point) u = product->latest;
    const LANE x = LANE_MUL_ADD(u.y, v.z, -(u.z * v.y));
    const LANE y = LANE_MUL_ADD(u.z, v.x, -(u.x * v.z));
    const LANE z = LANE_MUL_ADD(u.x, v.y, -(u.y * v.x));
    const LANE cross = LANE_SQRT(LANE_MUL_ADD(x, x, LANE_MUL_ADD(y, y, z * z)));
    const LANE inner = LANE_MUL_ADD(u.x, v.x, LANE_MUL_ADD(u.y, v.y, u.z * v.z));
    LANE sine = SELECT(live, cross, SPLAT(0));
    LANE cosine = SELECT(live, inner, SPLAT(1));
    const LANE gain = TYPED(lane_gain)(LANE_ABS(cosine) + sine);
    product->sines += sine;
    product->gains += gain;
    sine *= gain;
    cosine *= gain;
    const LANE im = LANE_MUL_ADD(product->im, cosine, product->re * sine);
    product->re = LANE_MUL_ADD(product->re, cosine, -(product->im * sine));
    product->crossings += (AS_BITS(im) ^ AS_BITS(product->im)) >> (REAL_BITS - 1);
    product->im = im;
    product->latest = v;
}

/* atan(y / x) for x, y >= 0. The quotient is taken about the nearest of 0, pi / 4 and pi / 2, so
 * it is within tan(pi / 8), where the polynomial is a Chebyshev fit. */
SHARED_FUNCTION LANE TYPED(lane_arctangent)(LANE y, LANE x) {
#if REAL_BITS == 32
    const real terms[] = {-0.06451719f, 0.10743668f, -0.1426395f, 0.1999954f, -0.33333332f};
#else
    const real terms[] = {-0.019175404711104932, 0.03923044778479309,  -0.050854078345894844,
                          0.05858140904866328,   -0.06664510525508936, 0.07692183125376892,
                          -0.0909090457530649,   0.11111111015187018,  -0.14285714284665682,
                          0.19999999999995516,   -0.3333333333333333};
#endif
    const real eighth = (real)0.41421356f;
    const LANE_MASK flat = y < x * eighth;
    const LANE_MASK steep = x < y * eighth;
    const LANE base = SELECT(flat, SPLAT(0), SELECT(steep, SPLAT(REAL_PI / 2), SPLAT(REAL_PI / 4)));
    const LANE t =
        SELECT(flat, y, SELECT(steep, -x, y - x)) / SELECT(flat, x, SELECT(steep, y, y + x));
    const LANE square = t * t;
    LANE series = SPLAT(terms[0]);
    for (uint32_t i = 1; i < sizeof terms / sizeof terms[0]; i++)
        series = LANE_MUL_ADD(series, square, SPLAT(terms[i]));
    return base + LANE_MUL_ADD(t * square, series, t);
}

/* The angle sum is a whole number of half turns plus atan(im / re), so a small defect is found
 * as a small number, not as the difference of two large ones. */
SHARED_FUNCTION SIZED(lane_result)
    TYPED(product_finish)(const SIZED(product) * product, LANE half_turns) {
    const LANE_BITS falling = (AS_BITS(product->re) ^ AS_BITS(product->im)) & SIGN_BIT;
    const LANE turned = AS_LANE(product->crossings + (falling >> (REAL_BITS - 1))) - COUNTER_ZERO;
    const LANE rest = TYPED(lane_arctangent)(LANE_ABS(product->im), LANE_ABS(product->re));
    SIZED(lane_result) result;
    result.defect =
        LANE_MUL_ADD(half_turns - turned, SPLAT(REAL_PI), -AS_LANE(AS_BITS(rest) ^ falling));
    result.area = product->sines * ((real)1 / 6) * product->unit * product->unit;
    result.trusted = product->gains + rest < SAFE_RANGE; /* an overflow makes `rest` NaN */
    return result;
}
