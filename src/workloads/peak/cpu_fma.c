/* Each thread keeps most of its vector registers busy with independent chains of FMAs. */
#include "workloads/peak/cpu_fma.h"

/* Threads take short parts as they come free, or the slowest core would set the pace of all. */
enum { PARTS_A_THREAD = 32, ROUNDS = 1 << 13 };

static const peak_loop *loop_of(const be_job *job) {
    return job->problem->precision == BE_F32 ? ISA_SELECT(peak_loop_f32)
                                             : ISA_SELECT(peak_loop_f64);
}

static be_status prepare(be_job *job, be_error *error) {
    const int64_t parts = (int64_t)job->threads * PARTS_A_THREAD;
    return peak_prepare_fma(job, parts * loop_of(job)->count, ROUNDS, error);
}

static be_status run(be_job *job, be_error *error) {
    (void)error;
#pragma omp parallel for schedule(dynamic) num_threads(job->threads)
    for (int part = 0; part < job->threads * PARTS_A_THREAD; part++)
        loop_of(job)->run(job->state, part, PEAK_SIGN, PEAK_FIRST, PEAK_SECOND);
    return BE_OK;
}

const be_variant peak_serial_fma = {
    .backend = BE_SERIAL,
    .name = "fma",
    .summary = "chains of vector FMAs in one core's registers",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = peak_release,
};

const be_variant peak_openmp_fma = {
    .backend = BE_OPENMP,
    .name = "fma",
    .summary = "chains of vector FMAs on every core",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = peak_release,
};
