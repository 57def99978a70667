/* A pixel's colour goes with the logarithm of its count, from the least count in the image to the
 * greatest that is common, so that any window and any limit use the whole palette. */
#include "workloads/julia/picture.h"

#include <string.h>

enum {
    SMOOTH_BELOW = 96, /* higher counts are too close in colour to show bands */
    BINS_PER_OCTAVE = 32,
    BINS = 31 * BINS_PER_OCTAVE + 1,
    SHADES = 2048,
    RUN = 8,
};

/* From quick escapes to slow ones: night blue through sky and cream to ember. */
static const uint8_t palette[][3] = {
    {6, 9, 32},      {12, 24, 74},   {22, 62, 138},  {44, 128, 196}, {140, 208, 232},
    {250, 248, 230}, {255, 208, 96}, {242, 138, 36}, {186, 58, 40},  {104, 22, 58},
};

static float level_of(float count) {
    return log2f(count + 2);
}

/* Neighbours, whose orbits are followed side by side for the steps that they all take. */
typedef struct run {
    double x[RUN], y[RUN];
    int32_t steps;
} run;

static inline void advance(const julia_view_f64 *view, double *x, double *y) {
    const double next_x = *x * *x - *y * *y + view->c_real;
    *y = 2 * *x * *y + view->c_imaginary;
    *x = next_x;
}

static run start_run(const julia_view_f64 *view, int32_t i, int32_t j, const int32_t *counts,
                     int length) {
    run orbits = {.steps = SMOOTH_BELOW};
    for (int k = 0; k < length; k++) {
        const julia_orbit_f64 z = orbit_start_f64(*view, i + k, j);
        orbits.x[k] = z.x;
        orbits.y[k] = z.y;
        orbits.steps = MIN(orbits.steps, counts[k]);
    }
    for (int32_t step = 0; orbits.steps < MIN(SMOOTH_BELOW, view->limit) && step < orbits.steps;
         step++)
        for (int k = 0; k < RUN; k++)
            advance(view, &orbits.x[k], &orbits.y[k]);
    return orbits;
}

/* Whole counts give bands. Far from the disc |z| squares at each step, so log2(log |z|) tells how
 * far between two steps the orbit crossed a circle. */
static float smooth_count(const julia_view_f64 *view, const run *orbits, int k, int32_t count) {
    enum { MOST_EXTRA_STEPS = 8 };
    const double far = 1e6;
    if (count >= SMOOTH_BELOW)
        return (float)count;
    double x = orbits->x[k], y = orbits->y[k];
    int32_t steps = orbits->steps;
    for (; steps < count + MOST_EXTRA_STEPS && x * x + y * y < far; steps++)
        advance(view, &x, &y);
    const float smooth = (float)steps + 0.5F - log2f(log2f((float)(x * x + y * y)) / 2);
    return fabsf(smooth - (float)count) < 3 ? MAX(smooth, -1) : (float)count;
}

typedef struct level_range {
    double low, high;
} level_range;

static level_range common_levels(const julia_shape *shape, const int32_t *counts) {
    const double rare = 0.002, least_span = 3;
    int64_t histogram[BINS] = {0};
    int64_t escaped = 0;
#pragma omp parallel for schedule(static) reduction(+ : histogram[:BINS], escaped)
    for (int64_t pixel = 0; pixel < shape->width * shape->height; pixel++)
        if (counts[pixel] < shape->iterations) {
            histogram[(int)(level_of((float)counts[pixel]) * BINS_PER_OCTAVE)]++;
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
    const double place = share * last;
    const int stop = MIN((int)place, last - 1);
    for (int channel = 0; channel < 3; channel++) {
        const double from = palette[stop][channel], to = palette[stop + 1][channel];
        pixel[channel] = (uint8_t)lround(from + (place - stop) * (to - from));
    }
}

void julia_colour(const julia_shape *shape, const int32_t *counts, uint8_t *pixels) {
    const julia_view_f64 view = julia_view_of_f64(shape);
    const level_range range = common_levels(shape, counts);
    const double shades_per_level = (SHADES - 1) / (range.high - range.low);
    uint8_t shades[SHADES + 1][3] = {0}; /* the last stays black */
    for (int shade = 0; shade < SHADES; shade++)
        paint((double)shade / (SHADES - 1), shades[shade]);
#pragma omp parallel for schedule(dynamic)
    for (int32_t j = 0; j < view.height; j++)
        for (int64_t i = 0; i < view.width; i += RUN) {
            const int64_t first = j * shape->width + i;
            const int length = (int)MIN(view.width - i, RUN);
            const run orbits = start_run(&view, (int32_t)i, j, counts + first, length);
            for (int k = 0; k < length; k++) {
                int shade = SHADES;
                if (counts[first + k] < view.limit) {
                    const double level =
                        (double)level_of(smooth_count(&view, &orbits, k, counts[first + k]));
                    const double place = (level - range.low) * shades_per_level + 0.5;
                    shade = (int)MIN(MAX(place, 0), SHADES - 1);
                }
                memcpy(pixels + 3 * (first + k), shades[shade], 3);
            }
        }
}
