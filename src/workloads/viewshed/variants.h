/* One line for each variant of viewshed; workload.c has their order. */
#ifndef WORKLOADS_VIEWSHED_VARIANTS_H
#define WORKLOADS_VIEWSHED_VARIANTS_H

#include "workloads/viewshed/line.h"
#include "workloads/viewshed/viewshed.h"

C_BEGIN

viewshed_grid viewshed_grid_of(const be_problem *problem);

extern const be_variant viewshed_serial_plain;
extern const be_variant viewshed_openmp_plain;
extern const be_variant viewshed_openmp_tuned;

extern const be_variant viewshed_opencl_plain;
extern const be_variant viewshed_opencl_tuned;

extern const be_variant viewshed_cuda_plain;
extern const be_variant viewshed_cuda_tuned;

C_END

#endif
