/* The tuned product: picks the card's kernels, plans, launches, and adds up what was split. */
#include <cinttypes>

#include "devices/cuda/launch.cuh"
#include "workloads/gemm/bands.h"
#include "workloads/gemm/cuda_share.cuh"

constexpr int ADDERS = 256;

/* Block (x, y) takes blockDim.x elements of split tile y. Each row of threads adds some parts. */
template <typename real>
static __global__ void __launch_bounds__(ADDERS) gemm_add_parts(const gemm_tiling tiling) {
    __shared__ real sums[ADDERS];
    const tile_share share = share_of_tile(tiling, tiling.whole + blockIdx.y);
    const int element = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = element / tiling.columns, column = element % tiling.columns;
    const bool inside = row < share.rows && column < share.columns && !is_called_off(tiling);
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
    const gemm_call &call = tiling.call;
    real *c = static_cast<real *>(call.c) + (share.top + row) * call.ldc + share.left + column;
    *c = fma(real(call.alpha), sum, call.beta == 0 ? 0 : real(call.beta) * *c);
}

static be_status add_parts(be_device *device, cudaStream_t stream, const gemm_tiling &tiling,
                           be_error *error) {
    unsigned width = ADDERS;
    while (width > 8 && tiling.parts * width > 16 * ADDERS)
        width /= 2;
    const cuda_shape shape = {.name = "gemm_add_parts",
                              .grid = dim3(CEIL_DIV(tiling.rows * tiling.columns, width),
                                           tiling.down * tiling.across - tiling.whole),
                              .block = dim3(width, ADDERS / width),
                              .stream = stream};
    const bool single = tiling.call.precision == BE_F32;
    return cuda_launch(device, shape, error,
                       single ? gemm_add_parts<float> : gemm_add_parts<double>, tiling);
}

struct kernel_family {
    const char *instruction;
    const gemm_kernel *kernels;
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

static be_status multiply_band(be_device *device, cudaStream_t stream, const gemm_call *call,
                               gemm_extras extras, be_error *error) {
    gemm_tiling tiling;
    const gemm_kernel *kernel =
        gemm_plan(family_of(device, call->precision).kernels, &device->info, call, extras, &tiling);
    if (!kernel || call->k / GEMM_PART_GRAIN > INT32_MAX / 4)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "a product of %" PRId64 "x%" PRId64 " by %" PRId64 "x%" PRId64
                       " is too large for %s",
                       call->m, call->k, call->k, call->n, device->info.id);
    TRY(kernel->launch(device, stream, &tiling, error));
    return tiling.shares > tiling.whole ? add_parts(device, stream, tiling, error) : BE_OK;
}

be_status gemm_cuda_with(be_device *device, cudaStream_t stream, const gemm_call *call,
                         gemm_extras extras, be_error *error) {
    const int64_t band = gemm_band(device, call, GEMM_NEAR_PEAK);
    for (int64_t top = 0; top < call->m && call->n > 0; top += band) {
        const gemm_call part = gemm_rows(call, top, band);
        TRY(multiply_band(device, stream, &part, extras, error));
    }
    return BE_OK;
}

be_status gemm_cuda(be_device *device, cudaStream_t stream, const gemm_call *call,
                    be_error *error) {
    return gemm_cuda_with(device, stream, call, {}, error);
}

be_status gemm_cuda_prepare(be_job *job, void **scratch, be_error *error) {
    be_add_fact(&job->settings, "instruction", "%s",
                family_of(job->device, job->problem->precision).instruction);
    *scratch = nullptr;
    if (static_cast<const gemm_shape *>(job->problem->shape)->k < 2 * GEMM_LEAST_PART_DEPTH)
        return BE_OK;
    return job_allocate(job, GEMM_SCRATCH_BYTES, nullptr, scratch, error);
}
