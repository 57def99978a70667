/* How long a problem will take each way: from the profile where it knows, else from a model. */
#ifndef API_SPEEDS_H
#define API_SPEEDS_H

#include "api/profile.h"

typedef struct speed_point {
    double work, bytes; /* as the workload's `describe` gives them */
    double total, resident, setup;
} speed_point;

enum { MOST_SPEED_POINTS = 48, MOST_CANDIDATES = 32 };

/* One variant on one device. */
typedef struct speed_curve {
    be_backend backend;
    int index;
    const be_variant *variant;
    const char *gpu; /* its name, since nodes may share a profile; empty on the CPU */
    double context, first_use;
    int count;
    speed_point points[MOST_SPEED_POINTS]; /* by ascending work */
} speed_curve;

/* Adds the curve's points to those that the profile has for this machine. A curve without
 * points makes it forget the variant. */
be_status speeds_store(profile *p, const be_workload *workload, be_precision precision,
                       const speed_curve *measured, be_error *error);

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

/* The profile's curves of one workload and precision, read once so that a call need not. */
typedef struct speed_table {
    struct speed_table *next;
    const be_workload *workload;
    be_precision precision;
    double card_flops; /* what the model assumes of the GPU */
    int count;
    speed_curve curves[MOST_CANDIDATES - 2]; /* one without points has given a wrong answer */
} speed_table;

/* For free(), before the profile is freed; NULL without memory. */
speed_table *speeds_load(const profile *p, const be_workload *workload, be_precision precision);

/* Drops the curves that were measured with another GPU in that place. */
void speeds_keep_gpu(speed_table *table, be_backend backend, int index, const char *gpu);

/* True if the model had assumed more of the GPU than this one can do; it then no longer does. */
bool speeds_limit_card(speed_table *table, const device_info *card);

/* `threads` is 0 for all cores. */
candidates speeds_foresee(const speed_table *table, const be_problem *problem, int threads);

/* Charges the CPU for taking so many bytes back from a GPU. */
void speeds_add_fetching(candidates *all, double bytes);

/* The bytes of the arrays that a device has to hold. */
double problem_device_bytes(const be_problem *problem);

#endif
