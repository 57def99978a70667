/* Chooses between opencl_gpu.cl and opencl_cpu.cl, and sizes their tiles to the device. */
#include "workloads/gemm/opencl_tuned.h"

#include "core/text.h"
#include "devices/cpu/isa.h"
#include "workloads/gemm/bands.h"
#include "workloads/gemm/opencl_cpu.cl.h"
#include "workloads/gemm/opencl_gpu.cl.h"
#include "workloads/gemm/variants.h"

/* The parameters of opencl_gpu.cl. */
typedef struct gpu_tiling {
    int group_x, group_y, item_rows, item_columns, depth;
} gpu_tiling;

/* From the largest down to groups of four items and 1.3 KiB. */
enum { LARGE_TILING = 0, SMALL_TILING = 2 };
static const gpu_tiling gpu_tilings[] = {
    {16, 16, 8, 8, 16}, {16, 16, 8, 8, 8}, {16, 8, 4, 4, 16},
    {8, 8, 4, 4, 8},    {4, 4, 4, 4, 4},   {2, 2, 4, 4, 4},
};

static bool gpu_tiling_fits(const be_job *job, const gpu_tiling *t) {
    const device_info *info = &job->device->info;
    const int padded_sides = t->group_y * t->item_rows + t->group_x * t->item_columns + 4;
    const int64_t bytes =
        (int64_t)precision_bytes(job->problem->precision) * 2 * t->depth * padded_sides;
    be_error too_large;
    return bytes <= info->shared_bytes &&
           device_check_block(info, (be_block){t->group_x * t->group_y, 1}, &too_large) == BE_OK;
}

static be_status compile_for_gpu(be_job *job, size_t first, gemm_opencl_kernel *compiled,
                                 be_error *error) {
    const gpu_tiling *t = &gpu_tilings[first];
    while (t < &gpu_tilings[COUNT_OF(gpu_tilings) - 1] && !gpu_tiling_fits(job, t))
        t++;
    *compiled = (gemm_opencl_kernel){.group_items = t->group_x * t->group_y,
                                     .rows = t->group_y * t->item_rows,
                                     .columns = t->group_x * t->item_columns};
    char options[128];
    TEXT_SET(options, "-DGROUP_X=%d -DGROUP_Y=%d -DITEM_ROWS=%d -DITEM_COLUMNS=%d -DDEPTH=%d",
             t->group_x, t->group_y, t->item_rows, t->item_columns, t->depth);
    return job_opencl_kernel(job, opencl_gpu_cl, options, "gemm_tuned", &compiled->kernel, error);
}

/* The device is the CPU that this code runs on, so it has the same vectors. */
static be_status compile_for_cpu(be_job *job, gemm_opencl *gemm, be_error *error) {
    enum { STRIP_ROWS = 6 };
    const int element = (int)precision_bytes(job->problem->precision);
    const cpu_isa isa = isa_best();
    const int width = isa_vector_bytes(isa) / element;
    const int vectors = isa == ISA_AVX512 || isa == ISA_NEON ? 4 : 2;
    int rows = 32 * STRIP_ROWS;
    int depth = 128;
    while (depth > 1 &&
           (int64_t)(rows + vectors * width) * depth * element > job->device->info.shared_bytes)
        if (rows > depth)
            rows /= 2;
        else
            depth /= 2;
    rows = ROUND_UP(rows, STRIP_ROWS);
    char options[128];
    TEXT_SET(options, "-DWIDTH=%d -DVECTORS=%d -DSTRIP_ROWS=%d -DMOST_ROWS=%d -DDEPTH=%d", width,
             vectors, STRIP_ROWS, rows, depth);
    gemm->large = (gemm_opencl_kernel){.group_items = 1, .rows = rows, .columns = 512};
    TRY(job_opencl_kernel(job, opencl_cpu_cl, options, "gemm_tuned", &gemm->large.kernel, error));
    gemm->small = (gemm_opencl_kernel){gemm->large.kernel, 1, MIN(rows, 8 * STRIP_ROWS), 128};
    return BE_OK;
}

be_status gemm_opencl_prepare(be_job *job, gemm_opencl *gemm, be_error *error) {
    if (job->device->info.kind == DEVICE_CPU)
        return compile_for_cpu(job, gemm, error);
    TRY(compile_for_gpu(job, LARGE_TILING, &gemm->large, error));
    return compile_for_gpu(job, SMALL_TILING, &gemm->small, error);
}

static const gemm_opencl_kernel *choose_kernel(const device_info *info, const gemm_opencl *gemm,
                                               const gemm_call *call) {
    const gemm_opencl_kernel *large = &gemm->large;
    const double tiles = (double)call->m / large->rows * (double)call->n / large->columns;
    const double enough = info->units * (info->kind == DEVICE_CPU ? 2 : 0.4);
    return tiles >= enough ? large : &gemm->small;
}

static be_status multiply_band(be_job *job, const gemm_opencl *gemm, const gemm_call *call,
                               gemm_offsets offsets, be_error *error) {
    const gemm_opencl_kernel *chosen = choose_kernel(&job->device->info, gemm, call);
    const bool single = call->precision == BE_F32;
    const float narrow[] = {(float)call->alpha, (float)call->beta};
    const be_argument alpha = {precision_bytes(call->precision),
                               single ? (const void *)&narrow[0] : &call->alpha};
    const be_argument beta = {alpha.bytes, single ? (const void *)&narrow[1] : &call->beta};
    /* clang-format off */
    const be_argument arguments[] = {
        ARGUMENT(call->m), ARGUMENT(call->n), ARGUMENT(call->k), alpha, beta,
        ARGUMENT(call->a), ARGUMENT(offsets.a), ARGUMENT(call->lda),
        ARGUMENT(call->b), ARGUMENT(offsets.b), ARGUMENT(call->ldb),
        ARGUMENT(call->c), ARGUMENT(offsets.c), ARGUMENT(call->ldc),
        ARGUMENT(chosen->rows), ARGUMENT(chosen->columns),
    };
    /* clang-format on */
    const int64_t tiles = CEIL_DIV(call->m, chosen->rows) * CEIL_DIV(call->n, chosen->columns);
    const be_launch launch = {.kernel = chosen->kernel,
                              .items = {(size_t)(tiles * chosen->group_items), 1},
                              .group = {chosen->group_items, 1},
                              .argument_count = COUNT_OF(arguments),
                              .arguments = arguments};
    return job_opencl_launch(job, &launch, error);
}

be_status gemm_opencl_run(be_job *job, const gemm_opencl *gemm, const gemm_call *call,
                          gemm_offsets offsets, be_error *error) {
    const int64_t band = gemm_band(job->device, call, GEMM_NEAR_PEAK);
    gemm_call part = *call;
    for (int64_t top = 0; top < call->m && call->n > 0; top += band) {
        part.m = MIN(band, call->m - top);
        const gemm_offsets moved = {offsets.a + top * call->lda, offsets.b,
                                    offsets.c + top * call->ldc};
        TRY(multiply_band(job, gemm, &part, moved, error));
    }
    return BE_OK;
}

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(gemm_opencl), error));
    return gemm_opencl_prepare(job, job->state, error);
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    return gemm_opencl_run(job, job->state, &call, (gemm_offsets){0}, error);
}

const be_variant gemm_opencl_tuned = {
    .backend = BE_OPENCL,
    .name = "tuned",
    .summary = "a block of sums in each item's registers; packed strips on a CPU",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
