#include "devices/watchdog.h"

#include <math.h>

/* Well under the two seconds of the strictest drivers, and long enough to hide a launch's end. */
static const double BAND_SECONDS = 0.3;

/* For a device that does not tell: a unit of an integrated GPU. */
static const int LOW_LANES[] = {[BE_F32] = 16, [BE_F64] = 2};
static const double LOW_CLOCK_HZ = 1e9;

int64_t watchdog_band(const device_info *info, row_work work) {
    const int64_t all = MAX(work.rows, 1);
    if (!info->watchdog)
        return all;
    const int lanes = work.precision == BE_F32 ? info->fma_lanes_f32 : info->fma_lanes_f64;
    const double peak = (double)MAX(info->units, 1) *
                        (lanes > 0 ? lanes : LOW_LANES[work.precision]) *
                        (info->clock_hz > 0 ? info->clock_hz : LOW_CLOCK_HZ);
    const double wanted = ceil((double)all * work.fmas / (BAND_SECONDS * peak));
    const int64_t bands = (int64_t)fmax(fmin(wanted, (double)all), 1);
    return MIN(ROUND_UP(CEIL_DIV(all, bands), work.grain), all);
}
