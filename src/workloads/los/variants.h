/* One line for each variant of los; workload.c has their order. */
#ifndef WORKLOADS_LOS_VARIANTS_H
#define WORKLOADS_LOS_VARIANTS_H

#include "workloads/los/los.h"

C_BEGIN

extern const be_variant los_serial_plain;
extern const be_variant los_openmp_tuned;
extern const be_variant los_opencl_tuned;
extern const be_variant los_cuda_tuned;

C_END

#endif
