/* Midpoint displacement on a lattice through the observer, and a peak there. */
#include "workloads/viewshed/fractal.h"

#include <math.h>

#include "core/random.h"
#include "core/reals.h"

/* The largest displacement between cells that far apart: about that of mountains in 30 m cells. */
static double relief(double spacing) {
    return 3 * pow(spacing, 0.85);
}

/* The two lattice lines of twice the spacing on either side of `place`, or itself if it is one.
 * That towards the observer is always in the grid, and stands in for one that is not. */
static void parents(int64_t place, int64_t observer, int64_t count, int64_t spacing,
                    int64_t found[2]) {
    const int64_t offset = (place - observer) & spacing;
    found[0] = place - offset >= 0 ? place - offset : place + offset;
    found[1] = place + offset < count ? place + offset : place - offset;
}

static void refine(const be_problem *problem, int64_t spacing, uint64_t seed) {
    const viewshed_shape *shape = problem->shape;
    void *heights = problem->arrays[VIEWSHED_HEIGHTS].input;
    const double displacement = relief((double)spacing);
#pragma omp parallel for schedule(static) if (shape->rows / spacing > 128)
    for (int64_t y = shape->observer_row % spacing; y < shape->rows; y += spacing) {
        int64_t rows[2];
        parents(y, shape->observer_row, shape->rows, spacing, rows);
        for (int64_t x = shape->observer_column % spacing; x < shape->columns; x += spacing) {
            int64_t columns[2];
            parents(x, shape->observer_column, shape->columns, spacing, columns);
            if (rows[0] == y && columns[0] == x)
                continue;
            double sum = 0;
            for (int i = 0; i < 4; i++)
                sum += reals_get(heights, problem->precision,
                                 (size_t)(rows[i / 2] * shape->columns + columns[i % 2]));
            const size_t cell = (size_t)(y * shape->columns + x);
            reals_set(heights, problem->precision, cell,
                      sum / 4 + displacement * random_signed(seed, cell));
        }
    }
}

void viewshed_make_fractal(const be_problem *problem, uint64_t seed) {
    const viewshed_shape *shape = problem->shape;
    void *heights = problem->arrays[VIEWSHED_HEIGHTS].input;
    const int64_t side = MAX(shape->rows, shape->columns);
    reals_set(heights, problem->precision,
              (size_t)(shape->observer_row * shape->columns + shape->observer_column), 0);
    for (int64_t spacing = INT64_C(1) << 30; spacing >= 1; spacing /= 2)
        if (spacing < side)
            refine(problem, spacing, seed);

    const double peak = relief((double)side);
    const double half_width = (double)side / 16;
#pragma omp parallel for schedule(static)
    for (int64_t y = 0; y < shape->rows; y++)
        for (int64_t x = 0; x < shape->columns; x++) {
            const double across = (double)(x - shape->observer_column);
            const double down = (double)(y - shape->observer_row);
            const size_t cell = (size_t)(y * shape->columns + x);
            reals_set(heights, problem->precision, cell,
                      reals_get(heights, problem->precision, cell) +
                          peak / (1 + sqrt(across * across + down * down) / half_width));
        }
}
