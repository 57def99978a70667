/* The teams that can hold a panel on CUDA, at the sizes where one gives way to another. */
#include "support/variants.h"
#include "workloads/det/variants.h"

#if HAVE_CUDA
#include "core/random.h"
#include "workloads/det/cuda_steps.h"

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

/* The whole matrix is one step of the variant after another, within the given limits. */
static be_status run_within(be_job *job, det_panel_limits most, be_error *error) {
    det_panel_limits limits;
    TRY(det_cuda_panel_limits(job, &limits, error));
    TRY(job_allocate(job, limits.mailbox_bytes, NULL, &limits.mailbox, error));
    limits.cluster_blocks = MIN(limits.cluster_blocks, most.cluster_blocks);
    limits.grid_blocks = MIN(limits.grid_blocks, most.grid_blocks);
    const det_call call = det_call_of(job);
    for (int64_t first = 0; first < call.n; first += DET_PANEL_WIDTH) {
        const det_panel panel = {job->device, call, first, MIN(DET_PANEL_WIDTH, call.n - first)};
        TRY(det_cuda_factorise(&panel, job->stream, &limits, error));
        TRY(det_cuda_exchange_left(&panel, job->stream, error));
        TRY(det_cuda_solve(&panel, job->stream, first + panel.width, call.n, error));
        TRY(det_cuda_update(&panel, job->stream, first + panel.width, call.n, error));
    }
    return BE_OK;
}

/* At n = 1100 the first panels are too tall for two blocks, and the next ones fill them. */
static be_status run_in_small_cluster(be_job *job, be_error *error) {
    return run_within(job, (det_panel_limits){.cluster_blocks = 2}, error);
}

static be_status run_in_grid(be_job *job, be_error *error) {
    return run_within(job, (det_panel_limits){.grid_blocks = 64}, error);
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(several_blocks),
                                       cmocka_unit_test(other_cards),
                                       cmocka_unit_test(vanishing_columns)};
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
static void needs_cuda(void **state) {
    SKIP("built without CUDA");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(needs_cuda)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
