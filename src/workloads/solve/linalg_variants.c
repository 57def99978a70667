/* The variants whose steps are kernels of linalg/lu. */
#include "workloads/solve/variants.h"

typedef struct steps {
    const lu_kernel *factorise;
    const lu_solve_kernel *substitute;
} steps;

static steps steps_of(const be_variant *variant) {
#if HAVE_CUDA
    if (variant->backend == BE_CUDA)
        return (steps){variant == &solve_cuda_plain ? &lu_cuda_unblocked_kernel : &lu_cuda_kernel,
                       &lu_solve_cuda_kernel};
#endif
    (void)variant;
    return (steps){&lu_cpu_kernel, &lu_solve_cpu_kernel};
}

/* The two steps use one workspace in turn. */
static be_status prepare(be_job *job, be_error *error) {
    const solve_calls calls = solve_calls_of(job);
    size_t to_factorise = 0;
    size_t to_substitute = 0;
    TRY(steps_of(job->variant)
            .factorise->prepare(job->device, &calls.factorise, &to_factorise, error));
    TRY(steps_of(job->variant)
            .substitute->prepare(job->device, &calls.substitute, &to_substitute, error));
    return job_allocate(job, MAX(to_factorise, to_substitute), NULL, &job->state, error);
}

static be_status run(be_job *job, be_error *error) {
    const linalg_context context = {job->device, job->stream, job->state, job->block};
    const solve_calls calls = solve_calls_of(job);
    TRY(steps_of(job->variant).factorise->run(&context, &calls.factorise, error));
    return steps_of(job->variant).substitute->run(&context, &calls.substitute, error);
}

const be_variant solve_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "both steps blocked on the tuned gemm",
    .source = "src/linalg/lu/cpu/solve.c",
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .run_from_host = solve_run_from_host,
};

#if HAVE_CUDA
const be_variant solve_cuda_plain = {
    .backend = BE_CUDA,
    .name = "plain",
    .summary = "textbook elimination, two launches a step",
    .source = "src/linalg/lu/cuda/unblocked.cu",
    .block = {64, 4},
    .prepare = prepare,
    .run = run,
    .run_from_host = solve_run_from_host,
};

const be_variant solve_cuda_tuned = {
    .backend = BE_CUDA,
    .name = "tuned",
    .summary = "the blocked LU, and one launch for each triangle",
    .source = "src/linalg/lu/cuda/solve.cu",
    .flags = BE_CONTENDER | BE_MAY_EMULATE,
    .tensor_products = {3, 1},
    .prepare = prepare,
    .run = run,
    .run_from_host = solve_run_from_host,
};
#endif
