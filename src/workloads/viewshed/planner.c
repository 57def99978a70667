#include "workloads/viewshed/planner.h"

#include <stdlib.h>

#include "core/memory.h"
#include "workloads/viewshed/variants.h"

fan_plan fan_plan_for(viewshed_grid grid) {
    fan_plan plan = {.bands = 0};
    for (int octant = 0; octant < OCTANT_COUNT; octant++) {
        const int32_t across =
            octant & OCTANT_WEST ? grid.observer_column : grid.columns - 1 - grid.observer_column;
        const int32_t down =
            octant & OCTANT_NORTH ? grid.observer_row : grid.rows - 1 - grid.observer_row;
        const int32_t length = octant & OCTANT_STEEP ? down : across;
        const int32_t beside = octant & OCTANT_STEEP ? across : down;
        plan.fans[octant] = (octant_fan){.length = length,
                                         .breadth = MIN(beside, length),
                                         .divisions = ROUND_UP(length + 1, FAN_BIN_GROUP) - 1,
                                         .bands = CEIL_DIV(length, FAN_BAND),
                                         .first_band = plan.bands};
        plan.bands += plan.fans[octant].bands;
    }
    return plan;
}

int32_t fan_bins(const octant_fan *fan, int32_t band) {
    const int64_t last = (int64_t)fan->breadth * fan->divisions / (band * FAN_BAND + 1);
    return (int32_t)ROUND_UP(MIN(last, fan->divisions) + 1, FAN_BIN_GROUP);
}

int64_t *fan_band_starts(const fan_plan *plan, int32_t most, be_error *error) {
    int64_t *starts =
        memory_allocate(memory_bytes(plan->bands + 1, 1, sizeof *starts), "the bands", error);
    if (!starts)
        return NULL;
    int64_t *start = starts;
    *start = 0;
    for (const octant_fan *fan = plan->fans; fan < plan->fans + OCTANT_COUNT; fan++)
        for (int32_t band = 0; band < fan->bands; band++, start++)
            start[1] = start[0] + MIN(fan_bins(fan, band), most);
    return starts;
}

be_status fan_allocate(be_job *job, fan_buffers *buffers, be_error *error) {
    const fan_plan plan = fan_plan_for(viewshed_grid_of(job->problem));
    int64_t *starts = fan_band_starts(&plan, INT32_MAX, error);
    if (!starts)
        return BE_NO_MEMORY;
    *buffers = (fan_buffers){.length = starts[plan.bands]};
    for (int octant = 0; octant < OCTANT_COUNT; octant++)
        buffers->bins = MAX(plan.fans[octant].divisions + 1, buffers->bins);
    const be_status status = job_allocate(job, (size_t)(plan.bands + 1) * sizeof *starts, starts,
                                          &buffers->starts, error);
    free(starts);
    TRY(status);
    TRY(job_allocate(job, sizeof plan, &plan, &buffers->plan, error));
    TRY(job_allocate(job, memory_bytes(buffers->length, 1, sizeof(fan_entry)), NULL,
                     &buffers->entries, error));
    return job_allocate(job, memory_bytes(buffers->length, 1, sizeof(fan_bound)), NULL,
                        &buffers->lower, error);
}
