/* What OpenCL variants need from their device. It includes no OpenCL header, so variants compile
 * everywhere; they get here through their job (workloads/job.h). */
#ifndef DEVICES_OPENCL_OPENCL_H
#define DEVICES_OPENCL_OPENCL_H

#include "devices/device.h"

/* Compiles `source` once for each precision and set of options. The kernel is the device's. */
be_status opencl_kernel(be_device *device, be_precision precision, const char *source,
                        const char *options, const char *name, struct _cl_kernel **kernel,
                        be_error *error);

/* BE_UNAVAILABLE if the kernel cannot run in groups of that size. */
be_status opencl_launch(be_device *device, const be_launch *launch, be_error *error);

#endif
