/* Laying out the fans of fan.h and their tables, on the host. */
#ifndef WORKLOADS_VIEWSHED_PLANNER_H
#define WORKLOADS_VIEWSHED_PLANNER_H

#include "workloads/viewshed/fan.h"
#include "workloads/viewshed/viewshed.h"

C_BEGIN

fan_plan fan_plan_for(viewshed_grid grid);

/* The bins that have not left the grid at the start of a band. */
int32_t fan_bins(const octant_fan *fan, int32_t band);

/* Where each band starts in a table that holds up to `most` bins of it, and then the table's
 * length. For free(); NULL if there is no memory. */
int64_t *fan_band_starts(const fan_plan *plan, int32_t most, be_error *error);

/* What passes.h works on: the device memory for the members of fan_table, and the launches' sizes.
 */
typedef struct fan_buffers {
    void *plan, *starts, *entries, *lower;
    int64_t length; /* of the table */
    int32_t bins;   /* the most that an octant has */
} fan_buffers;

be_status fan_allocate(be_job *job, fan_buffers *buffers, be_error *error);

C_END

#endif
