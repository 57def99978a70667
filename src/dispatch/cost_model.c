#include "dispatch/cost_model.h"

#include <math.h>
#include <string.h>

static const double GPU_CALL_SECONDS = 40e-6;

/* A curve's points must be positive, and a difference of two times need not be. What is predicted
 * near these floors was too small to be measured, and counts as nothing. */
static const double LEAST_SECONDS = 1e-9, LEAST_SHARE = 1e-3, NEAR_FLOOR = 10;

void cost_curve_add(cost_curve *curve, call_cost point) {
    int i = 0;
    while (i < curve->count && curve->points[i].work < 0.99 * point.work)
        i++;
    const bool replaces = i < curve->count && curve->points[i].work <= 1.01 * point.work;
    if (!replaces && curve->count == MOST_COST_POINTS)
        return;
    if (!replaces)
        memmove(&curve->points[i + 1], &curve->points[i],
                (size_t)(curve->count++ - i) * sizeof point);
    curve->points[i] = point;
}

typedef struct xy {
    double x, y; /* both positive */
} xy;

/* A straight line on log axes between neighbours. Outside the points, y is proportional to x. */
static double interpolate(const xy *points, int count, double x) {
    int below = 0;
    while (below + 1 < count && points[below + 1].x <= x)
        below++;
    const xy *from = &points[below];
    const bool between = x > from->x && below + 1 < count;
    const double exponent = between ? log(from[1].y / from->y) / log(from[1].x / from->x) : 1;
    return from->y * pow(x / from->x, exponent);
}

/* Brings a point that stands well above the line between its neighbours down to it. Disturbances
 * only ever add time, and one of them must not decide for all the sizes around it. */
static void cut_spikes(xy *points, int count) {
    const double spike = 1.25;
    for (int i = 1; i + 1 < count; i++) {
        const double expected = interpolate((xy[]){points[i - 1], points[i + 1]}, 2, points[i].x);
        if (points[i].y > spike * expected)
            points[i].y = expected;
    }
}

/* Below the first point, a GPU's time falls only to what any call costs. */
static double seconds_at(const xy *points, int count, bool on_cpu, double x) {
    const double least = on_cpu || x >= points[0].x ? 0 : fmin(points[0].y, GPU_CALL_SECONDS);
    return fmax(interpolate(points, count, x), least);
}

static double floor_of(double resident) {
    return fmax(LEAST_SHARE * resident, LEAST_SECONDS);
}

/* Computing goes by the work, and the rest, such as copies, by the bytes: a skinny product has far
 * more of them than a square one of the same work. */
call_cost cost_predict(const cost_curve *curve, bool on_cpu, double work, double bytes) {
    xy computing[MOST_COST_POINTS] = {0};
    xy rest[MOST_COST_POINTS] = {0};
    xy setup[MOST_COST_POINTS] = {0};
    bool has_rest = false;
    for (int i = 0; i < curve->count; i++) {
        const call_cost *at = &curve->points[i];
        computing[i] = (xy){at->work, fmax(at->resident, LEAST_SECONDS)};
        rest[i] = (xy){at->bytes, fmax(at->total - at->resident, floor_of(at->resident))};
        setup[i] = (xy){at->bytes, fmax(at->setup, LEAST_SECONDS)};
        has_rest = has_rest || at->total > at->resident;
    }
    cut_spikes(computing, curve->count);
    cut_spikes(rest, curve->count);
    const double resident = seconds_at(computing, curve->count, on_cpu, work);
    const double other = has_rest ? seconds_at(rest, curve->count, on_cpu, bytes) : 0;
    const double once = seconds_at(setup, curve->count, on_cpu, bytes);
    return (call_cost){work, bytes,
                       resident + (other > NEAR_FLOOR * floor_of(resident) ? other : 0), resident,
                       once > NEAR_FLOOR * LEAST_SECONDS ? once : 0};
}

assumed_speeds cost_assume_cpu(be_precision precision, int cores) {
    return (assumed_speeds){cores * (precision == BE_F32 ? 60e9 : 30e9), INFINITY, 0};
}

assumed_speeds cost_assume_gpu(be_precision precision) {
    return (assumed_speeds){precision == BE_F32 ? 8e12 : 1e12, 12e9, GPU_CALL_SECONDS};
}

assumed_speeds cost_assume_large_gpu(void) {
    return (assumed_speeds){12e12, 20e9, GPU_CALL_SECONDS};
}

call_cost cost_from_speeds(assumed_speeds speeds, double flops, double bytes) {
    const double resident = speeds.call_seconds + flops / speeds.flops;
    return (call_cost){flops, bytes, resident + bytes / speeds.link_bytes, resident, 0};
}

double cost_of_moved_call(double core_flops, int threads, double flops, double bytes) {
    const double core_bytes = 10e9;
    const double thread_start = 25e-6;
    const double alone = flops / core_flops + bytes / core_bytes;
    if (alone <= MOVED_CALL_SERIAL_SECONDS || threads == 1)
        return alone;
    return (threads + 1) * thread_start + flops / (core_flops * threads) +
           bytes / (core_bytes * sqrt(threads));
}

double problem_device_bytes(const be_problem *problem) {
    double bytes = 0;
    for (int i = 0; i < BE_MAX_ARRAYS; i++)
        if (problem->arrays[i].role != BE_UNUSED && problem->arrays[i].role != BE_ON_HOST)
            bytes += (double)problem->arrays[i].bytes;
    return bytes;
}

double problem_copied_bytes(const be_problem *problem) {
    double bytes = problem_device_bytes(problem);
    for (int i = 0; i < BE_MAX_ARRAYS; i++)
        if (problem->arrays[i].role == BE_IN_PLACE)
            bytes += (double)problem->arrays[i].bytes;
    return bytes;
}
