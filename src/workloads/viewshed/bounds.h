/* Bounds on the slope of the ground within a bin of the fan, for one bin (GPUs) or a vector of
 * them.
 *
 * At one step, slope is a linear function of direction with at most one bend in the bin, at the
 * bin's cell. So it lies between its chord and that chord moved by the bend. Over several steps,
 * the largest values at the two edges bound all from above, and any one step's bounds from below.
 *
 * The includer defines the types `lanes`, `lane_set` and `lane_bound` (a fan_bound of lanes),
 * LANE_FUNCTION, and lanes_splat, lanes_abs, lanes_select, lanes_all, lanes_less (false for NaN)
 * and lanes_max (the second if the first is NaN). */
#include "workloads/viewshed/fan.h"

/* Relative margins. The roundings of a bound and of its use add up to less than 44 / 2^24 of the
 * largest slope that goes into it, and those of a cell's slope to less than 6 / 2^24. */
#define BOUND_MARGIN 0x1p-18F
#define TARGET_MARGIN 0x1p-21F

/* From here up a margin would drown real slopes, or sums could overflow. */
#define WILD_SLOPE 1e15F

typedef struct lane_bounds {
    lane_bound upper, lower;
} lane_bounds;

/* One step of a bin: the slopes of the cell of its fan_place and of that cell's neighbours. */
typedef struct lane_step {
    lanes previous, cell, next;
    lanes before, after; /* in cells: from the bin's start to the cell, and on to the bin's end */
    lanes across;        /* the first, as a share of the bin's width */
    lane_set holds_cell;
} lane_step;

LANE_FUNCTION lane_bounds no_bounds(void) {
    const lane_bounds none = {{lanes_splat(FAN_NO_GROUND), lanes_splat(FAN_NO_GROUND)},
                              {lanes_splat(-INFINITY), lanes_splat(-INFINITY)}};
    return none;
}

LANE_FUNCTION lanes bound_at(lane_bound bound, lanes across) {
    return bound.start * (1 - across) + bound.end * across;
}

LANE_FUNCTION lane_bound bound_select(lane_set which, lane_bound yes, lane_bound no) {
    const lane_bound chosen = {lanes_select(which, yes.start, no.start),
                               lanes_select(which, yes.end, no.end)};
    return chosen;
}

LANE_FUNCTION lane_bound join_upper(lane_bound a, lane_bound b) {
    const lane_bound both = {lanes_max(a.start, b.start), lanes_max(a.end, b.end)};
    return both;
}

/* Of the two lower bounds, keeps the one that is higher in the middle. */
LANE_FUNCTION lane_bounds join_bounds(lane_bounds a, lane_bounds b) {
    const lane_set higher = lanes_less(a.lower.start + a.lower.end, b.lower.start + b.lower.end);
    const lane_bounds both = {join_upper(a.upper, b.upper), bound_select(higher, b.lower, a.lower)};
    return both;
}

/* Beside nodata or wild heights: the ground is no higher than the highest of the cells, and is not
 * there at all if the whole bin gives weight to nodata. */
LANE_FUNCTION lane_bound crude_upper(const lane_step *step, lanes next) {
    const lanes none = lanes_splat(FAN_NO_GROUND);
    lanes top = lanes_max(step->previous, lanes_max(step->cell, lanes_max(next, none)));
    top += BOUND_MARGIN * lanes_abs(top);
    const lane_set with_data = lanes_less(none, lanes_abs(step->previous) + lanes_abs(step->cell));
    top = lanes_select(step->holds_cell, top, lanes_select(with_data, top, none));
    const lane_bound flat = {top, top};
    return flat;
}

LANE_FUNCTION lane_bounds step_bounds(const lane_step *step) {
    const lanes zero = lanes_splat(0);
    const lanes next = lanes_select(step->holds_cell, step->next, step->cell);
    const lanes gradient = step->cell - step->previous;
    const lanes onward = lanes_select(step->holds_cell, next - step->cell, gradient);
    const lanes start = step->cell - step->before * gradient;
    const lanes end = step->cell + step->after * onward;
    const lanes bend = step->across * step->after * (gradient - onward);
    const lanes largest =
        lanes_max(lanes_abs(step->previous), lanes_max(lanes_abs(step->cell), lanes_abs(next)));
    const lanes up = lanes_max(bend, zero) + BOUND_MARGIN * largest;
    const lanes down = up - bend;
    lane_bounds bounds = {{start + up, end + up}, {start - down, end - down}};

    const lane_set tame = lanes_less(largest + lanes_abs(bend), lanes_splat(WILD_SLOPE));
    if (!lanes_all(tame)) {
        bounds.upper = bound_select(tame, bounds.upper, crude_upper(step, next));
        bounds.lower = bound_select(tame, bounds.lower, no_bounds().lower);
    }
    return bounds;
}

/* What encloses the slope to a target, from the slopes of its ground and of its height above that.
 */
typedef struct lane_range {
    lanes low, high;
} lane_range;

LANE_FUNCTION lane_range target_range(lanes ground, float lift) {
    const lanes margin = TARGET_MARGIN * (lanes_abs(ground) + lift);
    const lane_range range = {ground + lift - margin, ground + lift + margin};
    return range;
}
