/* The product by any BLAS library, through its Fortran routines. */
#include "devices/blas/blas.h"

#include "workloads/gemm/variants.h"

/* sgemm_ and dgemm_. The last two arguments are the lengths that Fortran passes with strings. */
typedef void fortran_gemm(const char *transpose_a, const char *transpose_b, const int32_t *m,
                          const int32_t *n, const int32_t *k, const void *alpha, const void *a,
                          const int32_t *lda, const void *b, const int32_t *ldb, const void *beta,
                          void *c, const int32_t *ldc, size_t length_a, size_t length_b);

typedef struct blas_gemm {
    any_function *routine;
} blas_gemm;

static be_status prepare(be_job *job, be_error *error) {
    const gemm_shape *shape = job->problem->shape;
    if (MAX(MAX(shape->m, shape->n), shape->k) > INT32_MAX)
        return BE_FAIL(error, BE_UNAVAILABLE, "BLAS takes at most %d rows or columns", INT32_MAX);
    TRY(job_new_state(job, sizeof(blas_gemm), error));
    blas_gemm *state = job->state;
    TRY(blas_routine(job->device, job->problem->precision == BE_F32 ? "sgemm_" : "dgemm_",
                     &state->routine, error));
    blas_identify(job->device, &job->settings);
    return BE_OK;
}

/* Fortran reads a row-major matrix as its transpose, and C' = B' A'. */
static be_status run(be_job *job, be_error *error) {
    (void)error;
    static const float zero_and_one_f32[] = {0, 1};
    static const double zero_and_one_f64[] = {0, 1};
    const gemm_call call = gemm_call_of(job);
    const bool f32 = call.precision == BE_F32;
    const void *zero = f32 ? (const void *)&zero_and_one_f32[0] : &zero_and_one_f64[0];
    const void *one = f32 ? (const void *)&zero_and_one_f32[1] : &zero_and_one_f64[1];
    const int32_t m = (int32_t)call.m;
    const int32_t n = (int32_t)call.n;
    const int32_t k = (int32_t)call.k;
    const blas_gemm *state = job->state;
    fortran_gemm *gemm = (fortran_gemm *)state->routine;
    gemm("N", "N", &n, &m, &k, one, call.b, &n, call.a, &k, zero, call.c, &n, 1, 1);
    return BE_OK;
}

const be_variant gemm_blas = {
    .backend = BE_BLAS,
    .summary = "the library's sgemm or dgemm",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
