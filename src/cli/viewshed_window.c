#include "cli/viewshed_window.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/marks.h"
#include "core/memory.h"
#include "core/reals.h"

static double height_at(const terrain *ground, int64_t column, int64_t row) {
    return reals_get(ground->heights, ground->precision, (size_t)(row * ground->columns + column));
}

/* The least box that holds every cell in range. A sight line stays in the box of its two ends. */
static void cut_to_range(const terrain *ground, viewshed_window *window) {
    viewshed_shape *shape = &window->shape;
    int64_t left = shape->observer_column;
    int64_t right = left;
    int64_t top = shape->observer_row;
    int64_t bottom = top;
    for (int64_t y = 0; y < ground->rows; y++) {
        const earth_row row = earth_measure_row(&window->ruler, y);
        for (int64_t x = 0; x < ground->columns && row.constant <= window->reach; x++)
            if (earth_squared_distance(&row, x) <= window->reach) {
                left = MIN(x, left);
                right = MAX(x, right);
                top = MIN(y, top);
                bottom = MAX(y, bottom);
            }
    }
    window->left = left;
    window->top = top;
    shape->columns = right - left + 1;
    shape->rows = bottom - top + 1;
    shape->observer_column -= left;
    shape->observer_row -= top;
}

/* Ground at a distance d lies d^2 / 2R under the observer's level. */
static be_status copy_heights(const terrain *ground, double curvature, viewshed_window *window,
                              be_error *error) {
    const viewshed_shape *shape = &window->shape;
    const be_precision precision = window->problem.precision;
    const double drop = curvature / (2 * EARTH_RADIUS * ground->metres_per_height);
    const double largest = precision == BE_F32 ? FLT_MAX : DBL_MAX;
    int64_t too_large = INT64_MAX;
#pragma omp parallel for schedule(static) reduction(min : too_large) if (shape->rows > 256)
    for (int64_t y = 0; y < shape->rows; y++) {
        const earth_row row = earth_measure_row(&window->ruler, window->top + y);
        for (int64_t x = 0; x < shape->columns; x++) {
            double height = height_at(ground, window->left + x, window->top + y);
            if (drop != 0)
                height -= drop * earth_squared_distance(&row, window->left + x);
            if (fabs(height) > largest)
                too_large = MIN(y * shape->columns + x, too_large);
            reals_set(window->heights, precision, (size_t)(y * shape->columns + x), height);
        }
    }
    if (too_large == INT64_MAX)
        return BE_OK;
    return BE_FAIL(error, BE_BAD_INPUT, "the height at %" PRId64 ",%" PRId64 " is too large for %s",
                   window->left + too_large % shape->columns,
                   window->top + too_large / shape->columns, precision_names[precision]);
}

be_status window_open(const terrain *ground, const window_request *request, uint8_t *mask,
                      viewshed_window *window, be_error *error) {
    be_problem *problem = &window->problem;
    be_array *heights = &problem->arrays[VIEWSHED_HEIGHTS];
    /* Comparisons are in double anyway, so floats that stay as they are need no widening. */
    const bool bent = request->curvature != 0;
    *window = (viewshed_window){
        .problem.precision = ground->precision == BE_F32 && !bent ? BE_F32 : request->precision,
        .shape = request->shape,
        .ruler.ground = ground,
        /* A cell at just the radius is in range, however its distance is rounded. */
        .reach = pow(earth_chord(ground, request->radius), 2) * (1 + 1e-12)};
    if (bent || isfinite(window->reach))
        TRY(earth_ruler_make(ground, request->shape.observer_column, request->shape.observer_row,
                             &window->ruler, error));
    if (isfinite(window->reach))
        cut_to_range(ground, window);
    TRY(viewshed_define(problem, &window->shape, error));
    const bool whole =
        window->shape.rows == ground->rows && window->shape.columns == ground->columns;

    heights->input = ground->heights;
    if (!whole || bent || problem->precision != ground->precision) {
        heights->input = window->heights = memory_allocate(heights->bytes, "the heights", error);
        if (!window->heights)
            return BE_NO_MEMORY;
        TRY(copy_heights(ground, request->curvature, window, error));
    }
    if (!whole)
        mask = window->mask =
            memory_allocate(problem->arrays[VIEWSHED_MASK].bytes, "the mask", error);
    problem->arrays[VIEWSHED_MASK].output = mask;
    return mask ? BE_OK : BE_NO_MEMORY;
}

void window_finish(const terrain *ground, const viewshed_window *window, uint8_t *mask) {
    if (!isfinite(window->reach))
        return;
    const uint8_t *computed = window->problem.arrays[VIEWSHED_MASK].output;
#pragma omp parallel for schedule(static) if (ground->rows > 256)
    for (int64_t y = 0; y < ground->rows; y++) {
        const earth_row row = earth_measure_row(&window->ruler, y);
        const int64_t start = (y - window->top) * window->shape.columns - window->left;
        for (int64_t x = 0; x < ground->columns; x++)
            mask[y * ground->columns + x] = earth_squared_distance(&row, x) <= window->reach
                                                ? computed[start + x]
                                            : isnan(height_at(ground, x, y)) ? MARK_NODATA
                                                                             : MARK_HIDDEN;
    }
}

void window_close(viewshed_window *window) {
    earth_ruler_free(&window->ruler);
    free(window->heights);
    free(window->mask);
}
