/* The fan of bins that the tuned variants lay over each octant.
 *
 * Bin i holds the directions m / n from i / B to before (i + 1) / B, where B is at least the
 * octant's length, so it holds at most one cell at each step. Steps are taken in bands. For each
 * bin, a band keeps bounds on the slope of the ground as seen from the eye (bounds.h). They are
 * floats with safe margins, and only ever spare the walk of line.h where its answer is certain. */
#ifndef WORKLOADS_VIEWSHED_FAN_H
#define WORKLOADS_VIEWSHED_FAN_H

#include "workloads/viewshed/line.h"

enum {
    FAN_BAND = 16,     /* steps; band b starts at step b * FAN_BAND + 1 */
    FAN_BIN_GROUP = 32 /* bins come in multiples of this, for whole vectors and warps */
};

typedef struct octant_fan {
    int32_t length;    /* the largest n */
    int32_t breadth;   /* the largest m */
    int32_t divisions; /* B; the diagonal has bin B to itself */
    int32_t bands;
    int64_t first_band; /* among those of all octants */
} octant_fan;

/* The fans of all octants, and the layout of a table with an entry for each bin of each band. */
typedef struct fan_plan {
    octant_fan fans[OCTANT_COUNT];
    int64_t bands;
} fan_plan;

/* The first cell at or after a bin's start at one step, and how far after, in 1 / B of a cell.
 * The cell is in the bin if that is less than the step. */
typedef struct fan_place {
    int32_t cell, ahead;
} fan_place;

SHARED_FUNCTION fan_place fan_locate(const octant_fan *fan, int32_t bin, int32_t step) {
    const uint64_t position = (uint64_t)bin * (uint32_t)step;
    const uint64_t cell = (position + (uint32_t)fan->divisions - 1) / (uint32_t)fan->divisions;
    const fan_place place = {(int32_t)cell, (int32_t)(cell * (uint32_t)fan->divisions - position)};
    return place;
}

/* The place one step on, given the bin; or one bin on, given the step. */
SHARED_FUNCTION fan_place fan_advance(fan_place place, int32_t by, int32_t divisions) {
    const bool passed = place.ahead < by;
    const fan_place next = {place.cell + passed, place.ahead - by + (passed ? divisions : 0)};
    return next;
}

/* 1 / count, rounded once, which OpenCL does not promise for floats. */
SHARED_FUNCTION float fan_inverse(int32_t count) {
#ifdef __OPENCL_VERSION__
    return (float)(1.0 / count);
#else
    return 1.0F / (float)count;
#endif
}

/* A height above the eye as a float. One so small that margins would underflow becomes infinite,
 * which no bound settles. Zero stays: ties on level ground need no margin and no walk. */
SHARED_FUNCTION float fan_float(double rise) {
    const bool tiny = (fabs(rise) < 1e-20) & (rise != 0);
    return (float)rise + (tiny ? INFINITY : 0.0F);
}

/* A bound on slopes that is linear across a bin, by its values at the bin's two edges. */
typedef struct fan_bound {
    float start, end;
} fan_bound;

/* The upper bound of no ground. It is finite so that a weight of zero makes no NaN. */
#define FAN_NO_GROUND (-1e30F)

/* A table's entry: upper bounds on the ground in the band, and in all bands before it. */
typedef struct fan_entry {
    fan_bound own, before;
} fan_entry;

/* A cell as the bounds see it: its place across the bin, and a slope that is not above its own. */
typedef struct fan_target {
    float across, slope;
} fan_target;

SHARED_FUNCTION bool fan_clears(fan_target target, fan_bound upper) {
    return target.slope >= upper.start * (1 - target.across) + upper.end * target.across;
}

/* Whether the line's cell is visible, by walking only the bands that may reach it. `bin` points at
 * the cell's bin in the band that starts the table, and `starts` at the octant's first band. */
SHARED_FUNCTION bool fan_walk(const viewshed_view *view, const viewshed_line *line,
                              fan_target target, GLOBAL const fan_entry *bin,
                              GLOBAL const int64_t *starts) {
    int32_t band = (line->n - 1) / FAN_BAND;
    fan_entry entry = bin[starts[band]];
    int32_t last = line->n - 1;
    while (!line_blocker(view, line, band * FAN_BAND + 1, last)) {
        do {
            if (band == 0 || fan_clears(target, entry.before))
                return true;
            entry = bin[starts[--band]];
        } while (fan_clears(target, entry.own));
        last = (band + 1) * FAN_BAND;
    }
    return false;
}

#endif
