/* The host's side of gpu_tuned.inc.h, for CUDA and OpenCL. */
#ifndef WORKLOADS_JULIA_GPU_TUNED_H
#define WORKLOADS_JULIA_GPU_TUNED_H

#include "workloads/julia/julia.h"

C_BEGIN

typedef struct julia_passes {
    void *list;
    int32_t room; /* of the list; with 0, the first pass does all */
    /* The list's length is counted in one of two numbers in turn. The second pass zeroes the
     * other, which saves a launch. */
    void *lengths;
    int32_t turn;
    int64_t first_rows;    /* of threads; each strides down the image */
    int64_t second_blocks; /* of as many threads as the first pass has in one */
} julia_passes;

be_status julia_plan_passes(be_job *job, julia_passes *passes, be_error *error);

C_END

#endif
