/* The factorisations at sizes where CUDA's kernels take wide panels, judged by one random vector.
 */
#include "core/random.h"
#include "core/reals.h"
#include "linalg/cholesky/cholesky.h"
#include "linalg/lu/lu.h"
#include "support/variants.h"

/* Stored by columns. */
static matrix_view matrix_new(be_precision precision, int64_t m, int64_t n) {
    if (test_device(BE_CUDA)->info.memory_bytes < 4 * m * n * (int64_t)precision_bytes(precision))
        SKIP("the card is too small");
    void *values = malloc((size_t)(m * n) * precision_bytes(precision));
    REQUIRE(values, "out of memory");
    reals_fill_random(values, precision, (size_t)(m * n), 1);
    return view_transpose(view_of(values, n, m));
}

/* For free(). The product with the elements whose row less their column lies in the range. */
static double *times(be_precision precision, matrix_view a, index_range band, const double *x) {
    enum { ROWS_TOGETHER = 256 };
    double *y = calloc((size_t)a.rows, sizeof *y);
    REQUIRE(y, "out of memory");
#pragma omp parallel for schedule(dynamic)
    for (int64_t top = 0; top < a.rows; top += ROWS_TOGETHER)
        for (int64_t j = 0; j < a.columns; j++)
            for (int64_t i = MAX(top, j + band.first);
                 i < MIN(MIN(top + ROWS_TOGETHER, a.rows), j + band.end); i++)
                y[i] += reals_get(a.memory, precision, view_index(a, i, j)) * x[j];
    return y;
}

static const index_range ALL = {INT32_MIN, INT32_MAX}, UPPER = {INT32_MIN, 1},
                         ABOVE = {INT32_MIN, 0};
static const index_range LOWER = {0, INT32_MAX}, BELOW = {1, INT32_MAX};

static double *random_vector(int64_t n) {
    double *x = malloc((size_t)n * sizeof *x);
    REQUIRE(x, "out of memory");
    reals_fill_random(x, BE_F64, (size_t)n, 2);
    return x;
}

static void require_near(const double *got, const double *wanted, int64_t n, double tolerance) {
    double errors = 0;
    double sizes = 0;
    for (int64_t i = 0; i < n; i++) {
        errors += (got[i] - wanted[i]) * (got[i] - wanted[i]);
        sizes += wanted[i] * wanted[i];
    }
    assert_near(sqrt(errors / sizes), 0, tolerance);
}

static void require_lu(be_precision precision, int64_t m, int64_t n) {
    const int64_t steps = MIN(m, n);
    const matrix_view a = matrix_new(precision, m, n);
    double *x = random_vector(n);
    double *wanted = times(precision, a, ALL, x);
    const lu_call call = {precision, a, random_vector(2 * steps)};
    assert_ok(lu_cuda_from_host(test_device(BE_CUDA), &call, NULL, &error));
    double *y = times(precision, view_part(a, 0, 0, steps, n), UPPER, x);
    double *got = times(precision, view_part(a, 0, 0, m, steps), BELOW, y);
    const int32_t *pivots = lu_args_of(&call).pivots;
    for (int64_t j = 0; j < steps; j++) {
        assert_in_range(pivots[j], j + 1, m);
        const double held = wanted[j];
        wanted[j] = wanted[pivots[j] - 1];
        wanted[pivots[j] - 1] = held;
        got[j] += y[j];
    }
    require_near(got, wanted, m, 2 * (double)steps * precision_roundoff(precision));
    void *const used[] = {got, y, call.diagonal_and_pivots, wanted, x, a.memory};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        free(used[i]);
}

static void lu_of_middling_size(void **state) {
    for (be_precision precision = BE_F32; precision <= BE_F64; precision++) {
        require_lu(precision, 4701, 4803);
        require_lu(precision, 8300, 300);
    }
}

static void lu_with_every_width(void **state) {
    require_lu(BE_F32, 7300, 6501);
    require_lu(BE_F64, 12400, 12300);
}

static void cholesky_with_every_width(void **state) {
    enum { N = 12345 };
    const matrix_view a = matrix_new(BE_F64, N, N);
    for (size_t i = 0; i < N; i++)
        reals_set(a.memory, BE_F64, i * (N + 1), 2 * sqrt(N));
    double *x = random_vector(N);
    double *wanted = times(BE_F64, a, LOWER, x);
    double *mirrored = times(BE_F64, view_transpose(a), ABOVE, x);
    int32_t info = -1;
    assert_ok(cholesky_cuda_from_host(
        test_device(BE_CUDA), &(cholesky_call){BE_F64, a, LOWER_TRIANGLE, &info}, NULL, &error));
    assert_int_equal(info, 0);
    double *y = times(BE_F64, view_transpose(a), UPPER, x);
    double *got = times(BE_F64, a, LOWER, y);
    for (int i = 0; i < N; i++)
        wanted[i] += mirrored[i];
    require_near(got, wanted, N, 2 * sqrt(N) * precision_roundoff(BE_F64));
    void *const used[] = {got, y, mirrored, wanted, x, a.memory};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        free(used[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lu_of_middling_size),
                                       cmocka_unit_test(lu_with_every_width),
                                       cmocka_unit_test(cholesky_with_every_width)};
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
