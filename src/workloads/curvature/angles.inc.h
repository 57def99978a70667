/* Curvature from the angle of each corner, for C, CUDA and OpenCL: both passes of the plain
 * variants, and the vertices that the tuned ones cannot take as a ring. Needs layout.h. */
typedef struct SIZED(point) {
    real x, y, z;
} SIZED(point);

/* An angle and a third of a triangle's area, or a vertex's defect and area. */
typedef struct SIZED(measure) {
    real angle, area;
} SIZED(measure);

/* Sums, and what rounding has dropped from them, which at a high valence is too much to lose. */
typedef struct SIZED(tally) {
    SIZED(measure) sum, lost;
} SIZED(tally);

SHARED_FUNCTION SIZED(point) TYPED(point_at)(GLOBAL const real *positions, uint32_t vertex) {
    GLOBAL const real *at = positions + 3 * (uint64_t)vertex;
    const SIZED(point) loaded = {at[0], at[1], at[2]};
    return loaded;
}

SHARED_FUNCTION real TYPED(point_size)(SIZED(point) a) {
    return MATH(fabs)(a.x) + MATH(fabs)(a.y) + MATH(fabs)(a.z);
}

SHARED_FUNCTION real TYPED(point_dot)(SIZED(point) a, SIZED(point) b) {
    return MUL_ADD(a.x, b.x, MUL_ADD(a.y, b.y, a.z * b.z));
}

SHARED_FUNCTION real TYPED(point_cross_length)(SIZED(point) a, SIZED(point) b) {
    const SIZED(point) cross = {MUL_ADD(a.y, b.z, -(a.z * b.y)), MUL_ADD(a.z, b.x, -(a.x * b.z)),
                                MUL_ADD(a.x, b.y, -(a.y * b.x))};
    return MATH(sqrt)(TYPED(point_dot)(cross, cross));
}

/* The corner at `apex`. atan2(|u x v|, u . v) is good to a few roundoffs at any angle, where the
 * arccosine loses half the digits on a sliver. A corner with one edge of no length is a right
 * angle and one with two is pi / 3, so that every triangle's angles sum to pi. */
SHARED_FUNCTION SIZED(measure) TYPED(corner_at)(SIZED(point) apex, SIZED(point) a, SIZED(point) b) {
    const real sixth = (real)1 / 6;
    SIZED(point) u = {a.x - apex.x, a.y - apex.y, a.z - apex.z};
    SIZED(point) v = {b.x - apex.x, b.y - apex.y, b.z - apex.z};
    real cosine = TYPED(point_dot)(u, v);
    real sine = TYPED(point_cross_length)(u, v);
    SIZED(measure) corner = {0, sine * sixth};
    const real size = MATH(fabs)(cosine) + sine;
    if (!(size > 1 / SAFE_RANGE && size < SAFE_RANGE)) {
        const real u_size = TYPED(point_size)(u);
        const real v_size = TYPED(point_size)(v);
        if (u_size == 0 || v_size == 0) {
            corner.angle = u_size == v_size ? REAL_PI / 3 : REAL_PI / 2;
            return corner;
        }
        u.x /= u_size, u.y /= u_size, u.z /= u_size;
        v.x /= v_size, v.y /= v_size, v.z /= v_size;
        cosine = TYPED(point_dot)(u, v);
        sine = TYPED(point_cross_length)(u, v);
        corner.area = sine * sixth * u_size * v_size;
    }
    corner.angle = MATH(atan2)(sine, cosine);
    return corner;
}

SHARED_FUNCTION void TYPED(tally_add)(SIZED(tally) * tally, SIZED(measure) term) {
    const SIZED(measure) before = tally->sum;
    tally->sum.angle += term.angle;
    tally->sum.area += term.area;
    tally->lost.angle += term.angle - (tally->sum.angle - before.angle);
    tally->lost.area += term.area - (tally->sum.area - before.area);
}

SHARED_FUNCTION void TYPED(tally_merge)(SIZED(tally) * tally, SIZED(tally) other) {
    TYPED(tally_add)(tally, other.sum);
    tally->lost.angle += other.lost.angle;
    tally->lost.area += other.lost.area;
}

SHARED_FUNCTION SIZED(measure) TYPED(tally_finish)(SIZED(tally) tally, uint32_t half_turns) {
    const real flat = (real)half_turns;
    const SIZED(measure)
        vertex = {(flat * REAL_PI - tally.sum.angle) + (flat * PI_REST - tally.lost.angle),
                  tally.sum.area < INFINITY ? tally.sum.area + tally.lost.area : tally.sum.area};
    return vertex;
}

/* The first plain pass. The area comes from the widest corner, whose edges are the shortest. */
SHARED_FUNCTION void TYPED(measure_face)(uint32_t face, GLOBAL const real *positions,
                                         GLOBAL const uint32_t *triangles, GLOBAL real *angles,
                                         GLOBAL real *thirds) {
    const uint64_t corner = 3 * (uint64_t)face;
    const SIZED(point) a = TYPED(point_at)(positions, triangles[corner]);
    const SIZED(point) b = TYPED(point_at)(positions, triangles[corner + 1]);
    const SIZED(point) c = TYPED(point_at)(positions, triangles[corner + 2]);
    const SIZED(measure) at_a = TYPED(corner_at)(a, b, c);
    const SIZED(measure) at_b = TYPED(corner_at)(b, c, a);
    const SIZED(measure) at_c = TYPED(corner_at)(c, a, b);
    angles[corner] = at_a.angle;
    angles[corner + 1] = at_b.angle;
    angles[corner + 2] = at_c.angle;
    const SIZED(measure) wider = at_a.angle > at_b.angle ? at_a : at_b;
    thirds[face] = wider.angle > at_c.angle ? wider.area : at_c.area;
}

/* The second plain pass. */
SHARED_FUNCTION SIZED(measure)
    TYPED(sum_corners)(uint32_t vertex, GLOBAL const uint32_t *first,
                       GLOBAL const uint32_t *corners, GLOBAL const uint8_t *half_turns,
                       GLOBAL const real *angles, GLOBAL const real *thirds) {
    SIZED(tally) tally = {{0, 0}, {0, 0}};
    for (uint32_t i = first[vertex]; i < first[vertex + 1]; i++) {
        const SIZED(measure) corner = {angles[corners[i]], thirds[corners[i] / 3]};
        TYPED(tally_add)(&tally, corner);
    }
    return TYPED(tally_finish)(tally, half_turns[vertex]);
}

/* A ring whose neighbours are `stride` apart. */
SHARED_FUNCTION SIZED(measure)
    TYPED(sum_ring)(GLOBAL const real *positions, uint32_t vertex, GLOBAL const uint32_t *ring,
                    uint64_t stride, uint32_t code) {
    const SIZED(point) apex = TYPED(point_at)(positions, vertex);
    const uint32_t length = RING_LENGTH(code);
    SIZED(tally) tally = {{0, 0}, {0, 0}};
    for (uint32_t i = !RING_IS_CLOSED(code); i < length; i++) {
        const SIZED(point) a = TYPED(point_at)(positions, ring[((i ? i : length) - 1) * stride]);
        const SIZED(point) b = TYPED(point_at)(positions, ring[i * stride]);
        TYPED(tally_add)(&tally, TYPED(corner_at)(apex, a, b));
    }
    return TYPED(tally_finish)(tally, RING_HALF_TURNS(code));
}

/* Every `step`-th corner of a hub, from `start`. */
SHARED_FUNCTION SIZED(tally)
    TYPED(tally_hub)(GLOBAL const real *positions, ring_hub hub, GLOBAL const uint32_t *pairs,
                     uint32_t start, uint32_t step) {
    const SIZED(point) apex = TYPED(point_at)(positions, hub.vertex);
    SIZED(tally) tally = {{0, 0}, {0, 0}};
    for (uint32_t i = start; i < hub.pair_count; i += step) {
        GLOBAL const uint32_t *pair = pairs + 2 * ((uint64_t)hub.first_pair + i);
        TYPED(tally_add)
        (&tally, TYPED(corner_at)(apex, TYPED(point_at)(positions, pair[0]),
                                  TYPED(point_at)(positions, pair[1])));
    }
    return tally;
}
