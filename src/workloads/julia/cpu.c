/* The CPU variants: a painter (cpu.h) on one thread or on all. */
#include "workloads/julia/cpu.h"

#include "workloads/julia/variants.h"

static be_status paint(const be_job *job, julia_painter *f32, julia_painter *f64) {
    julia_painter *painter = job->problem->precision == BE_F32 ? f32 : f64;
    julia_canvas canvas = {job->problem->shape, job->arrays[JULIA_COUNTS], 0};
    if (job->threads == 1) {
        painter(&canvas);
        return BE_OK;
    }
#pragma omp parallel num_threads(job->threads)
    painter(&canvas);
    return BE_OK;
}

static be_status run_plain(be_job *job, be_error *error) {
    (void)error;
    return paint(job, ISA_SELECT(julia_plain_f32), ISA_SELECT(julia_plain_f64));
}

static be_status run_tuned(be_job *job, be_error *error) {
    (void)error;
    return paint(job, ISA_SELECT(julia_tuned_f32), ISA_SELECT(julia_tuned_f64));
}

const be_variant julia_serial_plain = {
    .backend = BE_SERIAL,
    .name = "plain",
    .summary = "one pixel after another",
    .source = "src/workloads/julia/cpu_plain.inc.h",
    .run = run_plain,
};

const be_variant julia_openmp_plain = {
    .backend = BE_OPENMP,
    .name = "plain",
    .summary = "each free thread takes the next row",
    .source = "src/workloads/julia/cpu_plain.inc.h",
    .run = run_plain,
};

const be_variant julia_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "many vectors in flight, lanes refilled, escape tested once in 64 steps",
    .source = "src/workloads/julia/cpu_tuned.inc.h",
    .flags = BE_CONTENDER,
    .run = run_tuned,
};
