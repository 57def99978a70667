/* The CPU's loops along one profile, for each instruction set. */
#ifndef WORKLOADS_LOS_CPU_H
#define WORKLOADS_LOS_CPU_H

#include "devices/cpu/isa.h"
#include "workloads/los/sight.h"

typedef struct los_profile {
    const float *heights;
    uint8_t *mask;
    double eye;
} los_profile;

/* Judges the samples from `begin`, which is at least 1, to before `end`. Takes the horizon before
 * them and returns the one after them. */
typedef los_sight los_sweep_function(los_profile profile, int64_t begin, int64_t end,
                                     los_sight horizon);
ISA_DECLARE(los_sweep_function, los_sweep_plain);
ISA_DECLARE(los_sweep_function, los_sweep_tuned);

#endif
