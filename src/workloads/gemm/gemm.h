/* The matrix product C = A B. All matrices are stored row by row. */
#ifndef WORKLOADS_GEMM_GEMM_H
#define WORKLOADS_GEMM_GEMM_H

#include "workloads/job.h"

C_BEGIN

/* A is m x k, B is k x n and C is m x n. */
typedef struct gemm_shape {
    int64_t m, n, k;
    bool generated; /* signed random input, which allows the tight tolerance */
} gemm_shape;

enum { GEMM_A, GEMM_B, GEMM_C, GEMM_REFERENCE };

/* C = alpha A B + beta C on parts of larger matrices, whose rows are lda, ldb and ldc elements
 * apart. With beta = 0, C is not read. The tuned kernels take this, so that LU can use them. */
typedef struct gemm_call {
    be_precision precision;
    int64_t m, n, k;
    double alpha, beta;
    const void *a, *b;
    void *c;
    int64_t lda, ldb, ldc;
} gemm_call;

/* The whole product of a job, for its `run`. */
gemm_call gemm_call_of(const be_job *job);

/* BE_BAD_INPUT unless the two can be multiplied. */
be_status gemm_shape_of_files(const be_file *a, const be_file *b, gemm_shape *shape,
                              be_error *error);

/* Sets the shape, the counts and the sizes of A, B and C. */
void gemm_define(be_problem *problem, gemm_shape *shape);

extern const be_workload gemm_workload;

C_END

#endif
