/* The reference answer, and the check of each vertex against it. */
#ifndef WORKLOADS_CURVATURE_CHECK_H
#define WORKLOADS_CURVATURE_CHECK_H

#include "workloads/curvature/curvature.h"

size_t curvature_reference_bytes(const curvature_shape *shape);

/* Fills CURVATURE_REFERENCE, in f64, from the positions as they were rounded. */
be_status curvature_make_reference(const be_problem *problem, be_error *error);

be_status curvature_check(const be_job *job, be_check *check, be_error *error);

#endif
