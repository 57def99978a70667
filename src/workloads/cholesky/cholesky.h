/* The Cholesky factor of a symmetric positive definite matrix, as LAPACK's potrf leaves it. The
 * matrix is taken as stored by columns, so its upper triangle is the lower one of a C array. */
#ifndef WORKLOADS_CHOLESKY_CHOLESKY_H
#define WORKLOADS_CHOLESKY_CHOLESKY_H

#include "linalg/cholesky/cholesky.h"
#include "workloads/job.h"

C_BEGIN

typedef struct cholesky_shape {
    int64_t n;
    matrix_triangle triangle; /* the one that is read, and that gets the factor */
    bool generated;           /* random input, whose rounding errors do not pile up */
} cholesky_shape;

enum {
    CHOLESKY_MATRIX, /* n * n reals */
    CHOLESKY_INFO    /* an int32_t: potrf's `info` */
};

/* Sets the shape, the counts and the sizes of the arrays. */
void cholesky_define(be_problem *problem, cholesky_shape *shape);

/* On a job's arrays, for its `run`. */
cholesky_call cholesky_call_of(const be_job *job);

/* The rows of column j that are in the triangle. */
static inline index_range cholesky_rows(const cholesky_shape *shape, int64_t j) {
    const index_range lower = {j, shape->n};
    const index_range upper = {0, j + 1};
    return shape->triangle == LOWER_TRIANGLE ? lower : upper;
}

/* Every variant's `run_from_host`, on the CPU and on CUDA. It leaves zeros in the other triangle.
 */
be_status cholesky_run_from_host(be_job *job, be_error *error);
be_status cholesky_cuda_run_from_host(be_job *job, be_error *error);

/* Writes those zeros into the problem's output and, if asked to, the input's triangle. It is for
 * all threads of a team of that many. */
int cholesky_output_threads(const be_job *job);
void cholesky_start_output(const be_job *job, bool with_triangle);

extern const be_workload cholesky_workload;

C_END

#endif
