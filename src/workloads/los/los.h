/* Line of sight: which samples of evenly spaced terrain profiles are seen from above sample 0. */
#ifndef WORKLOADS_LOS_LOS_H
#define WORKLOADS_LOS_LOS_H

#include "workloads/job.h"

C_BEGIN

/* Profiles of `length` samples lie end to end; the last is shorter where `samples` is no multiple
 * of that. A height that is not finite is nodata, and so is all of a profile that starts with one.
 */
typedef struct los_shape {
    int64_t samples, length;
    double eye_height;
} los_shape;

/* A float for each sample, and a byte for each: 1 visible, 0 hidden, 255 nodata. */
enum { LOS_HEIGHTS, LOS_MASK, LOS_REFERENCE };

/* Sets the shape, the counts and the sizes of the heights and the mask, or refuses the shape. */
be_status los_define(be_problem *problem, los_shape *shape, be_error *error);

/* Rounds a file's values to floats. BE_BAD_INPUT, with the place, for one that does not fit. */
be_status los_heights_from_file(float *heights, const be_file *file, be_error *error);

extern const be_workload los_workload;

C_END

#endif
