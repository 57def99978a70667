/* Launches opencl_tiled.cl, with tiles of 16 x 16 where the device allows them. */
#include "core/text.h"
#include "workloads/gemm/bands.h"
#include "workloads/gemm/opencl_tiled.cl.h"
#include "workloads/gemm/variants.h"

static int tile_side(const be_job *job) {
    const be_block fitted = device_fit_block(&job->device->info, (be_block){16, 16});
    return MIN(fitted.width, fitted.height);
}

static be_status prepare(be_job *job, be_error *error) {
    char options[32];
    TEXT_SET(options, "-DTILE=%d", tile_side(job));
    struct _cl_kernel *kernel = NULL;
    TRY(job_opencl_kernel(job, opencl_tiled_cl, options, "gemm_tiled", &kernel, error));
    job->state = kernel;
    return BE_OK;
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    const int side = tile_side(job);
    const int64_t band = gemm_band(job->device, &call, GEMM_TEXTBOOK);
    for (int64_t top = 0; top < call.m; top += band) {
        const int64_t bottom = MIN(top + band, call.m);
        const be_argument arguments[] = {ARGUMENT(top),    ARGUMENT(bottom), ARGUMENT(call.n),
                                         ARGUMENT(call.k), ARGUMENT(call.a), ARGUMENT(call.b),
                                         ARGUMENT(call.c)};
        const be_launch launch = {.kernel = job->state,
                                  .items = {(size_t)call.n, (size_t)(bottom - top)},
                                  .group = {side, side},
                                  .argument_count = COUNT_OF(arguments),
                                  .arguments = arguments};
        TRY(job_opencl_launch(job, &launch, error));
    }
    return BE_OK;
}

const be_variant gemm_opencl_tiled = {
    .backend = BE_OPENCL,
    .name = "tiled",
    .summary = "16x16 tiles in local memory",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
};
