#include "workloads/checks/growth.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/reals.h"

enum { WORTH_THREADS = 256 };

/* A blocked update sums up to n elements, and the check sums n^2 of them in doubles. */
static double largest_element(be_precision precision, double n) {
    return precision == BE_F32 ? (double)FLT_MAX / (2 * n) : DBL_MAX / (4 * n * n * n);
}

be_status copy_modest_matrix(const be_file *file, const be_problem *problem, be_error *error) {
    TRY(reals_from_file(problem->arrays[0].input, problem->precision, file, error));
    const int64_t n = file->rows;
    const double limit = largest_element(problem->precision, (double)n);
    double largest = 0;
    for (int64_t i = 0; i < n * n; i++)
        largest = MAX(largest, fabs(file->values[i]));
    if (largest > 0 && largest < DBL_MIN / DBL_EPSILON)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "the values are so small that elimination underflows");
    for (int64_t i = 0; i < n * n; i++)
        if (fabs(file->values[i]) > limit)
            return BE_FAIL(error, BE_UNAVAILABLE,
                           "row %" PRId64 ", column %" PRId64
                           " is so large that elimination may overflow %s",
                           i / n + 1, i % n + 1, precision_names[problem->precision]);
    return BE_OK;
}

/* Growth depends on how ties are broken, so the variant's pivot is taken wherever it is allowed. */
static int64_t choose_pivot(const double *column, int64_t k, int64_t n, int64_t offered) {
    int64_t best = k;
    for (int64_t i = k + 1; i < n; i++)
        if (fabs(column[i]) > fabs(column[best]))
            best = i;
    const bool allowed = offered >= k && offered < n &&
                         fabs(column[offered]) * LARGEST_MULTIPLIER >= fabs(column[best]);
    return allowed ? offered : best;
}

/* Step k, without keeping the factors. Gives the largest magnitude in what is left. */
static double eliminate(double *matrix, int64_t k, int64_t n, int64_t offered) {
    double *multipliers = matrix + k * n;
    const int64_t row = choose_pivot(multipliers, k, n, offered);
    const double pivot = multipliers[row];
    multipliers[row] = multipliers[k];
    for (int64_t i = k + 1; i < n && pivot != 0; i++)
        multipliers[i] /= pivot;
    double largest = 0;
#pragma omp parallel for schedule(static) if (n - k > WORTH_THREADS) reduction(max : largest)
    for (int64_t j = k + 1; j < n; j++) {
        double *column = matrix + j * n;
        const double factor = column[row];
        column[row] = column[k];
#pragma omp simd reduction(max : largest)
        for (int64_t i = k + 1; i < n; i++) {
            column[i] -= multipliers[i] * factor;
            largest = MAX(largest, fabs(column[i]));
        }
    }
    return largest;
}

/* No element of an elimination exceeds one of the input by more than n of U's. */
static bool shows_growth(const lu_args *factors) {
    const double n = (double)factors->n;
    const double limit = largest_element(factors->precision, n) / (2 * n);
    for (int64_t i = 0; i < factors->n * factors->n; i++)
        if (!(fabs(reals_get(factors->matrix, factors->precision, (size_t)i)) <= limit))
            return true;
    return false;
}

be_status require_modest_growth(const factorisation *f, be_error *error) {
    const lu_args factors = f->factors;
    const int64_t n = factors.n;
    if (!shows_growth(&factors))
        return BE_OK;
    double *matrix = memory_allocate(memory_bytes(n, n, sizeof *matrix), "the check", error);
    if (!matrix)
        return BE_NO_MEMORY;
    for (int64_t j = 0; j < n; j++)
        f->read_column(f->problem, j, matrix + j * n);
    const double limit = largest_element(factors.precision, (double)n);
    int64_t k = 0;
    while (k < n && eliminate(matrix, k, n, (int64_t)factors.pivots[k] - 1) <= limit)
        k++;
    free(matrix);
    if (k == n)
        return BE_OK;
    return BE_FAIL(error, BE_UNAVAILABLE,
                   "by step %" PRId64
                   ", elimination makes this matrix's elements so large that they may overflow %s",
                   k + 1, precision_names[factors.precision]);
}
