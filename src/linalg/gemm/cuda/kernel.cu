/* The tuned product: picks the card's kernels, plans, launches, and adds up what was split. */
#include <cinttypes>

#include "devices/cuda/launch.cuh"
#include "devices/watchdog.h"
#include "linalg/gemm/bands.h"
#include "linalg/gemm/cuda/orders.h"
#include "linalg/gemm/cuda/share.cuh"

constexpr int ADDERS = 256;

/* Block (x, y) takes blockDim.x elements of split tile y. Each row of threads adds some parts. */
template <typename real>
static __global__ void __launch_bounds__(ADDERS) gemm_add_parts(const gemm_tiling tiling) {
    __shared__ real sums[ADDERS];
    const tile_share share = tiling.triangle == BOTH_TRIANGLES
                                 ? share_of_tile<false>(tiling, tiling.whole + blockIdx.y)
                                 : share_of_tile<true>(tiling, tiling.whole + blockIdx.y);
    const int element = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = element / tiling.columns, column = element % tiling.columns;
    const bool in_triangle = is_in_triangle(tiling.triangle, share.top + row - share.left - column);
    const bool inside =
        row < share.rows && column < share.columns && in_triangle && !is_called_off(tiling);
    const size_t area = tiling.rows * tiling.columns;
    const real *parts = static_cast<real *>(tiling.extras.scratch) + blockIdx.y * area + element;
    real sum = 0;
#pragma unroll 8
    for (unsigned part = threadIdx.y; part < (inside ? tiling.parts : 0); part += blockDim.y)
        sum += parts[part * gridDim.y * area];
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (!inside || threadIdx.y > 0)
        return;
    for (unsigned other = blockDim.x; other < ADDERS; other += blockDim.x)
        sum += sums[other + threadIdx.x];
    const gemm_args &call = tiling.call;
    real *c = static_cast<real *>(call.c) + (share.top + row) * call.ldc + share.left + column;
    *c = fma(real(call.alpha), sum, call.beta == 0 ? 0 : real(call.beta) * *c);
}

static be_status add_parts(be_device *device, cudaStream_t stream, const gemm_tiling &tiling,
                           be_error *error) {
    unsigned width = ADDERS;
    while (width > 8 && tiling.parts * width > 16 * ADDERS)
        width /= 2;
    const cuda_shape shape = {
        .name = "gemm_add_parts",
        .grid = dim3(CEIL_DIV(tiling.rows * tiling.columns, width), tiling.tiles - tiling.whole),
        .block = dim3(width, ADDERS / width),
        .stream = stream};
    const bool single = tiling.call.precision == BE_F32;
    return cuda_launch(device, shape, error,
                       single ? gemm_add_parts<float> : gemm_add_parts<double>, tiling);
}

struct kernel_family {
    const char *instruction;
    const gemm_tile_kernel *kernels;
};

static kernel_family family_of(const be_device *device, be_precision precision) {
    if (precision == BE_F32)
        return {"fma", gemm_fma_f32_kernels};
    const int capability = cuda_capability(device);
    if (capability == 90 && device->info.capability == 90)
        return {"mma.m16n8k8", gemm_hopper_f64_kernels};
    if (capability >= 80)
        return {"mma.m8n8k4", gemm_ampere_f64_kernels};
    return {"fma", gemm_fma_f64_kernels};
}

/* The last choice, which a repeated call takes again. */
struct kept_tiling {
    const gemm_tile_kernel *family, *kernel;
    gemm_tiling tiling;
};

static const attachment_type last_tiling = {.bytes = sizeof(kept_tiling)};

static bool same_operands(const gemm_args &x, const gemm_args &y) {
    return x.precision == y.precision && x.m == y.m && x.n == y.n && x.k == y.k && x.a == y.a &&
           x.b == y.b && x.c == y.c && x.lda == y.lda && x.ldb == y.ldb && x.ldc == y.ldc &&
           (x.beta == 0) == (y.beta == 0);
}

static const kept_tiling &tiling_for(const be_device *device, const gemm_args &args,
                                     gemm_extras extras, matrix_triangle triangle) {
    kept_tiling &kept = *static_cast<kept_tiling *>(device_attached(device, &last_tiling));
    const gemm_tile_kernel *family = family_of(device, args.precision).kernels;
    if (family != kept.family || extras.scratch != kept.tiling.extras.scratch ||
        triangle != kept.tiling.triangle || !same_operands(args, kept.tiling.call))
        kept.kernel =
            gemm_choose_tiling(family, &device->info, &args, extras, triangle, &kept.tiling);
    kept.family = family;
    kept.tiling.call = args;
    kept.tiling.extras = extras;
    return kept;
}

be_status gemm_cuda_run_if(const linalg_context *context, const gemm_call *call,
                           matrix_triangle triangle, const unsigned *needed, be_error *error) {
    be_device *device = context->device;
    const gemm_args args = gemm_args_of(call);
    TRY(device_attach(device, &last_tiling, error));
    const kept_tiling &chosen = tiling_for(device, args, {context->workspace, needed}, triangle);
    if (!chosen.kernel || args.k / GEMM_PART_GRAIN > INT32_MAX / 4)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "a product of %" PRId64 "x%" PRId64 " by %" PRId64 "x%" PRId64
                       " is too large for %s",
                       args.m, args.k, args.k, args.n, device->info.id);
    const gemm_tiling &tiling = chosen.tiling;
    gemm_launcher *launcher =
        triangle == BOTH_TRIANGLES ? chosen.kernel->launch : chosen.kernel->launch_triangle;
    TRY(launcher(device, context->stream, &tiling, error));
    return tiling.shares > tiling.whole ? add_parts(device, context->stream, tiling, error) : BE_OK;
}

static be_status run_band(const linalg_context *context, const gemm_call *call, be_error *error) {
    return gemm_cuda_run_if(context, call, BOTH_TRIANGLES, nullptr, error);
}

/* For the partial sums of tiles that are split along k. */
static size_t scratch_bytes(const gemm_call *call) {
    return call->a.columns < 2 * GEMM_LEAST_PART_DEPTH ? 0 : GEMM_SCRATCH_BYTES;
}

static be_status prepare(be_device *, const gemm_call *call, size_t *workspace_bytes, be_error *) {
    *workspace_bytes = gemm_ordered_bytes(call, scratch_bytes(call));
    return BE_OK;
}

static be_status run(const linalg_context *context, const gemm_call *call, be_error *error) {
    ordered_gemm ordered;
    TRY(gemm_order(context, call, scratch_bytes(call), &ordered, error));
    return gemm_in_bands(&ordered.context, &ordered.call, GEMM_NEAR_PEAK, run_band, error);
}

constexpr int64_t TILE = 128;

triangle_halves gemm_halve_triangle(const gemm_call *call, matrix_triangle triangle) {
    const index_range first = {0, ROUND_UP(MIN(call->c.rows, call->c.columns) / 2, TILE)};
    const index_range rows = {first.end, call->c.rows}, columns = {first.end, call->c.columns};
    return {gemm_for_block(call, first, first),
            triangle == LOWER_TRIANGLE ? gemm_for_block(call, rows, first)
                                       : gemm_for_block(call, first, columns),
            gemm_for_block(call, rows, columns)};
}

/* A triangle may be too large for one launch. */
static be_status run_triangle(const linalg_context *context, const gemm_call &call,
                              matrix_triangle triangle, be_error *error) {
    const int64_t side = MIN(call.c.rows, call.c.columns),
                  length = MAX(call.c.rows, call.c.columns);
    const row_work work = {side, TILE, call.precision, double(length) * double(call.a.columns)};
    if (side == 0)
        return BE_OK;
    if (side <= watchdog_band(&context->device->info, work))
        return gemm_cuda_run_if(context, &call, triangle, nullptr, error);
    const triangle_halves halves = gemm_halve_triangle(&call, triangle);
    TRY(run_triangle(context, halves.first, triangle, error));
    TRY(gemm_in_bands(context, &halves.between, GEMM_NEAR_PEAK, run_band, error));
    return run_triangle(context, halves.second, triangle, error);
}

size_t gemm_cuda_triangle_bytes(const gemm_call *call) {
    return gemm_ordered_bytes(call, GEMM_SCRATCH_BYTES);
}

be_status gemm_cuda_triangle(const linalg_context *context, const gemm_call *call,
                             matrix_triangle triangle, be_error *error) {
    if (triangle == BOTH_TRIANGLES)
        return run(context, call, error);
    ordered_gemm ordered;
    TRY(gemm_order(context, call, GEMM_SCRATCH_BYTES, &ordered, error));
    return run_triangle(&ordered.context, ordered.call,
                        call->c.transposed ? triangle_transpose(triangle) : triangle, error);
}

static void describe(be_device *device, const gemm_call *call, be_facts *settings) {
    be_add_fact(settings, "instruction", "%s", family_of(device, call->precision).instruction);
}

const gemm_kernel gemm_cuda_kernel = {prepare, run, describe};
