/* Launches opencl_fma.cl. It is written as a * b + c, which every compiler fuses where the device
 * can; fma() would be emulated where it cannot. */
#include "core/text.h"
#include "workloads/peak/opencl_fma.cl.h"
#include "workloads/peak/peak.h"

typedef struct fma_plan {
    int items, group, chains, lanes, rounds, unrolled;
} fma_plan;

static fma_plan plan_for(const be_job *job) {
    const device_info *info = &job->device->info;
    const int element = (int)precision_bytes(job->problem->precision);
    if (info->kind == DEVICE_CPU) /* many short items, so that no core waits long for the last */
        return (fma_plan){.items = 32 * info->units,
                          .group = 1,
                          .chains = 12,
                          .lanes = probe_vector_bytes(job, element) / element,
                          .rounds = 1 << 15,
                          .unrolled = 1};
    return (fma_plan){.items = PEAK_UNIT_THREADS * info->units,
                      .group = probe_group_width(job),
                      .chains = PEAK_GPU_CHAINS,
                      .lanes = 1,
                      .rounds = peak_gpu_rounds(job),
                      .unrolled = 32};
}

static be_status prepare(be_job *job, be_error *error) {
    const fma_plan plan = plan_for(job);
    char options[96];
    TEXT_SET(options, "-DCHAINS=%d -DUNROLLED=%d -DPACKET=%s", plan.chains, plan.unrolled,
             job->problem->precision == BE_F32 ? "float" : "double");
    if (plan.lanes > 1)
        TEXT_APPEND(options, "%d", plan.lanes);
    TRY(peak_prepare_fma(job, (int64_t)plan.items * plan.chains * plan.lanes, plan.rounds, error));
    peak_state *state = job->state;
    return job_opencl_kernel(job, opencl_fma_cl, options, "peak_fma", &state->kernel, error);
}

static be_status run(be_job *job, be_error *error) {
    const peak_state *state = job->state;
    const fma_plan plan = plan_for(job);
    const float sign = PEAK_SIGN;
    const float first = PEAK_FIRST;
    const float second = PEAK_SECOND;
    const be_argument arguments[] = {ARGUMENT(state->rounds), ARGUMENT(sign),
                                     ARGUMENT(first),         ARGUMENT(second),
                                     ARGUMENT(state->input),  ARGUMENT(state->results)};
    const be_launch launch = {.kernel = state->kernel,
                              .items = {(size_t)plan.items, 1},
                              .group = {plan.group, 1},
                              .argument_count = COUNT_OF(arguments),
                              .arguments = arguments};
    return job_opencl_launch(job, &launch, error);
}

const be_variant peak_opencl_fma = {
    .backend = BE_OPENCL,
    .name = "fma",
    .summary = "independent chains of FMAs in every item",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = peak_release,
};
