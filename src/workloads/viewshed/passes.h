/* Bounds in place of walks (fan.h) on a GPU, for CUDA and OpenCL alike, in three launches: a thread
 * bounds each bin of each band, a thread carries each bin's bounds outward, and a thread judges
 * each cell. A cell under the lower bound is hidden; any other walks its own band and the few
 * others that may reach it. The includer defines LANE_FUNCTION. */
#include "workloads/viewshed/fan.h"

typedef float lanes;
typedef bool lane_set;
typedef fan_bound lane_bound;

#define lanes_splat(value) ((float)(value))
#define lanes_abs fabs
#define lanes_select(which, yes, no) ((which) ? (yes) : (no))
#define lanes_all(set) (set)
#define lanes_less(a, b) ((a) < (b))
#define lanes_max fmax

#include "workloads/viewshed/bounds.h"

typedef struct fan_table {
    GLOBAL const fan_plan *plan;
    GLOBAL const int64_t *starts;
    GLOBAL fan_entry *entries;
    GLOBAL fan_bound *lower; /* a band's own after the first launch; then of the bands before it */
} fan_table;

/* The band, among all octants', that holds an entry. */
LANE_FUNCTION int64_t band_of_entry(fan_table table, int64_t entry) {
    int64_t low = 0;
    for (int64_t high = table.plan->bands; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        if (table.starts[middle] <= entry)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Cells outside the grid repeat its edge. */
LANE_FUNCTION float rise_in_fan(const viewshed_view *view, viewshed_axes axes, int32_t breadth,
                                int32_t k, int32_t m) {
    return fan_float(
        view_rise(view, view->observer + k * axes.major + max(min(m, breadth), 0) * axes.minor));
}

LANE_FUNCTION void bound_entry(const viewshed_view *view, fan_table table, int64_t entry) {
    if (entry >= table.starts[table.plan->bands])
        return;
    const int64_t band = band_of_entry(table, entry);
    int octant = OCTANT_COUNT - 1;
    while (table.plan->fans[octant].first_band > band)
        octant--;
    const octant_fan fan = table.plan->fans[octant];
    const int32_t bin = (int32_t)(entry - table.starts[band]);
    const int32_t first = (int32_t)(band - fan.first_band) * FAN_BAND + 1;
    const viewshed_axes axes = octant_axes(view->grid.columns, octant);
    const float division = fan_inverse(fan.divisions);

    lane_bounds all = no_bounds();
    fan_place place = fan_locate(&fan, bin, first);
#pragma unroll 4
    for (int32_t k = first; k <= min(first + FAN_BAND - 1, fan.length); k++) {
        const float inverse = fan_inverse(k);
        const lane_step step = {
            .previous = rise_in_fan(view, axes, fan.breadth, k, place.cell - 1) * inverse,
            .cell = rise_in_fan(view, axes, fan.breadth, k, place.cell) * inverse,
            .next = rise_in_fan(view, axes, fan.breadth, k, place.cell + 1) * inverse,
            .before = (float)place.ahead * division,
            .after = (float)(k - place.ahead) * division,
            .across = (float)place.ahead * inverse,
            .holds_cell = place.ahead < k};
        const lane_bounds bounds = step_bounds(&step);
        all = join_bounds(all, bounds);
        place = fan_advance(place, bin, fan.divisions);
    }
    table.entries[entry].own = all.upper;
    table.lower[entry] = all.lower;
}

/* Reads several bands ahead, since few threads run and each load takes long. */
LANE_FUNCTION void carry_bin(fan_table table, int octant, int32_t bin) {
    enum { AHEAD = 8 };
    const octant_fan fan = table.plan->fans[octant];
    if (bin > fan.divisions)
        return;
    const int64_t last_step =
        bin == 0 ? fan.length
                 : min((int64_t)fan.breadth * fan.divisions / bin, (int64_t)fan.length);
    const int32_t bands = (int32_t)((last_step + FAN_BAND - 1) / FAN_BAND);
    lane_bounds all = no_bounds();
    for (int32_t band = 0; band < bands; band += AHEAD) {
        int64_t entries[AHEAD];
        lane_bounds own[AHEAD];
#pragma unroll
        for (int i = 0; i < AHEAD; i++) {
            entries[i] = table.starts[fan.first_band + min(band + i, bands - 1)] + bin;
            own[i].upper = table.entries[entries[i]].own;
            own[i].lower = table.lower[entries[i]];
        }
#pragma unroll
        for (int i = 0; i < AHEAD; i++)
            if (band + i < bands) {
                table.entries[entries[i]].before = all.upper;
                table.lower[entries[i]] = all.lower;
                all = join_bounds(all, own[i]);
            }
    }
}

LANE_FUNCTION uint8_t judge_cell(const viewshed_view *view, fan_table table, int32_t row,
                                 int32_t column) {
    const viewshed_line line = line_to_cell(view, row, column);
    if (isnan(line.target))
        return MARK_NODATA;
    if (line.n == 0)
        return MARK_VISIBLE;
    GLOBAL const octant_fan *fan = &table.plan->fans[line.octant];
    GLOBAL const int64_t *starts = table.starts + fan->first_band;
    const uint64_t position = (uint64_t)(uint32_t)line.m * (uint32_t)fan->divisions;
    const uint64_t bin = position / (uint32_t)line.n;
    const float inverse = fan_inverse(line.n);
    const lane_range slope = target_range(fan_float(line.target) * inverse, 0);
    const fan_target target = {(float)(int32_t)(position - bin * (uint32_t)line.n) * inverse,
                               slope.low};
    if (slope.high < bound_at(table.lower[starts[(line.n - 1) / FAN_BAND] + bin], target.across))
        return MARK_HIDDEN;
    return fan_walk(view, &line, target, table.entries + bin, starts) ? MARK_VISIBLE : MARK_HIDDEN;
}
