/* Launches opencl_stream.cl. */
#include "core/text.h"
#include "workloads/memory/memory.h"
#include "workloads/memory/opencl_stream.cl.h"

static int lanes(const be_job *job) {
    return probe_vector_bytes(job, 16) / (int)precision_bytes(job->problem->precision);
}

/* A CPU runs a group's items one after the other, so there one item should read a whole stretch. */
static int dot_items(const be_job *job) {
    return job->device->info.kind == DEVICE_CPU ? 1 : probe_group_width(job);
}

static be_status find_kernel(be_job *job, const char *step, struct _cl_kernel **kernel,
                             be_error *error) {
    char options[48];
    char name[32];
    TEXT_SET(options, "-DLANES=%d -DDOT_ITEMS=%d", lanes(job), dot_items(job));
    TEXT_SET(name, "memory_%s", step);
    return job_opencl_kernel(job, opencl_stream_cl, options, name, kernel, error);
}

enum { ARGUMENT_COUNT = 4 }; /* of every kernel */

static be_status launch(be_job *job, struct _cl_kernel *kernel, int64_t items, int group,
                        const be_argument arguments[ARGUMENT_COUNT], be_error *error) {
    const be_launch described = {kernel, {(size_t)items, 1}, {group, 1}, ARGUMENT_COUNT, arguments};
    return job_opencl_launch(job, &described, error);
}

static be_status fill(be_job *job, be_error *error) {
    const memory_state *state = job->state;
    const be_argument arguments[] = {ARGUMENT(state->count), ARGUMENT(state->a), ARGUMENT(state->b),
                                     ARGUMENT(state->c)};
    struct _cl_kernel *kernel = NULL;
    TRY(find_kernel(job, "fill", &kernel, error));
    return launch(job, kernel, state->count, probe_group_width(job), arguments, error);
}

static be_status take(be_job *job, be_error *error) {
    const memory_state *state = job->state;
    const int32_t operation = (int32_t)state->operation;
    const be_argument arguments[] = {ARGUMENT(operation), ARGUMENT(state->count),
                                     ARGUMENT(state->c), ARGUMENT(state->wrong)};
    struct _cl_kernel *kernel = NULL;
    TRY(find_kernel(job, "take", &kernel, error));
    return launch(job, kernel, state->count, probe_group_width(job), arguments, error);
}

static be_status prepare(be_job *job, be_error *error) {
    static const memory_tools tools = {fill, take};
    enum { LEAST_STRETCH = 4096 };
    TRY(memory_prepare(job, &tools, error));
    memory_state *state = job->state;
    state->sum_count = (int)MIN(CEIL_DIV(state->count, LEAST_STRETCH), MEMORY_MAX_SUMS);
    return find_kernel(job, job->variant->name, &state->kernel, error);
}

static be_status run(be_job *job, be_error *error) {
    const memory_state *state = job->state;
    const bool dot = state->operation == MEMORY_DOT;
    void *target = dot ? state->sums : state->c;
    const be_argument arguments[] = {ARGUMENT(state->count), ARGUMENT(state->a), ARGUMENT(state->b),
                                     ARGUMENT(target)};
    const int group = dot ? dot_items(job) : probe_group_width(job);
    const int64_t items = dot ? state->sum_count * group : CEIL_DIV(state->count, lanes(job));
    return launch(job, state->kernel, items, group, arguments, error);
}

const be_variant memory_opencl[MEMORY_OPERATIONS] = MEMORY_VARIANTS(BE_OPENCL);
