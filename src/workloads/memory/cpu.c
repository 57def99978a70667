/* Each thread owns one stretch of the arrays. It also fills that stretch, which puts the pages on
 * its own NUMA node. */
#include "workloads/memory/cpu.h"

#include "core/clock.h"
#include "core/reals.h"

static const memory_loops *loops_of(const be_job *job) {
    return job->problem->precision == BE_F32 ? ISA_SELECT(memory_loops_f32)
                                             : ISA_SELECT(memory_loops_f64);
}

static int part_count(const be_job *job) {
    return MIN(job->threads, MEMORY_MAX_SUMS);
}

static int64_t part_start(const be_job *job, int part) {
    enum { WHOLE_LINES = 64 };
    const memory_state *state = job->state;
    const int64_t start =
        CEIL_DIV(state->count, WHOLE_LINES) * part / part_count(job) * WHOLE_LINES;
    return MIN(start, state->count);
}

static be_status fill(be_job *job, be_error *error) {
    (void)error;
#pragma omp parallel for schedule(static) num_threads(job->threads)
    for (int part = 0; part < part_count(job); part++)
        loops_of(job)->fill(job->state, part_start(job, part), part_start(job, part + 1));
    return BE_OK;
}

static be_status take(be_job *job, be_error *error) {
    (void)error;
    const memory_state *state = job->state;
    int64_t wrong = -1;
#pragma omp parallel for schedule(static) num_threads(job->threads) reduction(max : wrong)
    for (int part = 0; part < part_count(job); part++) {
        const int64_t found =
            loops_of(job)->take(state, part_start(job, part), part_start(job, part + 1));
        wrong = MAX(wrong, found);
    }
    *(int64_t *)state->wrong = wrong;
    return BE_OK;
}

static void run_part(const be_job *job, int part) {
    const memory_state *state = job->state;
    const double sum = loops_of(job)->run(state, part_start(job, part), part_start(job, part + 1));
    if (state->operation == MEMORY_DOT)
        reals_set(state->sums, job->problem->precision, (size_t)part, sum);
}

static be_status run(be_job *job, be_error *error) {
    (void)error;
    if (job->threads == 1) {
        run_part(job, 0);
        return BE_OK;
    }
#pragma omp parallel for schedule(static) num_threads(job->threads)
    for (int part = 0; part < part_count(job); part++)
        run_part(job, part);
    return BE_OK;
}

/* Streaming stores win once the arrays outgrow the caches, and on some CPUs only with many
 * threads. A virtual machine does not know how much cache it gets, so both kinds are tried. */
static be_status choose_stores(be_job *job, be_error *error) {
    memory_state *state = job->state;
    double quickest[2] = {INFINITY, INFINITY};
    for (int trial = 0; trial < 4; trial++) {
        state->streaming = trial >= 2;
        const double start = clock_now();
        TRY(run(job, error));
        quickest[state->streaming] = fmin(quickest[state->streaming], clock_now() - start);
    }
    state->streaming = quickest[true] < quickest[false];
    return take(job, error); /* for its poison */
}

static be_status prepare(be_job *job, be_error *error) {
    static const memory_tools tools = {fill, take};
    TRY(memory_prepare(job, &tools, error));
    memory_state *state = job->state;
    state->sum_count = part_count(job);
    if (state->operation == MEMORY_DOT)
        return BE_OK;
    if (job->work > (double)job->device->info.l2_bytes * job->threads)
        TRY(choose_stores(job, error));
    be_add_fact(&job->settings, "stores", "%s", state->streaming ? "streaming" : "ordinary");
    return BE_OK;
}

const be_variant memory_serial[MEMORY_OPERATIONS] = MEMORY_VARIANTS(BE_SERIAL);
const be_variant memory_openmp[MEMORY_OPERATIONS] = MEMORY_VARIANTS(BE_OPENMP);
