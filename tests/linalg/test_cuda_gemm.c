/* The CUDA product: each of its tile kernels, split sums, streams and its choice of tiles. */
#include "core/random.h"
#include "linalg/gemm/cuda/tiling.h"
#include "support/operands.h"
#include "support/products.h"
#include "support/variants.h"
#include "workloads/gemm/variants.h"

static void try_kernel(const gemm_tile_kernel *kernel, be_precision precision) {
    const product_trial trials[] = {
        {132, 136, 132, -1, 1, .margin = 4}, {132, 136, 68, 2, 0, .margin = 3},
        {131, 135, 67, -1, 1, .margin = 1},  {128, 128, 32, 1, 0, .margin = 0},
        {3, 4, 4, 0.5, -2, .margin = 0},     {5, 8, 0, 1, 3, .margin = 4},
        {3, 1100, 37, -1, 1, .margin = 1},   {9, 600, 3, 2, 0, .margin = 2},
        {7, 1, 2300, -1, 1, .margin = 1},    {301, 1, 101, 2, 0, .margin = 1},
        {700, 3, 7, 2, 1, .margin = 1},      {70, 136, 21, 1, 0, .margin = 4},
        {1, 700, 43, -1, 1, .margin = 1},    {1, 45, 301, 2, 0, .margin = 1},
        {2, 7, 2301, -1, 1, .margin = 1}};
    int launches = 0;
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const test_product p = product_make(test_device(BE_CUDA), precision, trials[i]);
        const gemm_args args = gemm_args_of(&p.call);
        gemm_tiling tiling;
        if (gemm_tile(kernel, &p.device->info, &args, &tiling)) {
            assert_ok(kernel->launch(p.device, NULL, &tiling, &error));
            product_require_right(&p);
            launches++;
        }
        product_free(&p);
    }
    assert_true(launches > 0);
}

static void try_kernels(const gemm_tile_kernel *kernels, be_precision precision) {
    for (; kernels->launch; kernels++)
        if ((int64_t)kernels->shared_bytes <= test_device(BE_CUDA)->info.shared_bytes)
            try_kernel(kernels, precision);
}

static void each_kernel_is_exact(void **state) {
    (void)state;
    const int capability = cuda_capability(test_device(BE_CUDA));
    try_kernels(gemm_fma_f32_kernels, BE_F32);
    try_kernels(gemm_fma_f64_kernels, BE_F64);
    try_kernels(gemm_thin_kernels[BE_F32], BE_F32);
    try_kernels(gemm_thin_kernels[BE_F64], BE_F64);
    if (capability >= 80)
        try_kernels(gemm_ampere_f64_kernels, BE_F64);
    if (capability == 90)
        try_kernels(gemm_hopper_f64_kernels, BE_F64);
}

static void split_sums_are_exact(void **state) {
    (void)state;
    const product_trial trials[] = {
        {40, 36, 9000, -1, 1, .margin = 4},  {1, 1, 50001, 1, 0, .margin = 0},
        {67, 131, 3001, 2, 0, .margin = 1},  {1540, 1412, 640, -1, 1, .margin = 0},
        {2, 2000, 3000, -1, 1, .margin = 1}, {0, 5, 5, 1, 0, .margin = 1},
        {5, 0, 5, 1, 0, .margin = 1},        {1, 2001, 3003, 2, 1, .margin = 1},
        {3, 3, 90001, 1, 0, .margin = 1},    {1, 70, 30001, -1, 1, .margin = 2}};
    for (be_precision precision = BE_F32; precision <= BE_F64; precision++)
        for (size_t i = 0; i < COUNT_OF(trials); i++) {
            const test_product p = product_make(test_device(BE_CUDA), precision, trials[i]);
            assert_ok(gemm_compute(&gemm_cuda_kernel, p.device, &p.call, (be_block){0, 0}, &error));
            product_require_right(&p);
            product_free(&p);
        }
}

/* Numbers of tiles that are even and odd, with and without a rectangle beside the triangle. */
static void triangles_of_any_shape_are_exact(void **state) {
    (void)state;
    const int64_t shapes[][3] = {{700, 700, 20}, {900, 390, 8}, {520, 520, 300}, {260, 1, 4}};
    for (size_t i = 0; i < 4 * COUNT_OF(shapes); i++) {
        const int64_t *s = shapes[i / 4];
        const variant_case tested = {.precision = i % 2 ? BE_F64 : BE_F32,
                                     .device = test_device(BE_CUDA)};
        double *a = integers_new(s[0], s[2], 3, 1);
        double *b = integers_new(s[2], s[1], 3, 2);
        double *wanted = product_new(a, b, s[0], s[1], s[2]);
        fill_outside(wanted, s[1], LOWER_TRIANGLE, NAN);
        const gemm_call call = {tested.precision,
                                1,
                                0,
                                operand_new(&tested, a, s[0], s[2], false),
                                operand_new(&tested, b, s[2], s[1], true),
                                operand_new(&tested, NULL, s[0], s[1], i & 2),
                                false};
        linalg_context context = {tested.device, .stream = tested.device->stream};
        assert_ok(device_allocate(tested.device, gemm_cuda_triangle_bytes(&call), &tested,
                                  &context.workspace, &error));
        assert_ok(gemm_cuda_triangle(&context, &call, LOWER_TRIANGLE, &error));
        operand_require(&tested, call.c, wanted);
        operands_free(&tested);
        free(wanted);
        free(b);
        free(a);
    }
}

static void streams_may_overlap(void **state) {
    (void)state;
    enum { STREAMS = 4 };
    test_product products[STREAMS];
    cudaStream_t streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        products[i] = product_make(test_device(BE_CUDA), i % 2 ? BE_F64 : BE_F32,
                                   (product_trial){300 + i, 400, 128, -1, 1, .margin = i});
        assert_int_equal(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking), 0);
    }
    for (int i = 0; i < STREAMS; i++)
        assert_ok(gemm_cuda_kernel.run(&(linalg_context){products[i].device, .stream = streams[i]},
                                       &products[i].call, &error));
    for (int i = 0; i < STREAMS; i++) {
        assert_int_equal(cudaStreamSynchronize(streams[i]), 0);
        assert_int_equal(cudaStreamDestroy(streams[i]), 0);
        product_require_right(&products[i]);
        product_free(&products[i]);
    }
}

/* Large enough for panels and slabs, with a short last one of each. */
static void overlapped_copies_are_right(void **state) {
    (void)state;
    const variant_case cases[] = {
        {&gemm_workload, &gemm_cuda_tuned.variant, BE_F32, test_device(BE_CUDA)},
        {&gemm_workload, &gemm_cuda_tuned.variant, BE_F64, test_device(BE_CUDA)},
        {&gemm_workload, &gemm_cuda_tensor.variant, BE_F32, test_device(BE_CUDA)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int64_t n = 2099; n <= 2100; n++) {
            const be_request request = workload_request(&gemm_workload, cases[i].precision, n);
            variant_require_right(&cases[i], &request);
        }
}

static const device_info hopper = {.units = 132, .shared_bytes = 227 << 10};

static gemm_tiling plan(const gemm_tile_kernel *kernels, const device_info *info, gemm_args call,
                        bool scratch) {
    static char somewhere;
    gemm_tiling tiling;
    const gemm_tile_kernel *kernel =
        gemm_choose_tiling(kernels, info, &call, (gemm_extras){scratch ? &somewhere : NULL, NULL},
                           BOTH_TRIANGLES, &tiling);
    REQUIRE(kernel, "no kernel for %ldx%ldx%ld", call.m, call.n, call.k);
    assert_true((int64_t)kernel->shared_bytes <= info->shared_bytes);
    return tiling;
}

static void require_covered(const gemm_tiling *t) {
    const unsigned split_tiles = t->tiles - t->whole;
    const unsigned side = t->triangle == BOTH_TRIANGLES ? 0 : MIN(t->down, t->across);
    assert_int_equal(t->tiles, t->down * t->across - side * (side - 1) / 2);
    assert_int_equal(t->down, CEIL_DIV(t->call.m, t->rows));
    assert_int_equal(t->across, CEIL_DIV(t->call.n, t->columns));
    assert_int_equal(t->shares, t->whole + split_tiles * t->parts);
    if (split_tiles == 0)
        return;
    assert_non_null(t->extras.scratch);
    assert_int_equal(t->part_depth % GEMM_PART_GRAIN, 0);
    assert_int_equal(t->parts, CEIL_DIV(t->call.k, t->part_depth));
    assert_true((size_t)split_tiles * t->parts * (size_t)(t->rows * t->columns) *
                    precision_bytes(t->call.precision) <=
                GEMM_SCRATCH_BYTES);
}

static void plans_cover_the_product(void **state) {
    (void)state;
    const struct {
        const gemm_tile_kernel *kernels;
        be_precision precision;
        device_info info;
    } cards[] = {{gemm_fma_f32_kernels, BE_F32, hopper},
                 {gemm_hopper_f64_kernels, BE_F64, hopper},
                 {gemm_ampere_f64_kernels, BE_F64, {.units = 28, .shared_bytes = 99 << 10}},
                 {gemm_fma_f32_kernels, BE_F32, {.units = 1, .shared_bytes = 48 << 10}},
                 {gemm_fma_f64_kernels, BE_F64, {.units = 40, .shared_bytes = 48 << 10}}};
    for (uint64_t i = 0; i < 5000; i++) {
        const size_t card = i % COUNT_OF(cards);
        const gemm_args call = {.precision = cards[card].precision,
                                .m = (int64_t)exp2(17 * random_unit(1, i)),
                                .n = (int64_t)exp2(17 * random_unit(2, i)),
                                .k = (int64_t)exp2(20 * random_unit(3, i))};
        const gemm_tiling tiling = plan(cards[card].kernels, &cards[card].info, call, i % 3 > 0);
        require_covered(&tiling);
        gemm_tiling triangle;
        assert_non_null(gemm_choose_tiling(
            cards[card].kernels, &cards[card].info, &call, (gemm_extras){&triangle, NULL},
            call.m > call.n ? LOWER_TRIANGLE : UPPER_TRIANGLE, &triangle));
        require_covered(&triangle);
    }
}

static void plans_fill_the_card(void **state) {
    (void)state;
    const gemm_args deep = {.m = 64, .n = 64, .k = 1000000};
    const gemm_args small = {.m = 512, .n = 512, .k = 512};
    const gemm_args large = {.m = 8192, .n = 8192, .k = 8192};
    assert_true(plan(gemm_fma_f32_kernels, &hopper, deep, true).shares >= 120);
    assert_true(plan(gemm_fma_f32_kernels, &hopper, small, false).shares >= 120);
    assert_int_equal(plan(gemm_fma_f32_kernels, &hopper, large, true).rows, 128);

    const gemm_args absurd = {.m = INT64_C(1) << 40, .n = INT64_C(1) << 40, .k = 1};
    gemm_tiling tiling;
    assert_null(gemm_choose_tiling(gemm_fma_f32_kernels, &hopper, &absurd, (gemm_extras){0},
                                   BOTH_TRIANGLES, &tiling));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kernel_is_exact),
                                       cmocka_unit_test(split_sums_are_exact),
                                       cmocka_unit_test(streams_may_overlap),
                                       cmocka_unit_test(overlapped_copies_are_right),
                                       cmocka_unit_test(triangles_of_any_shape_are_exact),
                                       cmocka_unit_test(plans_cover_the_product),
                                       cmocka_unit_test(plans_fill_the_card)};
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
