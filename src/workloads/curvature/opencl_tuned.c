/* Launches opencl_tuned.cl. */
#include "core/text.h"
#include "workloads/curvature/opencl_tuned.cl.h"
#include "workloads/curvature/rings.h"
#include "workloads/curvature/variants.h"

enum { CPU_WIDTH = 8 };

typedef struct tuned_state {
    ring_tables tables;
    uint32_t width;
    struct _cl_kernel *rings, *hubs;
} tuned_state;

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(tuned_state), error));
    tuned_state *state = job->state;
    const bool on_cpu = job->device->info.kind == DEVICE_CPU;
    const uint32_t slice = on_cpu ? CPU_WIDTH : RING_WARP;
    state->width = on_cpu ? CPU_WIDTH : 1;
    char options[48];
    TEXT_SET(options, "-DWIDTH=%u -DSLICE=%u", state->width, slice);
    TRY(job_opencl_kernel(job, opencl_tuned_cl, options, "curvature_rings", &state->rings, error));
    TRY(job_opencl_kernel(job, opencl_tuned_cl, options, "curvature_hubs", &state->hubs, error));
    return rings_build(job, slice, &state->tables, error);
}

static be_status launch_hubs(be_job *job, const tuned_state *state, be_error *error) {
    const be_argument arguments[] = {ARGUMENT(job->arrays[CURVATURE_POSITIONS]),
                                     ARGUMENT(state->tables.hubs), ARGUMENT(state->tables.pairs),
                                     ARGUMENT(job->arrays[CURVATURE_DEFECTS]),
                                     ARGUMENT(job->arrays[CURVATURE_AREAS])};
    const device_info *info = &job->device->info;
    const int most = info->kind == DEVICE_CPU ? 1 : HUB_THREADS;
    const int items = MIN(most, info->max_block_width);
    const be_launch launch = {.kernel = state->hubs,
                              .items = {(size_t)items * state->tables.hub_count, 1},
                              .group = {items, 1},
                              .argument_count = COUNT_OF(arguments),
                              .arguments = arguments};
    return job_opencl_launch(job, &launch, error);
}

static be_status run(be_job *job, be_error *error) {
    const tuned_state *state = job->state;
    const ring_tables *tables = &state->tables;
    const be_argument arguments[] = {ARGUMENT(tables->vertex_count),
                                     ARGUMENT(job->arrays[CURVATURE_POSITIONS]),
                                     ARGUMENT(tables->codes),
                                     ARGUMENT(tables->first_rows),
                                     ARGUMENT(tables->rows),
                                     ARGUMENT(job->arrays[CURVATURE_DEFECTS]),
                                     ARGUMENT(job->arrays[CURVATURE_AREAS])};
    const be_launch launch = {.kernel = state->rings,
                              .items = {CEIL_DIV(tables->vertex_count, state->width), 1},
                              .group = job->block,
                              .argument_count = COUNT_OF(arguments),
                              .arguments = arguments};
    TRY(job_opencl_launch(job, &launch, error));
    return tables->hub_count > 0 ? launch_hubs(job, state, error) : BE_OK;
}

const be_variant curvature_opencl_tuned = {
    .backend = BE_OPENCL,
    .name = "tuned",
    .summary = "one pass and one arctangent a vertex",
    .source = __FILE__,
    .flags = BE_CONTENDER | BE_LINEAR_BLOCK,
    .block = {128, 1},
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
