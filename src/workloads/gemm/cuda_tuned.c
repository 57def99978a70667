/* The variant around gemm_cuda. */
#include "workloads/gemm/cuda_overlap.h"
#include "workloads/gemm/cuda_tiling.h"
#include "workloads/gemm/variants.h"

static be_status prepare(be_job *job, be_error *error) {
    return gemm_cuda_prepare(job, &job->state, error);
}

static be_status multiply(be_job *job, const gemm_call *part, be_error *error) {
    return gemm_cuda_with(job->device, job->stream, part, (gemm_extras){.scratch = job->state},
                          error);
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    return multiply(job, &call, error);
}

static be_status run_from_host(be_job *job, be_error *error) {
    return gemm_cuda_overlap(job, (gemm_overlap){multiply, .accumulates = true}, error);
}

const be_variant gemm_cuda_tuned = {
    .backend = BE_CUDA,
    .name = "tuned",
    .summary = "tiles in registers, pipelined loads, f64 on tensor cores, overlapped copies",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .tensor_products = {[BE_F64] = 1},
    .prepare = prepare,
    .run = run,
    .run_from_host = run_from_host,
};
