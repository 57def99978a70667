#include "workloads/los/cpu.h"

#include <float.h>

#include "devices/cpu/simd.h"

enum { BLOCK = 32, FLOATS = VECTOR_BYTES / sizeof(float), DOUBLES = FLOATS / 2 };

los_sight ISA_NAME(los_sweep_plain)(los_profile profile, int64_t begin, int64_t end,
                                    los_sight horizon) {
    for (int64_t i = begin; i < end; i++)
        profile.mask[i] = los_step(profile.heights[i], profile.eye, (double)i, &horizon);
    return horizon;
}

/* Whether a block has data throughout and lies under the sight line to the horizon, whose
 * height is `eye + slope * index`. The margin covers the rounding of that, and of it to float. */
static bool block_is_hidden(const float *heights, double eye, double first, double slope) {
    const double rise = slope * (slope < 0 ? first + BLOCK - 1 : first);
    const double line = eye + rise;
    const vec_f32 limit =
        vec_splat_f32((float)(line - 0x1p-22 * fabs(line) - 0x1p-50 * fabs(rise) - 0x1p-126));
    unsigned under = (1U << FLOATS) - 1;
    for (int i = 0; i < BLOCK; i += FLOATS) {
        const vec_f32 values = vec_load_f32(heights + i);
        /* A value less itself is NaN if it is not finite. */
        under &= vec_at_most_f32(values + (values - vec_load_f32(heights + i)), limit);
    }
    return under == (1U << FLOATS) - 1;
}

/* Rounded division keeps the order of slopes that it leaves different, so it settles a block
 * without a branch unless a slope equals the running maximum or there is nodata: then false. */
static bool sweep_block(los_profile profile, int64_t begin, los_sight *horizon, double *slope) {
    const float *restrict heights = profile.heights + begin;
    uint8_t *restrict mask = profile.mask + begin;
    double slopes[BLOCK];
    double before[BLOCK];
#pragma omp simd
    for (int i = 0; i < BLOCK; i++)
        slopes[i] = (heights[i] - profile.eye) / ((double)begin + i);
    /* Two halves at once halve the chain of maxima. */
    double steepest = *slope;
    double later = -INFINITY;
    for (int i = 0; i < BLOCK / 2; i++) {
        before[i] = steepest;
        before[i + BLOCK / 2] = later;
        steepest = MAX(slopes[i], steepest);
        later = MAX(slopes[i + BLOCK / 2], later);
    }
    uint32_t visible = 0;
    uint32_t hidden = 0;
    for (int i = 0; i < BLOCK; i += DOUBLES) {
        const vec_f64 own = vec_load_f64(slopes + i);
        const vec_f64 first = vec_splat_f64(i < BLOCK / 2 ? -INFINITY : steepest);
        const vec_f64 second = vec_load_f64(before + i);
        const unsigned finite = vec_at_most_f64(vec_abs_f64(own), vec_splat_f64(DBL_MAX));
        visible |= (finite & ~(vec_at_most_f64(own, first) | vec_at_most_f64(own, second))) << i;
        hidden |= (finite & ~(vec_at_most_f64(first, own) & vec_at_most_f64(second, own))) << i;
    }
    if ((visible | hidden) != UINT32_MAX)
        return false;
    for (int i = 0; i < BLOCK; i += 4) {
        const uint32_t marks = los_bits_to_bytes(visible >> i);
        memcpy(mask + i, &marks, sizeof marks);
    }
    if (visible) {
        const int last = BLOCK - 1 - __builtin_clz(visible);
        *horizon = (los_sight){heights[last] - profile.eye, (double)(begin + last)};
    }
    *slope = MAX(later, steepest);
    return true;
}

los_sight ISA_NAME(los_sweep_tuned)(los_profile profile, int64_t begin, int64_t end,
                                    los_sight horizon) {
    double slope = horizon.index > 0 ? horizon.rise / horizon.index : -INFINITY;
    for (; begin + BLOCK <= end; begin += BLOCK) {
        if (block_is_hidden(profile.heights + begin, profile.eye, (double)begin, slope)) {
            memset(profile.mask + begin, MARK_HIDDEN, BLOCK);
        } else if (!sweep_block(profile, begin, &horizon, &slope)) {
            horizon = ISA_NAME(los_sweep_plain)(profile, begin, begin + BLOCK, horizon);
            slope = horizon.index > 0 ? horizon.rise / horizon.index : -INFINITY;
        }
    }
    return ISA_NAME(los_sweep_plain)(profile, begin, end, horizon);
}
