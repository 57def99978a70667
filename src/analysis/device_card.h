/* A device of a run, as the card model takes it. */
#ifndef ANALYSIS_DEVICE_CARD_H
#define ANALYSIS_DEVICE_CARD_H

#include "dispatch/card_model.h"
#include "results/record.h"

/* From the run's probes of the device, or else from its description. */
card card_of_device(const record *r, const device_info *device);

#endif
