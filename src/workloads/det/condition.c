/* Hager's estimate. |B x|_1 is convex in x, so its greatest value on
 * the unit ball, which is |B|_1, is at some unit vector. The estimate climbs from one to the next
 * along the gradient B^T sign(B x). Here B = (L U)^-1, which is M^-1 with its columns in another
 * order, and so has the same norm. */
#include "workloads/det/condition.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/reals.h"

enum { MOST_CLIMBS = 3 };

static double factor(const det_call *factors, int64_t i, int64_t j) {
    return reals_get(factors->matrix, factors->precision, (size_t)(i + j * factors->n));
}

/* x -= x_j * column j, over the rows [first, end). */
static void subtract_column(det_call factors, int64_t j, int64_t first, int64_t end, double *x) {
    const double multiple = x[j];
    if (multiple != 0)
        for (int64_t i = first; i < end; i++)
            x[i] -= multiple * factor(&factors, i, j);
}

static double dot_column(det_call factors, int64_t j, int64_t first, int64_t end, const double *x) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = first; i < end; i++)
        sum += x[i] * factor(&factors, i, j);
    return sum;
}

/* x becomes B x, and its norm is returned. */
static double solve(const det_call *factors, double *x) {
    const int64_t n = factors->n;
    for (int64_t j = 0; j < n; j++)
        subtract_column(*factors, j, j + 1, n, x);
    double norm = 0;
    for (int64_t j = n - 1; j >= 0; j--) {
        x[j] /= factor(factors, j, j);
        subtract_column(*factors, j, 0, j, x);
        norm += fabs(x[j]);
    }
    return isnan(norm) ? (double)INFINITY : norm;
}

/* x becomes B^T sign(x), and the place of its largest magnitude is returned. */
static int64_t steepest_direction(const det_call *factors, double *x) {
    const int64_t n = factors->n;
    for (int64_t j = 0; j < n; j++)
        x[j] = (copysign(1, x[j]) - dot_column(*factors, j, 0, j, x)) / factor(factors, j, j);
    int64_t steepest = n - 1;
    for (int64_t j = n - 1; j >= 0; j--) {
        x[j] -= dot_column(*factors, j, j + 1, n, x);
        if (fabs(x[j]) > fabs(x[steepest]))
            steepest = j;
    }
    return steepest;
}

/* A level start suits an inverse whose elements have one sign, but is blind to two rows that
 * nearly agree. The other start has alternating signs, and no two magnitudes alike. */
static double climb(const det_call *factors, bool level, double *x) {
    const int64_t n = factors->n;
    double length = 0;
    for (int64_t i = 0; i < n; i++) {
        x[i] = level ? 1 : (i % 2 ? -1 : 1) * (1 + (double)i / (double)n);
        length += fabs(x[i]);
    }
    double norm = solve(factors, x) / length;
    int64_t last = -1;
    for (int climbs = 0; climbs < MOST_CLIMBS && isfinite(norm); climbs++) {
        const int64_t next = steepest_direction(factors, x);
        if (next == last)
            break;
        for (int64_t i = 0; i < n; i++)
            x[i] = i == next;
        const double there = solve(factors, x);
        if (there <= norm)
            break;
        norm = there;
        last = next;
    }
    return norm;
}

be_status det_inverse_norm(const det_call *factors, double *norm, be_error *error) {
    double *x =
        memory_allocate(memory_bytes(factors->n, 1, sizeof *x), "the condition estimate", error);
    if (!x)
        return BE_NO_MEMORY;
    const double climbed = climb(factors, true, x);
    *norm = fmax(climbed, climb(factors, false, x));
    free(x);
    return BE_OK;
}

double det_largest_in_u(const det_call *factors) {
    double largest = 0;
    for (int64_t j = 0; j < factors->n; j++)
        for (int64_t i = 0; i <= j; i++)
            largest = MAX(largest, fabs(factor(factors, i, j)));
    return largest;
}
