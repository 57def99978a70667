#ifndef WORKLOADS_VIEWSHED_CHECK_H
#define WORKLOADS_VIEWSHED_CHECK_H

#include "workloads/viewshed/viewshed.h"

/* Fills VIEWSHED_REFERENCE from VIEWSHED_HEIGHTS. */
be_status viewshed_make_reference(const be_problem *problem, be_error *error);

/* Every byte of the mask must equal the reference's. */
be_status viewshed_check(const be_job *job, be_check *check, be_error *error);

#endif
