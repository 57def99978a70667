/* The split product must be as good as true f32, element by element, on any input. */
#include <float.h>

#include "core/random.h"
#include "core/reals.h"
#include "linalg/gemm/cuda/split/split.h"
#include "linalg/gemm/cuda/tiling.h"
#include "support/products.h"
#include "support/variants.h"
#include "workloads/gemm/variants.h"

/* Odd, and large enough to be split. */
enum { M = 1301, N = 1283, K = 651 };

static float a[M][K], b[K][N], c[M][N];

typedef struct accuracy {
    double typical; /* |C - A B|_F / |A B|_F, in units of u */
    double worst;   /* the largest |C - A B| / (|A| |B|), in units of u */
} accuracy;

static void fill_randomly(void) {
    reals_fill_random(a, BE_F32, (size_t)M * K, 1);
    reals_fill_random(b, BE_F32, (size_t)K * N, 2);
}

/* Gives the instruction that the variant says it uses. */
static be_fact multiply(const be_variant *variant) {
    be_device *device = test_device(BE_CUDA);
    if (cuda_capability(device) < 75)
        SKIP("no tensor cores");
    gemm_shape shape = {M, N, K, false};
    be_problem problem = {.precision = BE_F32};
    gemm_define(&problem, &shape);
    problem.arrays[GEMM_A].input = a;
    problem.arrays[GEMM_B].input = b;
    problem.arrays[GEMM_C].output = c;
    be_job job;
    assert_ok(job_open(&job, device, variant, &problem, (be_block){0, 0}, &error));
    assert_ok(job_allocate_arrays(&job, &error));
    assert_ok(job_poison(&job, &error));
    assert_ok(job_run_from_host(&job, &error));
    const be_fact instruction = job.settings.items[0];
    job_close(&job);
    return instruction;
}

/* Where f32 has no finite answer, C must have the same infinity or a NaN too. */
static double element_error(float got, double want, double bound) {
    const float rounded = (float)want;
    if (!isfinite(rounded))
        return got == rounded || (isnan(got) && isnan(rounded)) ? 0 : INFINITY;
    if (!isfinite(got))
        return INFINITY;
    return fabs(got - want) / (bound + K * (double)FLT_MIN);
}

static accuracy measure(void) {
    double errors = 0, sizes = 0, worst = 0;
#pragma omp parallel for reduction(+ : errors, sizes) reduction(max : worst)
    for (int i = 0; i < M; i++) {
        double want[N] = {0}, bound[N] = {0};
        for (int p = 0; p < K; p++)
            for (int j = 0; j < N; j++) {
                want[j] += (double)a[i][p] * b[p][j];
                bound[j] += fabs((double)a[i][p] * b[p][j]);
            }
        for (int j = 0; j < N; j++) {
            worst = fmax(worst, element_error(c[i][j], want[j], bound[j]));
            errors += (c[i][j] - want[j]) * (c[i][j] - want[j]);
            sizes += want[j] * want[j];
        }
    }
    return (accuracy){0x1p24 * sqrt(errors / sizes), 0x1p24 * worst};
}

/* Takes the product away from zeros, in rows that start on even elements, and so finds it too. */
static void multiply_by_update(void) {
    enum { STRIDE = N + 1 };
    static float padded[M][STRIDE];
    be_device *device = test_device(BE_CUDA);
    gemm_call call = {
        BE_F32, -1, 1, view_of(NULL, M, K), view_of(NULL, K, N), {NULL, 0, M, N, STRIDE, false},
        false};
    linalg_context context = {device, .stream = device->stream};
    void **const places[] = {&call.a.memory, &call.b.memory, &call.c.memory};
    const void *const values[] = {a, b, memset(padded, 0, sizeof padded)};
    const size_t sizes[] = {sizeof a, sizeof b, sizeof padded};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_ok(device_allocate(device, sizes[i], &call, places[i], &error));
        assert_ok(device_upload(device, *places[i], 0, values[i], sizes[i], &error));
    }
    assert_ok(
        device_allocate(device, split_update_bytes(&call), &call, &context.workspace, &error));
    assert_ok(split_update(&context, &call, &error));
    assert_ok(device_download(device, padded, call.c.memory, 0, sizeof padded, &error));
    device_release_owned(device, &call);
    for (int i = 0; i < M; i++) {
        assert_true(padded[i][N] == 0);
        for (int j = 0; j < N; j++)
            c[i][j] = -padded[i][j];
    }
}

/* Sums of K FMAs reach about sqrt(K) u; a lost low half would give thousands. */
static void require_true_f32(void) {
    const be_fact instruction = multiply(&gemm_cuda_tensor.variant);
    assert_contains(instruction.value, "mma");
    const double of_product = measure().worst;
    multiply_by_update();
    const double worst = fmax(of_product, measure().worst);
    REQUIRE(worst <= 2 * sqrt(K), "an element is off by %g u", worst);
}

/* FMAs alone give 0.3 sqrt(K) u = 7.7 u, so this also shows that the tensor cores' sums were kept.
 */
static void random_input_beats_fma(void **state) {
    (void)state;
    fill_randomly();
    require_true_f32();
    const double typical = measure().typical;
    REQUIRE(typical < 4, "the error is %g u", typical);
}

/* Truncation inside the tensor cores would add up here. */
static void positive_input_does_not_drift(void **state) {
    (void)state;
    fill_randomly();
    for (int p = 0; p < K; p++) {
        for (int i = 0; i < M; i++)
            a[i][p] = fabsf(a[i][p]);
        for (int j = 0; j < N; j++)
            b[p][j] = fabsf(b[p][j]);
    }
    multiply(&gemm_cuda_tensor.variant);
    const double typical = measure().typical;
    REQUIRE(typical < 5, "the error is %g u", typical);
}

static int random_exponent(uint64_t seed, int index, int range) {
    return (int)(range * random_signed(seed, (uint64_t)index));
}

static void lines_of_any_scale(void **state) {
    (void)state;
    fill_randomly();
    for (int p = 0; p < K; p++) {
        for (int i = 0; i < M; i++)
            a[i][p] = i == 7 ? 0 : ldexpf(a[i][p], 60 + random_exponent(3, i, 30));
        for (int j = 0; j < N; j++)
            b[p][j] = j == 9 ? 0 : ldexpf(b[p][j], -60 + random_exponent(4, j, 30));
    }
    require_true_f32();
}

/* Each large value of A meets a small one of B, so all terms matter. */
static void wide_range_within_lines(void **state) {
    (void)state;
    const int ranges[] = {9, 40};
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        fill_randomly();
        for (int p = 0; p < K; p++) {
            for (int i = 0; i < M; i++)
                a[i][p] = ldexpf(a[i][p], random_exponent(5, p, ranges[r]));
            for (int j = 0; j < N; j++)
                b[p][j] = ldexpf(b[p][j], -random_exponent(5, p, ranges[r]));
        }
        require_true_f32();
    }
}

/* A few columns of B pick out values far below their row's largest; those are repaired. */
static void few_tiny_values(void **state) {
    (void)state;
    fill_randomly();
    for (int j = 0; j < 3; j++) {
        for (int p = 0; p < K; p++)
            b[p][N - 1 - 130 * j] = p == j ? 1 : 0;
        for (int i = 0; i < M; i += 100)
            a[i][j] *= 0x1p-35F;
    }
    require_true_f32();
    assert_true(c[100][N - 1] == a[100][0]);
    assert_true(measure().typical < 4);
}

static void infinities_and_nans(void **state) {
    (void)state;
    fill_randomly();
    a[5][17] = INFINITY;
    a[M - 1][K - 1] = NAN;
    b[17][3] = 0;
    b[40][N - 1] = -INFINITY;
    require_true_f32();
    assert_true(isinf(c[5][0]) && isnan(c[5][3]) && isnan(c[M - 1][0]) && isinf(c[0][N - 1]));
    assert_true(isfinite(c[0][0]));
}

static void overflow_and_underflow(void **state) {
    (void)state;
    fill_randomly();
    for (int p = 0; p < K; p++) {
        a[0][p] = FLT_MAX;
        a[1][p] *= 0x1p-135F;
        a[2][p] *= 0x1p-70F;
        for (int j = 0; j < N; j++)
            b[p][j] = j == 0 ? 1 : j == 1 ? 0x1p-70F * b[p][j] : 0x1p-12F * b[p][j];
    }
    require_true_f32();
    assert_true(isinf(c[0][0]) && isfinite(c[0][2]) && c[1][0] != 0 && c[2][1] != 0);
}

static void results_repeat(void **state) {
    (void)state;
    static float first[M][N];
    const be_variant *const variants[] = {&gemm_cuda_tensor.variant, &gemm_cuda_tuned.variant};
    fill_randomly();
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        multiply(variants[i]);
        memcpy(first, c, sizeof c);
        multiply(variants[i]);
        assert_memory_equal(first, c, sizeof c);
    }
}

static void takes_parts_in_any_order_but_no_beta(void **state) {
    be_device *device = test_device(BE_CUDA);
    if (cuda_capability(device) < 75)
        SKIP("no tensor cores");
    for (int orders = 0; orders < 8; orders++) {
        const product_trial trial = {301, 270, 133, 1, 0, 3, {orders & 1, orders & 2, orders & 4}};
        test_product product = product_make(device, BE_F32, trial);
        assert_ok(
            gemm_compute(&gemm_split_kernel, device, &product.call, (be_block){0, 0}, &error));
        product_require_right(&product);
        product.call.beta = 1;
        assert_fails(
            gemm_compute(&gemm_split_kernel, device, &product.call, (be_block){0, 0}, &error),
            BE_UNAVAILABLE, "beta = 0");
        product_free(&product);
    }
}

static int as_ampere(void **state) {
    (void)state;
    return setenv("BREAKEVEN_CUDA_CAPABILITY", "80", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_input_beats_fma),
                                       cmocka_unit_test(positive_input_does_not_drift),
                                       cmocka_unit_test(lines_of_any_scale),
                                       cmocka_unit_test(wide_range_within_lines),
                                       cmocka_unit_test(few_tiny_values),
                                       cmocka_unit_test(infinities_and_nans),
                                       cmocka_unit_test(overflow_and_underflow),
                                       cmocka_unit_test(results_repeat),
                                       cmocka_unit_test(takes_parts_in_any_order_but_no_beta)};
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    const int failures = cmocka_run_group_tests_name("this card", tests, NULL, NULL);
    return failures + cmocka_run_group_tests_name("older cards", tests, as_ampere, NULL);
}
