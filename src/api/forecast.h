/* How long a problem will take each way: from the profile where it knows, else from a model. */
#ifndef API_FORECAST_H
#define API_FORECAST_H

#include "api/speeds.h"

typedef struct candidate {
    be_backend backend;
    int index;
    const be_variant *variant;
    const char *gpu; /* as in its curve; NULL if it is modelled */
    double context, first_use;
    speed_point at; /* for the problem */
} candidate;

typedef struct candidates {
    bool measured; /* the CPU's times; else they are modelled */
    int count;     /* the first is on the CPU */
    candidate items[MOST_CANDIDATES];
} candidates;

/* True if the model had assumed more of the GPU than this one can do; it then no longer does. */
bool forecast_limit_card(speed_table *table, const device_info *card);

/* `threads` is 0 for all cores. */
candidates forecast_candidates(const speed_table *table, const be_problem *problem, int threads);

/* Charges the CPU for taking so many bytes back from a GPU. */
void forecast_add_fetching(candidates *all, double bytes);

/* The bytes of the arrays that a device has to hold. */
double problem_device_bytes(const be_problem *problem);

#endif
