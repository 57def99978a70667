/* Launches opencl_plain.cl. */
#include "workloads/viewshed/opencl_plain.cl.h"
#include "workloads/viewshed/variants.h"

static be_status prepare(be_job *job, be_error *error) {
    if (!job->device->info.f64)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has no f64, which exact sight lines need",
                       job->device->info.id);
    struct _cl_kernel *kernel = NULL;
    TRY(job_opencl_kernel(job, opencl_plain_cl, NULL, "viewshed_plain", &kernel, error));
    job->state = kernel;
    return BE_OK;
}

static be_status run(be_job *job, be_error *error) {
    const viewshed_grid grid = viewshed_grid_of(job->problem);
    const be_argument arguments[] = {ARGUMENT(grid), ARGUMENT(job->arrays[VIEWSHED_HEIGHTS]),
                                     ARGUMENT(job->arrays[VIEWSHED_MASK])};
    const be_launch launch = {.kernel = job->state,
                              .items = {(size_t)grid.columns, (size_t)grid.rows},
                              .group = job->block,
                              .argument_count = COUNT_OF(arguments),
                              .arguments = arguments};
    return job_opencl_launch(job, &launch, error);
}

const be_variant viewshed_opencl_plain = {
    .backend = BE_OPENCL,
    .name = "plain",
    .summary = "one item walks each line",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .block = {16, 8},
    .prepare = prepare,
    .run = run,
};
