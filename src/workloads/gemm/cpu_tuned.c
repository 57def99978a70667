/* Tiles of C summed in vector registers, from blocks of B that stay in cache. */
#include "workloads/gemm/cpu_tuned.h"

#include <inttypes.h>

#include "workloads/gemm/variants.h"

void gemm_on_thread(const gemm_plan *plan, const gemm_call *call, void *scratch) {
    if (call->n <= plan->width && call->k <= plan->depth) {
        plan->method->pack(call, scratch);
        plan->method->multiply(call, scratch);
        return;
    }
    /* With k = 0 there is still one step, which scales C. */
    for (int64_t column = 0; column < call->n; column += plan->width)
        for (int64_t p = 0; p < MAX(call->k, 1); p += plan->depth) {
            const gemm_call step = gemm_step(plan, call, p, column);
            plan->method->pack(&step, scratch);
            plan->method->multiply(&step, scratch);
        }
}

typedef struct prepared {
    gemm_plan plan;
    void *scratch;
} prepared;

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(prepared), error));
    prepared *state = job->state;
    const gemm_cpu cpu = gemm_cpu_of(&job->device->info, job->problem->precision);
    const gemm_call call = gemm_call_of(job);
    state->plan = gemm_plan_of(&cpu, &call, job->threads);
    be_add_fact(&job->settings, "cache_block", "%" PRId64 "x%" PRId64, state->plan.depth,
                state->plan.width);
    be_add_fact(&job->settings, "thread_grid", "%dx%d", state->plan.regions_down,
                state->plan.regions_across);
    return job_allocate(job, gemm_pages(gemm_team_scratch_bytes(&state->plan)), NULL,
                        &state->scratch, error);
}

static be_status run(be_job *job, be_error *error) {
    (void)error;
    const prepared *state = job->state;
    const gemm_call call = gemm_call_of(job);
    gemm_on_team(&state->plan, &call, job->threads, state->scratch);
    return BE_OK;
}

const be_variant gemm_serial_tuned = {
    .backend = BE_SERIAL,
    .name = "tuned",
    .summary = "tiles in vector registers, from packed blocks that stay in cache",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};

const be_variant gemm_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "the tuned kernel on a region for each thread; early threads help late ones",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
