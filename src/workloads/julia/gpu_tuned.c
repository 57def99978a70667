#include "workloads/julia/gpu_tuned.h"

be_status julia_plan_passes(be_job *job, julia_passes *passes, be_error *error) {
    enum { THREADS_PER_UNIT = 2048, WORTH_A_LIST = 512 };
    const julia_shape *shape = job->problem->shape;
    const int64_t pixels = shape->width * shape->height;
    const int64_t resident = (int64_t)job->device->info.units * THREADS_PER_UNIT;
    /* Blocks that end after a few steps cost more to start than to run. */
    const int64_t pixels_per_thread = MIN(MAX(pixels / (4 * resident), 1), 4);
    *passes = (julia_passes){.first_rows = CEIL_DIV(shape->height, pixels_per_thread)};
    if (pixels < 100000 || shape->iterations < WORTH_A_LIST ||
        !julia_view_of_f64(shape).escape_is_final)
        return BE_OK;

    /* Where over a quarter of the pixels survive, warps are mostly full without a list. */
    passes->room = (int32_t)CEIL_DIV(pixels, 4);
    passes->second_blocks =
        CEIL_DIV(MIN(passes->room, resident), (int64_t)job->block.width * job->block.height);
    const size_t survivor_bytes = 3 * precision_bytes(job->problem->precision);
    const int32_t zeros[2] = {0};
    TRY(job_allocate(job, sizeof zeros, zeros, &passes->lengths, error));
    return job_allocate(job, (size_t)passes->room * survivor_bytes, NULL, &passes->list, error);
}
