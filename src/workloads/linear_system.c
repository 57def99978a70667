/* det divides element (i, j) of A by 2^(r[i] + c[j]), and factorises the transpose of that. Each
 * step here solves for the residual with those factors and adds the correction, starting from
 * X = 0. That makes the error small in each equation, also where pivoting alone does not (Skeel).
 */
#include "workloads/linear_system.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/reals.h"
#include "workloads/det/condition.h"
#include "workloads/det/cpu/solves.h"

enum { MOST_STEPS = 10, WORTH_THREADS = 256, SCALE_LIMIT = 1000 };

/* The largest magnitudes in one column of X, B and R = B - A X. */
typedef struct column_norms {
    double x, b, r;
    int32_t shift; /* the exponent by which its scaled residual is divided, to be near 1 */
} column_norms;

typedef struct refinement {
    const linear_system *system;
    be_device *host;
    lu_args factors;
    const int32_t *row_exponents, *column_exponents;
    void *residuals, *corrections; /* in the system's precision, and in that of the factors */
    column_norms *columns;
    /* A value for each row or unknown, from the column that is worst when each is divided by its X.
     */
    double *unknowns; /* |x| */
    double *errors;   /* |r| + rounding (|A| |x| + |b|), scaled as the row is */
    double *column_scales;
    double least_x;   /* of the columns' largest magnitudes, but for zeros */
    double norm_of_a; /* the largest sum of magnitudes in a row */
} refinement;

static double element(const refinement *r, const void *array, int64_t i, int64_t k) {
    return reals_get(array, r->system->precision, (size_t)(i * r->system->rhs + k));
}

static void scale_residuals(const refinement *r) {
    const int64_t rhs = r->system->rhs;
    for (int64_t k = 0; k < rhs; k++)
        r->columns[k].shift = INT32_MIN / 2;
    for (int64_t i = 0; i < r->system->n; i++)
        for (int64_t k = 0; k < rhs; k++)
            if (isfinite(element(r, r->residuals, i, k)) && element(r, r->residuals, i, k) != 0)
                r->columns[k].shift =
                    MAX(r->columns[k].shift,
                        ilogb(element(r, r->residuals, i, k)) - r->row_exponents[i]);
#pragma omp parallel for schedule(static) num_threads(r->host->threads) if (rhs > WORTH_THREADS)
    for (int64_t i = 0; i < r->system->n; i++)
        for (int64_t k = 0; k < rhs; k++)
            reals_set(
                r->corrections, r->factors.precision, (size_t)(i * rhs + k),
                ldexp(element(r, r->residuals, i, k), -r->row_exponents[i] - r->columns[k].shift));
}

static void add_corrections(const refinement *r) {
    const linear_system *s = r->system;
    const be_precision precision = r->factors.precision;
#pragma omp parallel for schedule(static) num_threads(r->host->threads) if (s->rhs > WORTH_THREADS)
    for (int64_t j = 0; j < s->n; j++)
        for (int64_t k = 0; k < s->rhs; k++) {
            const size_t at = (size_t)(j * s->rhs + k);
            const double sum =
                element(r, s->x, j, k) + ldexp(reals_get(r->corrections, precision, at),
                                               r->columns[k].shift - r->column_exponents[j]);
            reals_set(s->x, s->precision, at, precision == BE_F32 ? (double)(float)sum : sum);
        }
}

static be_status correct(const refinement *r, be_error *error) {
    const linear_system *s = r->system;
    const lu_solve_call solve = {r->factors.precision,
                                 view_transpose(view_of(r->factors.matrix, s->n, s->n)),
                                 r->factors.pivots, view_of(r->corrections, s->n, s->rhs), true};
    scale_residuals(r);
    TRY(lu_solve_compute(&lu_solve_cpu_kernel, r->host, &solve, error));
    add_corrections(r);
    memcpy(r->residuals, s->b, memory_bytes(s->n, s->rhs, precision_bytes(s->precision)));
    const gemm_call subtract = {.precision = s->precision,
                                .alpha = -1,
                                .beta = 1,
                                .a = view_of(as_input(s->a), s->n, s->n),
                                .b = view_of(s->x, s->n, s->rhs),
                                .c = view_of(r->residuals, s->n, s->rhs)};
    return gemm_compute(&gemm_cpu_kernel, r->host, &subtract, (be_block){0}, error);
}

/* Unlike fmax, it keeps a NaN, as infinity. */
static double larger_magnitude(double largest, double value) {
    return isnan(value) ? (double)INFINITY : fmax(largest, fabs(value));
}

static be_status measure_columns(const refinement *r, be_error *error) {
    const linear_system *s = r->system;
    memset(r->columns, 0, (size_t)s->rhs * sizeof *r->columns);
    for (int64_t i = 0; i < s->n; i++)
        for (int64_t k = 0; k < s->rhs; k++) {
            column_norms *c = &r->columns[k];
            c->x = larger_magnitude(c->x, element(r, s->x, i, k));
            c->b = larger_magnitude(c->b, element(r, s->b, i, k));
            c->r = larger_magnitude(c->r, element(r, r->residuals, i, k));
        }
    for (const column_norms *c = r->columns; c < r->columns + s->rhs; c++)
        if (isinf(c->x) || (c->x == 0 && c->b > 0))
            return BE_FAIL(error, BE_BAD_INPUT, "the solution is too %s for %s",
                           c->x == 0 ? "small" : "large", precision_names[r->factors.precision]);
        else if (isinf(c->r))
            return BE_FAIL(error, BE_BAD_INPUT,
                           "the solution cannot be checked, since its product with the matrix "
                           "overflows; scale the system down");
    return BE_OK;
}

static double worst_in_row(const refinement *r, const void *array, int64_t i, double scale) {
    double worst = 0;
    for (int64_t k = 0; k < r->system->rhs; k++)
        if (r->columns[k].x > 0)
            worst = fmax(worst, fabs(element(r, array, i, k)) * scale / r->columns[k].x);
    return worst;
}

/* What underflow may hide in an equation that is divided by 2^exponent, against its X: in A, in B,
 * in the products of the residual, and in this file's own arithmetic. */
static double lost_to_underflow(const refinement *r, int32_t exponent) {
    const double least = precision_least(r->system->precision);
    const double each = ldexp(least, -exponent) + DBL_TRUE_MIN;
    return (double)r->system->n * (each + each / r->least_x);
}

/* Gives the backward error: by which fraction an equation's numbers would have to change. */
static double measure_rows(refinement *r) {
    const linear_system *s = r->system;
    /* A residual is itself a sum of n rounded terms, whose errors add up as random ones do. */
    const double rounding = fmax(sqrt((double)s->n), 2) * precision_roundoff(r->factors.precision);
    for (int64_t j = 0; j < s->n; j++)
        r->unknowns[j] = worst_in_row(r, s->x, j, 1);
    r->least_x = INFINITY;
    for (const column_norms *c = r->columns; c < r->columns + s->rhs; c++)
        r->least_x = c->x > 0 ? fmin(r->least_x, c->x) : r->least_x;
    double backward = 0;
    double norm = 0;
#pragma omp parallel for schedule(static) num_threads(r->host->threads) if (s->n > WORTH_THREADS)  \
    reduction(max                                                                                  \
              : backward, norm)
    for (int64_t i = 0; i < s->n; i++) {
        const int32_t exponent = MAX(-SCALE_LIMIT, MIN(r->row_exponents[i], SCALE_LIMIT));
        const double scale = ldexp(1, -exponent);
        double size = worst_in_row(r, s->b, i, scale);
        double sum = 0;
#pragma omp simd reduction(+ : size, sum)
        for (int64_t j = 0; j < s->n; j++) {
            const double magnitude = fabs(reals_get(s->a, s->precision, (size_t)(i * s->n + j)));
            size += magnitude * scale * r->unknowns[j];
            sum += magnitude;
        }
        const double residual = worst_in_row(r, r->residuals, i, scale);
        r->errors[i] = ldexp(residual + rounding * size, exponent - r->row_exponents[i]) +
                       lost_to_underflow(r, r->row_exponents[i]);
        backward = fmax(backward, residual > 0 ? residual / size : 0);
        norm = fmax(norm, sum);
    }
    r->norm_of_a = norm;
    return backward;
}

static void multiply_pair(det_pair pair, const double *factors, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        pair.x[i] *= factors[i];
        pair.y[i] *= factors[i];
    }
}

/* The transpose of A^-1 diag(errors), but for the order of its columns. Its 1-norm is the largest
 * element of |A^-1| errors, which is the bound of LAPACK's gesvx. */
static be_status spread_errors(const void *context, double *vectors, bool transposed,
                               be_error *error) {
    (void)error;
    const refinement *r = context;
    const int64_t n = r->system->n;
    const det_solves *solves = det_solves_for(r->factors.precision);
    double *const second = vectors + n;
    const det_pair pair = {vectors, second};
    multiply_pair(pair, transposed ? r->errors : r->column_scales, n);
    (transposed ? solves->transposed_inverse : solves->inverse)(&r->factors, pair,
                                                                r->host->threads);
    multiply_pair(pair, transposed ? r->column_scales : r->errors, n);
    return BE_OK;
}

static be_status judge(const refinement *r, system_accuracy *accuracy, be_error *error) {
    const double epsilon = 2 * precision_roundoff(r->factors.precision);
    for (const column_norms *c = r->columns; c < r->columns + r->system->rhs; c++)
        if (c->r > 0)
            accuracy->residual =
                fmax(accuracy->residual, c->r / c->x / (r->norm_of_a + c->b / c->x));
    if (accuracy->residual > fmin(100 * (double)r->system->n * epsilon, sqrt(epsilon)))
        return BE_FAIL(
            error, BE_BAD_INPUT,
            "no solution in %s leaves a residual under %.2g: its values are too small, or "
            "elimination is unstable on this matrix",
            precision_names[r->factors.precision], accuracy->residual);
    for (int64_t j = 0; j < r->system->n; j++)
        r->column_scales[j] = ldexp(1, -r->column_exponents[j]);
    for (int64_t j = 0; j < r->system->n; j++) {
        const double held = r->column_scales[j];
        r->column_scales[j] = r->column_scales[r->factors.pivots[j] - 1];
        r->column_scales[r->factors.pivots[j] - 1] = held;
    }
    double bound = 0;
    TRY(det_inverse_norm(r->system->n, spread_errors, r, &bound, error));
    bound += precision_least(r->factors.precision) / r->least_x;
    accuracy->digits = (int)fmax(0, -log10(fmax(bound, epsilon)));
    return BE_OK;
}

static be_status allocate(refinement *r, be_error *error) {
    const linear_system *s = r->system;
    void *residuals = NULL;
    void *columns = NULL;
    void *rows = NULL;
    TRY(device_allocate(r->host, memory_bytes(s->n, s->rhs, precision_bytes(s->precision)), r,
                        &residuals, error));
    TRY(device_allocate(r->host, memory_bytes(s->n, s->rhs, precision_bytes(r->factors.precision)),
                        r, &r->corrections, error));
    TRY(device_allocate(r->host, memory_bytes(s->rhs, 1, sizeof *r->columns), r, &columns, error));
    TRY(device_allocate(r->host, memory_bytes(s->n, 3, sizeof(double)), r, &rows, error));
    r->residuals = residuals;
    r->columns = columns;
    r->unknowns = rows;
    r->errors = r->unknowns + s->n;
    r->column_scales = r->errors + s->n;
    return BE_OK;
}

static be_status refine(refinement *r, system_accuracy *accuracy, be_error *error) {
    const linear_system *s = r->system;
    const size_t bytes = memory_bytes(s->n, s->rhs, precision_bytes(s->precision));
    TRY(allocate(r, error));
    memset(s->x, 0, bytes);
    memcpy(r->residuals, s->b, bytes);
    double before = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        TRY(correct(r, error));
        TRY(measure_columns(r, error));
        const double backward = measure_rows(r);
        if (backward <= 2 * precision_roundoff(r->factors.precision) || backward > before / 2)
            break;
        before = backward;
    }
    return judge(r, accuracy, error);
}

static be_status refuse_singular(const det_method *method, double condition, be_error *error) {
    if (isinf(condition))
        return BE_FAIL(error, BE_BAD_INPUT, "the matrix is singular in %s",
                       precision_names[method->precision]);
    return BE_FAIL(
        error, BE_BAD_INPUT,
        "the matrix is singular to the precision of %s: its condition number is about %.2g",
        precision_names[method->precision], condition);
}

static be_status solve_with(const det_method *method, const linear_system *system,
                            det_factors *kept, system_accuracy *accuracy, be_error *error) {
    TRY(det_factorise(method, &(det_matrix){system->precision, system->n, system->a}, kept, error));
    if (kept->result.singular)
        return refuse_singular(method, kept->result.condition, error);
    const int32_t *exponents = det_exponents_of(kept->problem.arrays[DET_SUMMARY].output);
    refinement r = {system, method->host, det_outputs_of(&kept->problem), exponents,
                    .column_exponents = exponents + system->n};
    *accuracy = (system_accuracy){.condition = kept->result.condition};
    const be_status status = refine(&r, accuracy, error);
    device_release_owned(method->host, &r);
    return status;
}

be_status linear_system_solve(const det_method *method, const linear_system *system,
                              system_accuracy *accuracy, be_error *error) {
    for (int64_t i = 0; i < system->n * system->rhs; i++)
        if (!isfinite(reals_get(system->b, system->precision, (size_t)i)))
            return BE_FAIL(error, BE_BAD_INPUT,
                           "row %" PRId64 " of right-hand side %" PRId64 " is not a finite number",
                           i / system->rhs + 1, i % system->rhs + 1);
    det_factors kept;
    const be_status status = solve_with(method, system, &kept, accuracy, error);
    det_factors_release(method, &kept);
    return status;
}
