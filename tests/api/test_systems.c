/* be_solve and be_cholesky. */
#include <breakeven/breakeven.h>

#include "core/random.h"
#include "core/reals.h"
#include "support/matrices.h"

static be_context *context;

static int open_context(void **state) {
    const be_options options = {.size = sizeof options, .backend = *state};
    context = NULL;
    return be_open(&options, &context, NULL) == BE_OK || *state ? 0 : 1;
}

static int close_context(void **state) {
    be_close(context);
    return 0;
}

enum { N = 210, RHS = 3 };
static double a[N * N], x[N * RHS], b[N * RHS], got[N * RHS];

/* Makes b from a and x, and gives the error of the worst column over its largest element. */
static be_status solve_for_x(int n, be_solution *solution, double *worst, be_error *error) {
    for (int i = 0; i < n * RHS; i++) {
        long double sum = 0;
        for (int j = 0; j < n; j++)
            sum += (long double)a[i / RHS * n + j] * x[j * RHS + i % RHS];
        b[i] = (double)sum;
    }
    TRY(be_solve(context, BE_F64, n, RHS, a, b, got, solution, error));
    *worst = 0;
    for (int k = 0; k < RHS; k++) {
        double largest = 0;
        double off = 0;
        for (int i = k; i < n * RHS; i += RHS) {
            largest = fmax(largest, fabs(x[i]));
            off = fabs(got[i] - x[i]) <= off ? off : fabs(got[i] - x[i]);
        }
        *worst = off / largest <= *worst ? *worst : off / largest;
    }
    return BE_OK;
}

static void use_matrix(matrix_kind kind, int n) {
    const be_file file = matrix_file(kind, n, n, 5);
    memcpy(a, file.values, (size_t)(n * n) * sizeof *a);
    matrix_file_free(&file);
    for (int i = 0; i < n * RHS; i++)
        x[i] = random_signed(9, (uint64_t)i) * pow(1e30, i % RHS - 1);
}

static void the_digits_are_there(void **state) {
    if (!context)
        SKIP("no such device");
    const struct {
        matrix_kind kind;
        int n, least_digits;
    } cases[] = {{MATRIX_NORMAL, N, 10},    {MATRIX_NORMAL, 1, 15},
                 {MATRIX_LARGE_MEAN, N, 7}, {MATRIX_HILBERT, 6, 7},
                 {MATRIX_HILBERT, 10, 1},   {MATRIX_MIXED_UNITS, N, 3},
                 {MATRIX_WIDE_RANGE, N, 6}, {MATRIX_NEAR_IDENTITY, N, 14}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_matrix(cases[i].kind, cases[i].n);
        be_solution found;
        double worst = 0;
        assert_ok(solve_for_x(cases[i].n, &found, &worst, &error));
        REQUIRE(found.digits >= cases[i].least_digits && worst <= pow(10, -found.digits) &&
                    found.residual < 1e-15,
                "case %zu: %d digits, error %g, residual %g", i, found.digits, worst,
                found.residual);
        assert_ok(solve_for_x(cases[i].n, NULL, &worst, &error));
        REQUIRE(worst <= pow(10, 1 - found.digits), "case %zu: error %g", i, worst);
    }
}

/* Wilkinson's matrix is well conditioned, but elimination doubles its elements at each step. */
static void growth_gives_no_wrong_solution(void **state) {
    for (int n = 30; n <= 120; n += 30)
        for (int transposed = 0; transposed < 2; transposed++) {
            use_matrix(MATRIX_NORMAL, n);
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    a[transposed ? j * n + i : i * n + j] = i == j || j == n - 1 ? 1 : -(i > j);
            double worst = 0;
            be_error reason;
            const be_status status = solve_for_x(n, NULL, &worst, &reason);
            REQUIRE(status == BE_OK ? worst < 1e-7 : status == BE_BAD_INPUT && n > 60,
                    "n = %d: status %d, error %g", n, status, worst);
        }
}

static void growth_is_not_called_singular(void **state) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i * N + j] = i == j || i == N - 1 ? 1 : -0.7 * (i < j);
    double worst = 0;
    assert_fails(solve_for_x(N, NULL, &worst, &error), BE_BAD_INPUT, "elements grow");
}

static void underflow_costs_digits(void **state) {
    be_solution found;
    assert_ok(be_solve(context, BE_F64, 1, 1, &(double){0.7}, &(double){1.234567e-316}, got, &found,
                       &error));
    assert_in_range(found.digits, 5, 7);
    const float wide[] = {0, 3e-3F, 8e-25F, -7e21F, 0, 3e-20F, 2e-20F, 0, 0};
    float out[3];
    assert_ok(be_solve(context, BE_F32, 3, 1, wide, (float[]){-1e-4F, 0, 0}, out, &found, &error));
    assert_true(found.digits == 0 || fabs((double)out[2]) < pow(10, -found.digits) / 30);
}

static void even_pivots_hide_no_wrong_solution(void **state) {
    const double scaled[] = {0, 5e-16, 1e-20, 0, 5e-15, 0, 9e-17, -8e18, 0};
    assert_ok(
        be_solve(context, BE_F64, 3, 1, scaled, (double[]){-7e14, 2e-10, -2e3}, got, NULL, &error));
    assert_near(got[0] / ((8e18 * 4e4 - 2e3) / 9e-17), 1, 1e-12);
    assert_near(got[1], 4e4, 1e-8);
}

static void singular_systems_are_refused(void **state) {
    const matrix_kind kinds[] = {MATRIX_CONSTANT, MATRIX_LOW_RANK, MATRIX_HILBERT, MATRIX_RAMP};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        use_matrix(kinds[i], 40);
        assert_fails(solve_for_x(40, NULL, &worst, &error), BE_BAD_INPUT, "singular");
    }
    use_matrix(MATRIX_NORMAL, N);
    for (int j = 0; j < N; j++)
        a[7 * N + j] = a[j] - a[3 * N + j];
    assert_fails(solve_for_x(N, NULL, &worst, &error), BE_BAD_INPUT, "singular");
}

static void bad_values_are_named(void **state) {
    float out[2];
    const float two[] = {2, 0, 0, 4};
    assert_ok(
        be_solve(context, BE_F32, 2, 1, two, (float[]){0, 0}, out, &(be_solution){0}, &error));
    assert_true(out[0] == 0 && out[1] == 0);
    assert_fails(be_solve(context, BE_F32, 2, 1, two, (float[]){1, NAN}, out, NULL, &error),
                 BE_BAD_INPUT, "row 2 of right-hand side 1");
    assert_fails(
        be_solve(context, BE_F32, 2, 1, (float[]){1, INFINITY, 0, 1}, two, out, NULL, &error),
        BE_BAD_INPUT, "column 2");
    assert_fails(
        be_solve(context, BE_F32, 1, 1, &(float){1e-30F}, &(float){1e30F}, out, NULL, &error),
        BE_BAD_INPUT, "too large");
    assert_fails(be_solve(context, BE_F32, 2, 1, two, out, out, NULL, &error), BE_BAD_INPUT,
                 "overlaps");
}

static void cholesky_reads_and_writes_the_lower_triangle(void **state) {
    double lower[] = {4, NAN, NAN, 12, 37, NAN, -16, -43, 98};
    double l[9];
    assert_ok(be_cholesky(context, BE_F64, 3, lower, l, &error));
    assert_memory_equal(l, ((double[]){2, 0, 0, 6, 1, 0, -8, 5, 3}), sizeof l);
    const double faults[] = {36, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        lower[4] = faults[i];
        assert_fails(be_cholesky(context, BE_F64, 3, lower, l, &error), BE_BAD_INPUT,
                     "first 2 rows");
    }
    assert_fails(be_cholesky(context, BE_F64, 3, l, l, &error), BE_BAD_INPUT, "overlaps");
}

#define ON(backend, test)                                                                          \
    { #test " " #backend, test, open_context, close_context, backend }

int main(void) {
    static char serial[] = "serial";
    static char opencl[] = "opencl";
    static char cuda[] = "cuda";
    const struct CMUnitTest tests[] = {
        ON(NULL, the_digits_are_there),
        ON(serial, the_digits_are_there),
        ON(opencl, the_digits_are_there),
        ON(cuda, the_digits_are_there),
        ON(NULL, growth_gives_no_wrong_solution),
        ON(NULL, growth_is_not_called_singular),
        ON(NULL, underflow_costs_digits),
        ON(NULL, even_pivots_hide_no_wrong_solution),
        ON(NULL, singular_systems_are_refused),
        ON(NULL, bad_values_are_named),
        ON(NULL, cholesky_reads_and_writes_the_lower_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
