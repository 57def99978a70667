/* The ways to run a problem, each with its predicted time: from the profile where that has
 * measurements, else from assumed speeds. */
#ifndef DISPATCH_PREDICTIONS_H
#define DISPATCH_PREDICTIONS_H

#include "dispatch/key.h"
#include "dispatch/speeds.h"

typedef struct prediction {
    be_backend backend;
    int index;
    const be_variant *variant;
    const char *gpu; /* as in its curve; NULL if it is modelled */
    double context, first_use;
    call_cost at; /* for the problem */
} prediction;

typedef struct predictions {
    bool measured; /* the CPU's times; else they are modelled */
    int count;     /* the first is on the CPU */
    prediction items[MOST_PREDICTIONS];
} predictions;

/* True if the model had assumed more of the GPU than this one can do, far less, or another way to
 * do it; it then no longer does. */
bool predictions_limit_card(speed_table *table, const device_info *card);

/* `threads` is 0 for all cores. */
predictions predictions_for(const speed_table *table, const dispatch_key *key, int threads);

#endif
