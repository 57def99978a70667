#include "workloads/solve/residual.h"

#include <math.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/reals.h"

enum { WORTH_THREADS = 256 };

typedef struct weighted_sum {
    double value, magnitudes;
} weighted_sum;

/* Under these, all columns of X count alike. */
static void choose_weights(const linear_system *s, double *weights) {
    for (int64_t k = 0; k < s->rhs; k++)
        weights[k] = 0;
    for (int64_t i = 0; i < s->n; i++)
        for (int64_t k = 0; k < s->rhs; k++)
            weights[k] =
                MAX(weights[k], fabs(reals_get(s->x, s->precision, (size_t)(i * s->rhs + k))));
    for (int64_t k = 0; k < s->rhs; k++)
        weights[k] = (1 + random_unit(1, (uint64_t)k)) / (weights[k] > 0 ? weights[k] : 1);
}

/* Of a row of `matrix`, whose magnitudes have weights of their own. */
static weighted_sum sum_row(const void *matrix, be_precision precision, int64_t row, int64_t length,
                            const double *weights, const double *for_magnitudes) {
    double value = 0;
    double magnitudes = 0;
#pragma omp simd reduction(+ : value, magnitudes)
    for (int64_t j = 0; j < length; j++) {
        const double element = reals_get(matrix, precision, (size_t)(row * length + j));
        value += element * weights[j];
        magnitudes += fabs(element) * for_magnitudes[j];
    }
    return (weighted_sum){value, magnitudes};
}

be_status solve_fits_equations(be_device *host, const linear_system *system, bool *fits,
                               be_error *error) {
    const int64_t n = system->n, rhs = system->rhs;
    const be_precision precision = system->precision;
    void *memory = NULL;
    TRY(device_allocate(host, memory_bytes(2 * n + rhs, 1, sizeof(double)), system, &memory,
                        error));
    double *x = memory, *sizes = x + n, *weights = sizes + n;
    choose_weights(system, weights);
    for (int64_t j = 0; j < n; j++) {
        const weighted_sum unknown = sum_row(system->x, precision, j, rhs, weights, weights);
        x[j] = unknown.value;
        sizes[j] = unknown.magnitudes;
    }
    const double tolerance = precision == BE_F32 ? 1e-4 : 1e-11;
    bool all = true;
#pragma omp parallel for schedule(static) num_threads(host->threads) if (n > WORTH_THREADS) reduction(&& : all)
    for (int64_t i = 0; i < n; i++) {
        const weighted_sum left = sum_row(system->a, precision, i, n, x, sizes);
        const weighted_sum right = sum_row(system->b, precision, i, rhs, weights, weights);
        const double bound = tolerance * (left.magnitudes + right.magnitudes);
        all = all && isfinite(bound) && fabs(left.value - right.value) <= bound;
    }
    *fits = all;
    device_release_owned(host, system);
    return BE_OK;
}
