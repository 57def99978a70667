#include "api/curve.h"

#include <math.h>

double curve_at(const curve_point *points, size_t count, double x, double exponent) {
    if (x <= points[0].x)
        return points[0].y;
    size_t below = 0;
    while (below + 1 < count && points[below + 1].x <= x)
        below++;
    const curve_point *from = &points[below];
    if (below + 1 < count)
        exponent = log(from[1].y / from->y) / log(from[1].x / from->x);
    return from->y * pow(x / from->x, exponent);
}

void curve_cut_spikes(curve_point *points, size_t count) {
    const double SPIKE = 1.25;
    for (size_t i = 1; i + 1 < count; i++) {
        const curve_point neighbours[] = {points[i - 1], points[i + 1]};
        const double expected = curve_at(neighbours, 2, points[i].x, 1);
        if (points[i].y > SPIKE * expected)
            points[i].y = expected;
    }
}
