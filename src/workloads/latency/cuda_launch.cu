#include "devices/cuda/launch.cuh"
#include "workloads/latency/latency.h"

static __global__ void latency_store(uint32_t number, uint32_t *word) {
    *word = number;
}

static be_status run(be_job *job, be_error *error) {
    auto *state = static_cast<latency_state *>(job->state);
    TRY(cuda_launch(job->device, {.name = "latency_store"}, error, latency_store, ++state->sent,
                    static_cast<uint32_t *>(state->word)));
    return device_wait(job->device, error);
}

const be_variant latency_cuda_launch = {
    .backend = BE_CUDA,
    .name = "launch",
    .summary = "a kernel of one thread, and the wait for it",
    .source = __FILE__,
    .flags = BE_HOST_TIMED,
    .prepare = latency_prepare,
    .run = run,
    .release = job_free_state,
};
