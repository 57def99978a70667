/* A pixel's colour goes with the logarithm of its count, from the least count in the image to the
 * greatest that is common, so that any window and any limit use the whole palette. */
#include "workloads/julia/picture.h"

enum {
    SMOOTH_BELOW = 96, /* higher counts are too close in colour to show bands */
    BINS_PER_OCTAVE = 32,
    BINS = 31 * BINS_PER_OCTAVE,
};

/* From quick escapes to slow ones: night blue through sky and cream to ember. */
static const uint8_t palette[][3] = {
    {6, 9, 32},      {12, 24, 74},   {22, 62, 138},  {44, 128, 196}, {140, 208, 232},
    {250, 248, 230}, {255, 208, 96}, {242, 138, 36}, {186, 58, 40},  {104, 22, 58},
};

static double level_of(double count) {
    return log2(count + 2);
}

/* Whole counts give bands. Far from the disc |z| squares at each step, so log2(log |z|) tells how
 * far between two steps the orbit crossed a circle. */
static double smooth_count(const julia_view_f64 *view, int32_t i, int32_t j, int32_t count) {
    enum { MOST_EXTRA_STEPS = 8 };
    const double far = 1e6;
    if (count >= SMOOTH_BELOW)
        return count;
    julia_orbit_f64 z = orbit_start_f64(*view, i, j);
    while (z.count < count + MOST_EXTRA_STEPS && z.x * z.x + z.y * z.y < far)
        z = orbit_step_f64(*view, z);
    const double smooth = z.count + 0.5 - log2(log2(z.x * z.x + z.y * z.y) / 2);
    return fabs(smooth - count) < 3 ? fmax(smooth, -1) : count;
}

typedef struct level_range {
    double low, high;
} level_range;

static level_range common_levels(const julia_shape *shape, const int32_t *counts) {
    const double rare = 0.002, least_span = 3;
    int64_t histogram[BINS] = {0};
    int64_t escaped = 0;
    for (int64_t pixel = 0; pixel < shape->width * shape->height; pixel++)
        if (counts[pixel] < shape->iterations) {
            histogram[(int)(level_of(counts[pixel]) * BINS_PER_OCTAVE)]++;
            escaped++;
        }
    int low = 0, high = BINS - 1;
    while (low < high && histogram[low] == 0)
        low++;
    for (int64_t above = histogram[high]; high > low && (double)above <= rare * (double)escaped;)
        above += histogram[--high];
    return (level_range){(double)low / BINS_PER_OCTAVE,
                         fmax(high, low + least_span * BINS_PER_OCTAVE) / BINS_PER_OCTAVE};
}

static void paint(double share, uint8_t *pixel) {
    const int last = (int)COUNT_OF(palette) - 1;
    const double place = fmin(fmax(share, 0), 1) * last;
    const int stop = MIN((int)place, last - 1);
    for (int channel = 0; channel < 3; channel++) {
        const double from = palette[stop][channel], to = palette[stop + 1][channel];
        pixel[channel] = (uint8_t)lround(from + (place - stop) * (to - from));
    }
}

void julia_colour(const julia_shape *shape, const int32_t *counts, uint8_t *pixels) {
    const julia_view_f64 view = julia_view_of_f64(shape);
    const level_range range = common_levels(shape, counts);
#pragma omp parallel for schedule(dynamic)
    for (int32_t j = 0; j < view.height; j++)
        for (int32_t i = 0; i < view.width; i++) {
            const int64_t place = j * shape->width + i;
            uint8_t *pixel = pixels + 3 * place;
            if (counts[place] >= view.limit) {
                pixel[0] = pixel[1] = pixel[2] = 0;
                continue;
            }
            const double level = level_of(smooth_count(&view, i, j, counts[place]));
            paint((level - range.low) / (range.high - range.low), pixel);
        }
}
