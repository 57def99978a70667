/* Every thread runs independent chains of FMAs. The loop's own instructions take issue slots from
 * them, so it is unrolled until they are under 1%. */
#include "devices/cuda/launch.cuh"
#include "workloads/peak/peak.h"

constexpr int block_threads = 256;

template <typename real>
static __global__ void peak_fma(int rounds, real sign, real first, real second,
                                const real *__restrict__ starts, real *__restrict__ results) {
    constexpr int unrolled = 32;
    const unsigned threads = gridDim.x * block_threads;
    const unsigned thread = blockIdx.x * block_threads + threadIdx.x;
    real chains[PEAK_GPU_CHAINS];
    for (int c = 0; c < PEAK_GPU_CHAINS; c++)
        chains[c] = starts[c * threads + thread];
#pragma unroll 1
    for (int round = 0; round < rounds; round += unrolled)
#pragma unroll
        for (int step = 0; step < 2 * unrolled; step++)
            for (real &chain : chains)
                chain = fma(chain, sign, step % 2 == 0 ? first : second);
    for (int c = 0; c < PEAK_GPU_CHAINS; c++)
        results[c * threads + thread] = chains[c];
}

static be_status prepare(be_job *job, be_error *error) {
    const int64_t threads = int64_t{job->device->info.units} * PEAK_UNIT_THREADS;
    return peak_prepare_fma(job, threads * PEAK_GPU_CHAINS, peak_gpu_rounds(job), error);
}

template <typename real> static be_status launch(be_job *job, be_error *error) {
    const auto *state = static_cast<const peak_state *>(job->state);
    const cuda_shape shape = {
        .name = "peak_fma",
        .grid = static_cast<unsigned>(state->count / PEAK_GPU_CHAINS / block_threads),
        .block = block_threads};
    return cuda_launch(job->device, shape, error, peak_fma<real>, state->rounds, real{PEAK_SIGN},
                       real{PEAK_FIRST}, real{PEAK_SECOND}, static_cast<const real *>(state->input),
                       static_cast<real *>(state->results));
}

static be_status run(be_job *job, be_error *error) {
    return job->problem->precision == BE_F32 ? launch<float>(job, error)
                                             : launch<double>(job, error);
}

const be_variant peak_cuda_fma = {
    .backend = BE_CUDA,
    .name = "fma",
    .summary = "independent chains of FMAs in every thread",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = peak_release,
};
