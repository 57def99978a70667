/* Comparing slopes exactly, in C, CUDA and OpenCL. */
#ifndef WORKLOADS_LOS_SIGHT_H
#define WORKLOADS_LOS_SIGHT_H

#include "core/marks.h"
#include "core/portable.h"

/* The slope rise / index from the eye to a sample. A horizon is the steepest sight so far. */
typedef struct los_sight {
    double rise, index;
} los_sight;

/* The horizon before any sample: a slope of minus infinity. */
SHARED_FUNCTION los_sight los_no_horizon(void) {
    const los_sight none = {-1, 0};
    return none;
}

/* a.rise * b.index >= b.rise * a.index, exactly: both sides lose the same rounded product, which
 * leaves the right one exact and the left one too small to be rounded where the two are close. */
SHARED_FUNCTION bool los_reaches(los_sight a, los_sight b) {
    const double product = b.rise * a.index;
    return fma(a.rise, b.index, -product) >= fma(b.rise, a.index, -product);
}

SHARED_FUNCTION los_sight los_steeper(los_sight a, los_sight b) {
    return los_reaches(a, b) ? a : b;
}

SHARED_FUNCTION bool los_has_data(float height) {
    return isfinite(height);
}

/* Judges a sample after the first, and raises the horizon if it is visible. */
SHARED_FUNCTION uint8_t los_step(float height, double eye, double index, los_sight *horizon) {
    const los_sight sight = {height - eye, index};
    if (!los_has_data(height))
        return MARK_NODATA;
    if (!los_reaches(sight, *horizon))
        return MARK_HIDDEN;
    *horizon = sight;
    return MARK_VISIBLE;
}

/* Bit i of the four becomes the lowest bit of byte i. */
SHARED_FUNCTION uint32_t los_bits_to_bytes(uint32_t bits) {
    return (bits & 15) * 0x00204081U & 0x01010101U;
}

/* The reverse. */
SHARED_FUNCTION uint32_t los_bytes_to_bits(uint32_t bytes) {
    return (bytes & 0x01010101U) * 0x01020408U >> 24;
}

#endif
