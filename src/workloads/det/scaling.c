/* Element (i, j) is divided by 2^(rows[i] + columns[j]).
 *
 * Dividing each row and then each column by its largest element is a start, but one huge column
 * sets every row's scale and hides the rest. So the scales are then refined until all magnitudes
 * are under 1 and those of some permutation are 1/2 or more: the determinant's largest term is
 * then near 1, however the matrix was scaled before. Such scales are the dual solution of the
 * assignment problem on the elements' exponents, which shortest augmenting paths find. */
#include "workloads/det/scaling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/reals.h"

enum { NONE = -1, OF_ZERO = INT32_MIN / 2, FAR = INT32_MAX, WORTH_THREADS = 256, STRIP = 512 };

typedef struct scales {
    const det_matrix *matrix;
    int32_t *rows, *columns;
    int32_t *column_of, *row_of;       /* the permutation so far */
    int32_t *distance, *from, *passed; /* by column, during one search */
    int64_t scans_left;
} scales;

enum { SCALES_ARRAYS = 7 };

static double element(const det_matrix *matrix, int64_t i, int64_t j) {
    return reals_get(matrix->values, matrix->precision, (size_t)(i * matrix->stride + j));
}

/* As frexp gives it, but sooner; OF_ZERO for zero. */
static int32_t exponent_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const int32_t biased = (int32_t)(bits >> 52 & 0x7FF);
    return biased != 0 ? biased - 1022 : value == 0 ? OF_ZERO : ilogb(value) + 1;
}

static double times_power_of_two(double value, int32_t exponent) {
    if (exponent < -1022 || exponent > 1023)
        return ldexp(value, exponent);
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return value * power;
}

static be_status require_finite(const det_matrix *matrix, be_error *error) {
    for (int64_t i = 0; i < matrix->n; i++)
        for (int64_t j = 0; j < matrix->n; j++)
            if (!isfinite(element(matrix, i, j)))
                return BE_FAIL(error, BE_BAD_INPUT,
                               "row %" PRId64 ", column %" PRId64 ": %g is not a finite number",
                               i + 1, j + 1, element(matrix, i, j));
    return BE_OK;
}

static int32_t unless_all_zero(int32_t largest) {
    return largest < OF_ZERO / 2 ? 0 : largest;
}

/* Brings the largest magnitude of each row, and then of each column, into [1/2, 1). */
static void equilibrate(const scales *s) {
    const int64_t n = s->matrix->n;
#pragma omp parallel for schedule(static) if (n > WORTH_THREADS)
    for (int64_t i = 0; i < n; i++) {
        int32_t largest = OF_ZERO;
        for (int64_t j = 0; j < n; j++)
            largest = MAX(largest, exponent_of(element(s->matrix, i, j)) - s->columns[j]);
        s->rows[i] = unless_all_zero(largest);
    }
#pragma omp parallel for schedule(static) if (n > STRIP)
    for (int64_t first = 0; first < n; first += STRIP) {
        const int64_t end = MIN(n, first + STRIP);
        for (int64_t j = first; j < end; j++)
            s->columns[j] = OF_ZERO;
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = first; j < end; j++)
                s->columns[j] =
                    MAX(s->columns[j], exponent_of(element(s->matrix, i, j)) - s->rows[i]);
        for (int64_t j = first; j < end; j++)
            s->columns[j] = unless_all_zero(s->columns[j]);
    }
}

/* One step of Dijkstra's search, from row i, which is `reach` away. An element's length is how
 * many doublings it lacks. Returns the nearest column, a free one if there is a tie, or NONE. */
static int32_t scan_row(const scales *s, int32_t i, int32_t reach) {
    int32_t nearest = NONE;
    int32_t least = FAR;
    for (int32_t j = 0; j < s->matrix->n; j++) {
        if (s->passed[j])
            continue;
        const int32_t exponent = exponent_of(element(s->matrix, i, j));
        const int32_t through =
            exponent == OF_ZERO ? FAR : reach + s->rows[i] + s->columns[j] - exponent;
        if (through < s->distance[j]) {
            s->distance[j] = through;
            s->from[j] = i;
        }
        if (s->distance[j] == reach && s->row_of[j] == NONE)
            return j; /* nothing can be nearer */
        if (s->distance[j] < least ||
            (s->distance[j] == least && least != FAR && s->row_of[j] == NONE)) {
            least = s->distance[j];
            nearest = j;
        }
    }
    return nearest;
}

/* Adds a row to the permutation. False if zeros allow none, or if the search has gone on too long.
 */
static bool assign_row(scales *s, int32_t root) {
    const int64_t n = s->matrix->n;
    for (int64_t j = 0; j < n; j++) {
        s->distance[j] = FAR;
        s->passed[j] = false;
    }
    int32_t column = NONE;
    int32_t reach = 0;
    for (int32_t i = root; i != NONE; i = s->row_of[column]) {
        column = scan_row(s, i, reach);
        if (column == NONE || s->scans_left-- == 0)
            return false;
        reach = s->distance[column];
        s->passed[column] = true;
    }
    s->rows[root] -= reach;
    for (int64_t j = 0; j < n; j++)
        if (s->passed[j] && s->row_of[j] != NONE) {
            s->columns[j] += reach - s->distance[j];
            s->rows[s->row_of[j]] -= reach - s->distance[j];
        }
    while (column != NONE) {
        const int32_t i = s->from[column];
        const int32_t given_up = s->column_of[i];
        s->column_of[i] = column;
        s->row_of[column] = i;
        column = given_up;
    }
    return true;
}

static void find_scales(scales *s) {
    const int64_t n = s->matrix->n;
    for (int64_t j = 0; j < n; j++) {
        s->columns[j] = 0;
        s->column_of[j] = s->row_of[j] = NONE;
    }
    equilibrate(s);
    /* Most matrices need a few scans a row. The worst need n / 2, which would cost a large one far
     * more than its factors, so it keeps the scales that it has reached by then. */
    s->scans_left = 32 * n + (1 << 28) / n;
    for (int32_t i = 0; i < n; i++)
        if (!assign_row(s, i)) {
            equilibrate(s);
            return;
        }
}

static det_scaling apply(const scales *s, be_precision precision, void *scaled) {
    const int64_t n = s->matrix->n;
    int64_t exponent = 0;
    double norm = 0;
    /* clang-format off */
#pragma omp parallel for schedule(static) if (n > WORTH_THREADS) \
    reduction(+ : exponent) reduction(max : norm)
    /* clang-format on */
    for (int64_t i = 0; i < n; i++) {
        double sum = 0;
        for (int64_t j = 0; j < n; j++) {
            const double value =
                times_power_of_two(element(s->matrix, i, j), -(s->rows[i] + s->columns[j]));
            reals_set(scaled, precision, (size_t)(i * n + j), value);
            sum += fabs(value);
        }
        exponent += s->rows[i] + s->columns[i];
        norm = MAX(norm, sum);
    }
    return (det_scaling){exponent, norm};
}

be_status det_scale(const det_matrix *matrix, be_precision precision, void *scaled,
                    det_scaling *scaling, be_error *error) {
    TRY(require_finite(matrix, error));
    const int64_t n = matrix->n;
    int32_t *all = memory_allocate(memory_bytes(SCALES_ARRAYS, n, sizeof *all), "scaling", error);
    if (!all)
        return BE_NO_MEMORY;
    scales s = {matrix,      all,         all + n, all + 2 * n, all + 3 * n, all + 4 * n,
                all + 5 * n, all + 6 * n, 0};
    find_scales(&s);
    *scaling = apply(&s, precision, scaled);
    free(all);
    return BE_OK;
}
