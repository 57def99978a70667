/* The variants whose factorisation is a kernel of linalg/lu. */
#include "workloads/det/variants.h"

static const lu_kernel *kernel_of(const be_variant *variant) {
#if HAVE_CUDA
    if (variant->backend == BE_CUDA)
        return variant == &det_cuda_plain ? &lu_cuda_unblocked_kernel : &lu_cuda_kernel;
#endif
    if (variant->backend == BE_OPENCL)
        return &lu_opencl_kernel;
    return variant == &det_openmp_tuned ? &lu_cpu_kernel : &lu_cpu_unblocked_kernel;
}

static be_status prepare(be_job *job, be_error *error) {
    const lu_call call = det_call_of(job);
    size_t bytes = 0;
    TRY(kernel_of(job->variant)->prepare(job->device, &call, &bytes, error));
    return bytes > 0 ? job_allocate(job, bytes, NULL, &job->state, error) : BE_OK;
}

static be_status run(be_job *job, be_error *error) {
    const linalg_context context = {job->device, job->stream, job->state, job->block};
    const lu_call call = det_call_of(job);
    return kernel_of(job->variant)->run(&context, &call, error);
}

const be_variant det_serial_plain = {
    .backend = BE_SERIAL,
    .name = "plain",
    .summary = "textbook elimination, the inner loop along memory",
    .source = "src/linalg/lu/cpu/unblocked.c",
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};

const be_variant det_openmp_plain = {
    .backend = BE_OPENMP,
    .name = "plain",
    .summary = "each step shared among threads",
    .source = "src/linalg/lu/cpu/unblocked.c",
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};

const be_variant det_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "blocked on the tuned gemm; the next panel is factored during the update",
    .source = "src/linalg/lu/cpu/kernel.c",
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};

const be_variant det_opencl_tuned = {
    .backend = BE_OPENCL,
    .name = "tuned",
    .summary = "blocked, so that most of the work is matrix products",
    .source = "src/linalg/lu/opencl/kernel.c",
    .flags = BE_CONTENDER | BE_LINEAR_BLOCK,
    .block = {64, 1},
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};

#if HAVE_CUDA
const be_variant det_cuda_plain = {
    .backend = BE_CUDA,
    .name = "plain",
    .summary = "textbook elimination, two launches a step",
    .source = "src/linalg/lu/cuda/unblocked.cu",
    .block = {64, 4},
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};

const be_variant det_cuda_tuned = {
    .backend = BE_CUDA,
    .name = "tuned",
    .summary = "blocked, with each panel in registers and beside the previous update",
    .source = "src/linalg/lu/cuda/kernel.c",
    .flags = BE_CONTENDER | BE_MAY_EMULATE,
    .tensor_products = {3, 1},
    .prepare = prepare,
    .run = run,
    .run_from_host = det_run_from_host,
};
#endif
