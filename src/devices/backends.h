/* The table of each back end, for device.c. */
#ifndef DEVICES_BACKENDS_H
#define DEVICES_BACKENDS_H

#include "devices/device.h"

extern const device_ops cpu_ops, cuda_ops, opencl_ops;

#endif
