/* One thread for each element of C. Every product reads both of its factors from global memory,
 * so the caches set the pace. */
#include "devices/cuda/launch.cuh"
#include "workloads/gemm/bands.h"
#include "workloads/gemm/variants.h"

template <typename real>
static __global__ void gemm_plain(int64_t m, int64_t n, int64_t k, const real *__restrict__ a,
                                  const real *__restrict__ b, real *__restrict__ c) {
    const int64_t j = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (j >= n)
        return;
    for (int64_t i = blockIdx.y * blockDim.y + threadIdx.y; i < m; i += gridDim.y * blockDim.y) {
        real sum = 0;
        for (int64_t p = 0; p < k; p++)
            sum = fma(a[i * k + p], b[p * n + j], sum);
        c[i * n + j] = sum;
    }
}

template <typename real>
static be_status launch(be_job *job, const gemm_call *call, be_error *error) {
    const cuda_shape shape = {.name = "gemm_plain",
                              .grid = cuda_grid(call->n, call->m, job->block),
                              .block = cuda_block(job->block)};
    return cuda_launch(job->device, shape, error, gemm_plain<real>, call->m, call->n, call->k,
                       static_cast<const real *>(call->a), static_cast<const real *>(call->b),
                       static_cast<real *>(call->c));
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    return gemm_in_bands(job, &call, GEMM_TEXTBOOK,
                         call.precision == BE_F32 ? launch<float> : launch<double>, error);
}

const be_variant gemm_cuda_plain = {
    .backend = BE_CUDA,
    .name = "plain",
    .summary = "one thread for each element",
    .source = __FILE__,
    .block = {32, 8},
    .run = run,
};
