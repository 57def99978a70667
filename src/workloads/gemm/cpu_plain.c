/* The textbook three loops, in the order that walks along rows. */
#include "workloads/gemm/cpu_plain.h"

#include "workloads/gemm/variants.h"

static be_status run(be_job *job, be_error *error) {
    (void)error;
    const gemm_call call = gemm_call_of(job);
    gemm_row_function *row =
        call.precision == BE_F32 ? ISA_SELECT(gemm_row_f32) : ISA_SELECT(gemm_row_f64);
    if (job->threads == 1) {
        for (int64_t i = 0; i < call.m; i++)
            row(&call, i);
        return BE_OK;
    }
#pragma omp parallel for schedule(static) num_threads(job->threads)
    for (int64_t i = 0; i < call.m; i++)
        row(&call, i);
    return BE_OK;
}

const be_variant gemm_serial_plain = {
    .backend = BE_SERIAL,
    .name = "plain",
    .summary = "three loops, the inner one along a row",
    .source = __FILE__,
    .run = run,
};

const be_variant gemm_openmp_plain = {
    .backend = BE_OPENMP,
    .name = "plain",
    .summary = "rows shared among threads",
    .source = __FILE__,
    .run = run,
};
