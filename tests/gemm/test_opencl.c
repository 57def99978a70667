/* The tuned OpenCL product on parts of one buffer, as LU calls it, and on lesser devices. */
#include "core/random.h"
#include "core/reals.h"
#include "support/variants.h"
#include "workloads/gemm/opencl_tuned.h"

typedef struct product {
    int64_t m, n, k, stride, margin;
    double alpha, beta;
} product;

/* One buffer holds A, B and C, one below the other. All around them is NaN, and so is a C that
 * must not be read. The values are small integers, whose sums are exact in any order. */
static double element(const product *p, int64_t row, int64_t column) {
    const int64_t columns = row < p->m ? p->k : p->n;
    column -= p->margin;
    if (column < 0 || column >= columns || row >= 2 * p->m + p->k ||
        (row >= p->m + p->k && p->beta == 0))
        return NAN;
    return (double)(random_bits(7, (uint64_t)(row * p->stride + column)) % 9) - 4;
}

static double expected(const product *p, int64_t row, int64_t column) {
    const int64_t i = row - p->m - p->k;
    if (i < 0 || i >= p->m || column < p->margin || column >= p->margin + p->n)
        return element(p, row, column);
    double sum = 0;
    for (int64_t q = 0; q < p->k; q++)
        sum += element(p, i, p->margin + q) * element(p, p->m + q, column);
    return p->alpha * sum + (p->beta == 0 ? 0 : p->beta * element(p, row, column));
}

static void require_product(be_job *job, const gemm_opencl *gemm, const product *p) {
    const be_precision precision = job->problem->precision;
    const int64_t count = (2 * p->m + p->k + 1) * p->stride;
    const size_t bytes = (size_t)count * precision_bytes(precision);
    void *values = malloc(bytes);
    REQUIRE(values, "out of memory");
    for (int64_t i = 0; i < count; i++)
        reals_set(values, precision, (size_t)i, element(p, i / p->stride, i % p->stride));
    void *buffer = NULL;
    assert_ok(job_allocate(job, bytes, values, &buffer, &error));
    const gemm_call call = {precision, p->m,   p->n,   p->k,      p->alpha,  p->beta,
                            buffer,    buffer, buffer, p->stride, p->stride, p->stride};
    const gemm_offsets offsets = {p->margin, p->margin + p->m * p->stride,
                                  p->margin + (p->m + p->k) * p->stride};
    assert_ok(gemm_opencl_run(job, gemm, &call, offsets, &error));
    assert_ok(device_download(job->device, values, buffer, 0, bytes, &error));
    for (int64_t i = 0; i < count; i++) {
        const double got = reals_get(values, precision, (size_t)i);
        const double want = expected(p, i / p->stride, i % p->stride);
        REQUIRE(got == want || (isnan(got) && isnan(want)),
                "%ldx%ldx%ld: element %ld is %g, not %g", p->m, p->n, p->k, i, got, want);
    }
    free(values);
}

/* Runs the products with both tile sizes, on a device that claims to be what `claimed` says. */
static void require_products(be_precision precision, const device_info *claimed) {
    static const product products[] = {
        {200, 140, 37, 152, 4, -1, 1}, {131, 133, 140, 145, 3, 2, 0}, {5, 530, 3, 532, 0, 1, -2},
        {9, 7, 0, 8, 1, 1, 3},         {0, 7, 5, 8, 0, 1, 0},
    };
    static const be_variant bare = {.backend = BE_OPENCL};
    be_device *device = test_device(BE_OPENCL);
    if (precision == BE_F64 && !device->info.f64)
        SKIP("the device has no f64");
    const device_info actual = device->info;
    const be_problem problem = {.precision = precision};
    be_job job;
    gemm_opencl gemm;
    assert_ok(job_open(&job, device, &bare, &problem, (be_block){0, 0}, &error));
    device->info = *claimed;
    assert_ok(gemm_opencl_prepare(&job, &gemm, &error));
    device->info = actual;
    assert_in_range(gemm.large.group_items, 1, claimed->max_block_threads);
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        require_product(&job, &(gemm_opencl){gemm.large, gemm.large}, &products[i]);
        require_product(&job, &(gemm_opencl){gemm.small, gemm.small}, &products[i]);
    }
    job_close(&job);
}

static void on_this_device(void **state) {
    (void)state;
    const device_info info = test_device(BE_OPENCL)->info;
    require_products(BE_F32, &info);
    require_products(BE_F64, &info);
}

static void on_a_gpu_with_small_groups(void **state) {
    (void)state;
    device_info info = test_device(BE_OPENCL)->info;
    info.kind = DEVICE_GPU;
    info.max_block_threads = 16;
    require_products(BE_F32, &info);
}

static void on_a_gpu_with_little_local_memory(void **state) {
    (void)state;
    device_info info = test_device(BE_OPENCL)->info;
    info.kind = DEVICE_GPU;
    info.shared_bytes = 16 << 10;
    require_products(BE_F64, &info);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_this_device),
                                       cmocka_unit_test(on_a_gpu_with_small_groups),
                                       cmocka_unit_test(on_a_gpu_with_little_local_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
