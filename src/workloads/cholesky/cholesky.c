#include "workloads/cholesky/cholesky.h"

#include <string.h>

#include "core/memory.h"

void cholesky_define(be_problem *problem, cholesky_shape *shape) {
    const size_t bytes = memory_bytes(shape->n, shape->n, precision_bytes(problem->precision));
    const double n = (double)shape->n;
    problem->shape = shape;
    problem->arrays[CHOLESKY_MATRIX] = (be_array){BE_IN_PLACE, .bytes = bytes};
    problem->arrays[CHOLESKY_INFO] = (be_array){BE_OUTPUT, .bytes = sizeof(int32_t)};
    problem->size = shape->n;
    /* LAPACK's count for potrf. A triangle is read and written. */
    problem->work = problem->flops = n * (n + 1) * (2 * n + 1) / 6;
    problem->traffic = (double)bytes;
}

cholesky_call cholesky_call_of(const be_job *job) {
    const cholesky_shape *shape = job->problem->shape;
    return (cholesky_call){
        job->problem->precision,
        view_transpose(view_of(job->arrays[CHOLESKY_MATRIX], shape->n, shape->n)), shape->triangle,
        job->arrays[CHOLESKY_INFO]};
}

int cholesky_output_threads(const be_job *job) {
    enum { WORTH_THREADS = 256 };
    return job->problem->size > WORTH_THREADS ? job_host_threads(job) : 1;
}

void cholesky_start_output(const be_job *job, bool with_triangle) {
    const cholesky_shape *shape = job->problem->shape;
    const be_array *matrix = &job->problem->arrays[CHOLESKY_MATRIX];
    const size_t element = precision_bytes(job->problem->precision);
    const size_t column_bytes = (size_t)shape->n * element;
#pragma omp for schedule(dynamic, 32) nowait
    for (int64_t j = 0; j < shape->n; j++) {
        const size_t first = (size_t)cholesky_rows(shape, j).first * element;
        const size_t end = (size_t)cholesky_rows(shape, j).end * element;
        char *column = (char *)matrix->output + (size_t)j * column_bytes;
        memset(column, 0, first);
        if (with_triangle)
            memcpy(column + first, (const char *)matrix->input + (size_t)j * column_bytes + first,
                   end - first);
        memset(column + end, 0, column_bytes - end);
    }
}

be_status cholesky_run_from_host(be_job *job, be_error *error) {
#pragma omp parallel num_threads(cholesky_output_threads(job))
    cholesky_start_output(job, true);
    return job_launch_as_kernel(job, error);
}
