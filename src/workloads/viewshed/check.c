/* The right mask, line by line and in double. It knows nothing of the tuned variants' bins. To be
 * quick it first tries the steps that hid the neighbouring cells, and then halves the line until
 * a pyramid of maxima shows a stretch to be clear, or the stretch is short enough to walk. */
#include "workloads/viewshed/check.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/masks.h"
#include "core/memory.h"
#include "workloads/viewshed/variants.h"

enum { FINEST_LEVEL = 2, LEVELS = 32, SHORT_STRETCH = 8, STRIP = 64, WORTH_THREADS = 1 << 15 };

/* Level l holds the highest rise in each square of 2^l cells; nodata counts as minus infinity. */
typedef struct pyramid {
    viewshed_view view;
    double *levels[LEVELS];
    int64_t widths[LEVELS];
} pyramid;

static int64_t squares(int32_t cells, int level) {
    return (((int64_t)cells - 1) >> level) + 1;
}

static void fill_level(pyramid *tops, int level) {
    const viewshed_view *view = &tops->view;
    const int source = level == FINEST_LEVEL ? 0 : level - 1;
    const int shift = level - source;
    const int64_t source_rows = squares(view->grid.rows, source);
    const int64_t source_width = squares(view->grid.columns, source);
#pragma omp parallel for schedule(static) if (source_rows * source_width > WORTH_THREADS)
    for (int64_t row = 0; row < squares(view->grid.rows, level); row++) {
        double *top = tops->levels[level] + row * tops->widths[level];
        for (int64_t x = 0; x < tops->widths[level]; x++)
            top[x] = -INFINITY;
        for (int64_t y = row << shift; y < MIN((row + 1) << shift, source_rows); y++)
            for (int64_t x = 0; x < source_width; x++) {
                const int64_t at = y * source_width + x;
                const double rise = source == 0 ? view_rise(view, at) : tops->levels[source][at];
                top[x >> shift] = MAX(rise, top[x >> shift]);
            }
    }
}

/* Returns the memory of all levels, for free(). */
static double *build_pyramid(pyramid *tops, be_error *error) {
    const viewshed_grid grid = tops->view.grid;
    int64_t starts[LEVELS + 1] = {0};
    for (int level = FINEST_LEVEL; level < LEVELS; level++) {
        tops->widths[level] = squares(grid.columns, level);
        starts[level + 1] = starts[level] + squares(grid.rows, level) * tops->widths[level];
    }
    double *memory = memory_allocate(memory_bytes(starts[LEVELS], 1, sizeof *memory),
                                     "the reference viewshed", error);
    for (int level = FINEST_LEVEL; memory && level < LEVELS; level++) {
        tops->levels[level] = memory + starts[level];
        fill_level(tops, level);
    }
    return memory;
}

/* The highest rise around the line from step `first` to `last`. */
static double highest_near(const pyramid *tops, const viewshed_line *line, int32_t first,
                           int32_t last) {
    const viewshed_grid *grid = &tops->view.grid;
    const int64_t low = (int64_t)line->m * first / line->n;
    const int64_t high = CEIL_DIV((int64_t)line->m * last, line->n);
    const bool steep = line->octant & OCTANT_STEEP;
    const int east = line->octant & OCTANT_WEST ? -1 : 1;
    const int south = line->octant & OCTANT_NORTH ? -1 : 1;
    /* Squares this large leave the stretch within two of them each way. */
    const int level = 32 - __builtin_clz((uint32_t)(last - first));
    const int64_t x0 = (grid->observer_column + east * (steep ? low : first)) >> level;
    const int64_t x1 = (grid->observer_column + east * (steep ? high : last)) >> level;
    const int64_t y0 = (grid->observer_row + south * (steep ? first : low)) >> level;
    const int64_t y1 = (grid->observer_row + south * (steep ? last : high)) >> level;
    const double *row0 = tops->levels[level] + y0 * tops->widths[level];
    const double *row1 = tops->levels[level] + y1 * tops->widths[level];
    return MAX(MAX(row0[x0], row0[x1]), MAX(row1[x0], row1[x1]));
}

/* A step from `first` to `last` that hides the line's cell, or 0. */
static int32_t find_blocker(const pyramid *tops, const viewshed_line *line, int32_t first,
                            int32_t last) {
    while (last - first >= SHORT_STRETCH) {
        const double ground = highest_near(tops, line, first, last) * line->n;
        const double sight = line->target * (line->target < 0 ? last : first);
        if (sight >= ground + 0x1p-50 * fabs(ground) || ground == -INFINITY)
            return 0;
        const int32_t middle = first + (last - first) / 2;
        const int32_t blocker = find_blocker(tops, line, middle + 1, last);
        if (blocker)
            return blocker;
        last = middle;
    }
    return line_blocker(&tops->view, line, first, last);
}

static int32_t try_near(const viewshed_view *view, const viewshed_line *line, int32_t step) {
    return line_blocker(view, line, MAX(step - 1, 1), MIN(step + 1, line->n - 1));
}

/* Up to STRIP columns of every row. */
static void judge_strip(const pyramid *tops, int32_t first, uint8_t *mask) {
    const viewshed_view *view = &tops->view;
    int32_t blockers[STRIP + 1] = {0}; /* for each column, the last that was found */
    for (int32_t row = 0; row < view->grid.rows; row++)
        for (int32_t i = 0; i < MIN(STRIP, view->grid.columns - first); i++) {
            const viewshed_line line = line_to_cell(view, row, first + i);
            uint8_t *mark = mask + (int64_t)row * view->grid.columns + first + i;
            *mark = MARK_NODATA;
            if (isnan(line.target))
                continue;
            int32_t blocker = try_near(view, &line, blockers[i + 1]);
            blocker = blocker ? blocker : try_near(view, &line, blockers[i]);
            blocker = blocker ? blocker : find_blocker(tops, &line, 1, line.n - 1);
            blockers[i + 1] = blocker;
            *mark = blocker ? MARK_HIDDEN : MARK_VISIBLE;
        }
}

be_status viewshed_make_reference(const be_problem *problem, be_error *error) {
    const viewshed_grid grid = viewshed_grid_of(problem);
    pyramid tops = {.view = view_make(grid, problem->arrays[VIEWSHED_HEIGHTS].input,
                                      problem->precision == BE_F64)};
    double *memory = build_pyramid(&tops, error);
    if (!memory)
        return BE_NO_MEMORY;
#pragma omp parallel for schedule(dynamic) if (problem->work > WORTH_THREADS)
    for (int32_t first = 0; first < grid.columns; first += STRIP)
        judge_strip(&tops, first, problem->arrays[VIEWSHED_REFERENCE].input);
    free(memory);
    return BE_OK;
}

be_status viewshed_check(const be_job *job, be_check *check, be_error *error) {
    const viewshed_shape *shape = job->problem->shape;
    const uint8_t *got = job->problem->arrays[VIEWSHED_MASK].output;
    const uint8_t *want = job->problem->arrays[VIEWSHED_REFERENCE].input;
    int64_t first = 0;
    const int64_t wrong = mask_compare(got, want, shape->rows * shape->columns, check, &first);
    if (wrong == 0)
        return BE_OK;
    return BE_FAIL(error, BE_WRONG,
                   "the cell at %" PRId64 ",%" PRId64 " is %d, not %d (%" PRId64 " wrong in all)",
                   first % shape->columns, first / shape->columns, got[first], want[first], wrong);
}
