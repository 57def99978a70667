/* Foreseeing a time from times that were measured for other amounts of work. */
#ifndef API_CURVE_H
#define API_CURVE_H

#include <stddef.h>

typedef struct curve_point {
    double x, y; /* both positive */
} curve_point;

/* The points, at least one, ascend in x. Between them this follows straight lines on log axes.
 * Below the first it stays level, as fixed costs do; above the last it grows as x^exponent. */
double curve_at(const curve_point *points, size_t count, double x, double exponent);

/* Brings a point that stands well above the line between its neighbours down to it. Disturbances
 * only ever add time, and one of them must not decide for all the sizes around it. */
void curve_cut_spikes(curve_point *points, size_t count);

#endif
