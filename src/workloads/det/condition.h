/* What the factors in host memory tell of the determinant's accuracy. */
#ifndef WORKLOADS_DET_CONDITION_H
#define WORKLOADS_DET_CONDITION_H

#include "workloads/det/det.h"

/* A lower bound on the 1-norm of M's inverse, usually within a factor of 3, in quadratic time.
 * Infinite where that overflows. No pivot may be zero. */
be_status det_inverse_norm(const det_call *factors, int threads, double *norm, be_error *error);

#endif
