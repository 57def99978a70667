/* A driver that has a display to keep alive ends a kernel after some seconds, and the context with
 * it. On such a device, work that could take that long is launched in bands of rows. */
#ifndef DEVICES_WATCHDOG_H
#define DEVICES_WATCHDOG_H

#include "devices/info.h"

C_BEGIN

typedef struct row_work {
    int64_t rows;
    int64_t grain; /* a band is a multiple of this many rows */
    be_precision precision;
    double fmas; /* a row takes at worst as long as this many at the device's peak */
} row_work;

/* How many rows one launch may take: 1 or more, and without a watchdog all. */
int64_t watchdog_band(const device_info *info, row_work work);

C_END

#endif
