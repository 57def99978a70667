/* Decodes `count` heights in place. The loop has no branch, so that it is vectorised. */
static unsigned TYPED(decode)(real *heights, int64_t count, const height_coding *coding) {
    const real nodata = (real)coding->nodata;
    /* The largest float is a usual nodata value, and programs spell it with few digits or many. */
    const real below = coding->nodata <= -NEARLY_FLOAT_MAX ? (real)-NEARLY_FLOAT_MAX : (real)NAN;
    const real above = coding->nodata >= NEARLY_FLOAT_MAX ? (real)NEARLY_FLOAT_MAX : (real)NAN;
    const real scale = (real)coding->scale;
    const real offset = (real)coding->offset;
    unsigned seen = 0;
    for (int64_t i = 0; i < count; i++) {
        const real stored = heights[i];
        const bool missing = (stored == nodata) | (stored <= below) | (stored >= above);
        const real height = (stored * scale + offset) + (missing ? (real)NAN : 0);
        heights[i] = height;
        const bool sentinel = (height == -9999) | (height <= -32767);
        const bool wide = MATH(fabs)((real)(float)height - height) > 0;
        seen |= (MATH(fabs)(height) == (real)INFINITY ? SEEN_INFINITE : 0U) |
                (sentinel ? SEEN_SENTINEL : 0U) | (wide ? SEEN_WIDE : 0U);
    }
    return seen;
}
