#include "analysis/scaling.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/ceiling.h"

static const double POOR_EFFICIENCY = 0.8, MOST_OF_THE_BANDWIDTH = 0.6;

int scaling_width(const result *x) {
    return x->ranks > 0 ? x->ranks : x->threads;
}

static bool same_code(const result *a, const result *b) {
    return a->status == RESULT_OK && a->backend == b->backend &&
           strcmp(a->variant, b->variant) == 0 && same_series(a, b);
}

static const result *next_point(const record *r, const result *x, int above) {
    const result *next = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->size == x->size && scaling_width(other) > above &&
            (!next || scaling_width(other) < scaling_width(next)) && same_code(other, x))
            next = other;
    return next;
}

static bool starts_curve(const record *r, const result *x) {
    return x->status == RESULT_OK && next_point(r, x, 0) == x && next_point(r, x, scaling_width(x));
}

bool scaling_at(const record *r, const result *x, scaling *curve) {
    if (!starts_curve(r, x))
        return false;
    *curve = (scaling){.largest_size = true};
    for (const result *point = x; point; point = next_point(r, x, scaling_width(point)))
        LIST_PUSH(curve->points, point);
    LIST_EACH (const result, other, r->results)
        if (other->size > x->size && same_code(other, x) && starts_curve(r, other))
            curve->largest_size = false;
    return true;
}

double scaling_speedup(const scaling *curve, const result *x) {
    const result *base = curve->points.items[0];
    /* A probe's work may grow with its threads. */
    return x->probe ? x->rate / base->rate : base->kernel.median / x->kernel.median;
}

double scaling_efficiency(const scaling *curve, const result *x) {
    return scaling_speedup(curve, x) * scaling_width(curve->points.items[0]) / scaling_width(x);
}

double scaling_bytes(const result *x) {
    return strcmp(x->unit, "B/s") == 0 ? x->work : x->traffic;
}

const result *scaling_memory_limit(const record *r, const scaling *curve) {
    const double bandwidth = device_ceilings(r, "cpu").memory;
    LIST_EACH (const result *const, point, curve->points) {
        const result *x = *point;
        if (scaling_efficiency(curve, x) < POOR_EFFICIENCY && strcmp(x->ceiling, "memory") == 0 &&
            scaling_bytes(x) / x->kernel.median >= MOST_OF_THE_BANDWIDTH * bandwidth)
            return x;
    }
    return NULL;
}
