/* The teams that can hold a panel on CUDA, at the sizes where one gives way to another. */
#include "core/random.h"
#include "linalg/lu/cuda/steps.h"
#include "support/matrices.h"
#include "support/variants.h"
#include "workloads/det/determinant.h"
#include "workloads/det/variants.h"

static void require_right(int64_t n) {
    for (be_precision precision = BE_F32; precision <= BE_F64; precision++) {
        const variant_case tested = {&det_workload, &det_cuda_tuned, precision,
                                     test_device(BE_CUDA)};
        const be_request request = workload_request(&det_workload, precision, n);
        variant_require_right(&tested, &request);
    }
}

static void several_blocks(void **state) {
    const int64_t sizes[] = {128, 256, 257, 385, 513, 1000, 2051};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        require_right(sizes[i]);
}

static be_status run_within(be_job *job, lu_panel_limits most, be_error *error) {
    const lu_call call = det_call_of(job);
    lu_panel_limits limits;
    linalg_context context = {job->device, .stream = job->stream};
    size_t bytes = 0;
    TRY(lu_cuda_kernel.prepare(job->device, &call, &bytes, error));
    TRY(lu_cuda_panel_limits(job->device, call.precision, &limits, error));
    TRY(job_allocate(job, bytes, NULL, &context.workspace, error));
    limits.cluster_blocks = MIN(limits.cluster_blocks, most.cluster_blocks);
    limits.grid_blocks = MIN(limits.grid_blocks, most.grid_blocks);
    return lu_cuda_run_within(&context, &call, (result_parts){0}, &limits, error);
}

/* At n = 1100 the first panels are too tall for two blocks, and the next ones fill them. */
static be_status run_in_small_cluster(be_job *job, be_error *error) {
    return run_within(job, (lu_panel_limits){.cluster_blocks = 2}, error);
}

static be_status run_in_grid(be_job *job, be_error *error) {
    return run_within(job, (lu_panel_limits){.grid_blocks = 64}, error);
}

static void other_cards(void **state) {
    const be_variant variants[] = {{BE_CUDA, "small cluster", .run = run_in_small_cluster},
                                   {BE_CUDA, "grid", .run = run_in_grid}};
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        for (be_precision precision = BE_F32; precision <= BE_F64; precision++) {
            const variant_case tested = {&det_workload, &variants[i], precision,
                                         test_device(BE_CUDA)};
            const be_request request = workload_request(&det_workload, precision, 1100);
            variant_require_right(&tested, &request);
        }
}

/* Elimination shrinks what rounding leaves of a matrix of rank 1 until it underflows. */
static void vanishing_columns(void **state) {
    enum { N = 300 };
    static double values[N * N];
    for (uint64_t i = 0; i < N * N; i++)
        values[i] = random_signed(1, i / N);
    const be_file file = {.name = "made up", .rows = N, .columns = N, .values = values};
    for (be_precision precision = BE_F32; precision <= BE_F64; precision++)
        variant_require_right(
            &(variant_case){&det_workload, &det_cuda_tuned, precision, test_device(BE_CUDA)},
            &(be_request){precision, .file_count = 1, .files = &file});
}

static det_result result_on(be_backend backend, const det_matrix *matrix) {
    const det_method method = {test_device(backend), test_device(BE_OPENMP),
                               backend == BE_CUDA ? &det_cuda_tuned : &det_openmp_tuned,
                               .precision = matrix->precision};
    det_result result;
    assert_ok(det_compute(&method, matrix, &result, &error));
    return result;
}

/* Scaling and the condition estimate run on the device at these sizes. */
static void agrees_with_the_cpu(void **state) {
    for (matrix_kind kind = 0; kind < MATRIX_KINDS; kind++) {
        const be_file file = matrix_file(kind, 321 + 64 * kind, 321 + 64 * kind, 1);
        const det_matrix matrix = {BE_F64, file.rows, file.values};
        const det_result got = result_on(BE_CUDA, &matrix);
        const det_result wanted = result_on(BE_OPENMP, &matrix);
        matrix_file_free(&file);
        REQUIRE(got.singular == wanted.singular, "kind %d", kind);
        if (wanted.digits < 3)
            continue;
        assert_near(got.condition / wanted.condition, 1, 1e-2);
        assert_int_equal(det_sign(got.value), det_sign(wanted.value));
        assert_near(det_log_abs(got.value), det_log_abs(wanted.value), pow(10, 1 - wanted.digits));
    }
}

static void names_a_value_that_is_not_finite(void **state) {
    enum { N = 400 };
    static float values[N * N];
    values[300 * N + 7] = NAN;
    const det_method method = {test_device(BE_CUDA), test_device(BE_OPENMP), &det_cuda_tuned,
                               .precision = BE_F32};
    det_result result;
    assert_fails(det_compute(&method, &(det_matrix){BE_F32, N, values}, &result, &error),
                 BE_BAD_INPUT, "row 301, column 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_blocks), cmocka_unit_test(other_cards),
        cmocka_unit_test(vanishing_columns), cmocka_unit_test(agrees_with_the_cpu),
        cmocka_unit_test(names_a_value_that_is_not_finite)};
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
