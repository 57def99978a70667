#ifndef WORKLOADS_DET_CHECK_H
#define WORKLOADS_DET_CHECK_H

#include "workloads/det/det.h"

/* BE_UNAVAILABLE if elimination could well overflow. */
be_status det_require_checkable(const be_problem *problem, be_error *error);

be_status det_check(const be_job *job, be_check *check, be_error *error);

#endif
