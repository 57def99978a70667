/* One line for each variant of julia; workload.c has their order. */
#ifndef WORKLOADS_JULIA_VARIANTS_H
#define WORKLOADS_JULIA_VARIANTS_H

#include "workloads/julia/julia.h"

C_BEGIN

extern const be_variant julia_serial_plain;
extern const be_variant julia_openmp_plain;
extern const be_variant julia_openmp_tuned;

extern const be_variant julia_opencl_plain;
extern const be_variant julia_opencl_tuned;

extern const be_variant julia_cuda_one_thread;
extern const be_variant julia_cuda_plain;
extern const be_variant julia_cuda_tuned;

C_END

#endif
