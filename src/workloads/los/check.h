#ifndef WORKLOADS_LOS_CHECK_H
#define WORKLOADS_LOS_CHECK_H

#include "workloads/los/los.h"

/* Fills LOS_REFERENCE from LOS_HEIGHTS. */
void los_make_reference(const be_problem *problem);

/* Every byte of the mask must equal the reference's. */
be_status los_check(const be_job *job, be_check *check, be_error *error);

#endif
