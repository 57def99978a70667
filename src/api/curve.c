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
