#include "workloads/los/cpu.h"

#include "devices/cpu/simd.h"

enum { BLOCK = 32, FLOATS = VECTOR_BYTES / sizeof(float) };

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
    for (int i = 0; i < BLOCK; i++)
        slopes[i] = (heights[i] - profile.eye) / ((double)begin + i);
    double steepest = *slope;
    for (int i = 0; i < BLOCK; i++) {
        before[i] = steepest;
        steepest = steepest > slopes[i] ? steepest : slopes[i];
    }
    int doubtful = 0;
    int last = -1;
    for (int i = 0; i < BLOCK; i++) {
        const int visible = slopes[i] > before[i];
        mask[i] = (uint8_t)visible;
        doubtful |= (slopes[i] == before[i]) | !los_has_data(heights[i]);
        last = MAX(last, visible * (i + 1) - 1);
    }
    if (doubtful)
        return false;
    if (last >= 0)
        *horizon = (los_sight){heights[last] - profile.eye, (double)(begin + last)};
    *slope = steepest;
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
