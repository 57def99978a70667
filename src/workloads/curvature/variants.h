/* One line for each variant of curvature; workload.c has their order. */
#ifndef WORKLOADS_CURVATURE_VARIANTS_H
#define WORKLOADS_CURVATURE_VARIANTS_H

#include "workloads/curvature/curvature.h"

C_BEGIN

extern const be_variant curvature_serial_plain;
extern const be_variant curvature_openmp_plain;
extern const be_variant curvature_openmp_tuned;

extern const be_variant curvature_opencl_plain;
extern const be_variant curvature_opencl_tuned;

extern const be_variant curvature_cuda_plain;
extern const be_variant curvature_cuda_tuned;

C_END

#endif
