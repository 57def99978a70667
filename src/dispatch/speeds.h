/* The times that runs have measured, as the profile keeps them. */
#ifndef DISPATCH_SPEEDS_H
#define DISPATCH_SPEEDS_H

#include "dispatch/cost_model.h"
#include "dispatch/profile.h"

enum { MOST_PREDICTIONS = 32 };

/* One variant on one device. */
typedef struct speed_curve {
    be_backend backend;
    int index;
    const be_variant *variant;
    const char *gpu; /* its name, since nodes may share a profile; empty on the CPU */
    double context, first_use;
    cost_curve costs;
} speed_curve;

/* Adds the curve's points to those that the profile has for this machine and the workload's
 * revision. A curve without points makes it forget the variant. */
be_status speeds_store(profile *p, const be_workload *workload, be_precision precision,
                       const speed_curve *measured, be_error *error);

/* Leaves the profile as if the curve's variant had never been measured on its device. */
be_status speeds_remove(profile *p, const be_workload *workload, be_precision precision,
                        const speed_curve *measured, be_error *error);

/* The profile's curves of one workload and precision, read once so that a call need not. */
typedef struct speed_table {
    struct speed_table *next;
    const be_workload *workload;
    be_precision precision;
    double card_flops;  /* the most that a started GPU can do; else infinite */
    bool card_is_large; /* a started one is, as nvidia_is_large_card has it */
    bool card_emulates; /* it makes f64 products on its integer tensor cores */
    int count;
    speed_curve curves[MOST_PREDICTIONS - 2]; /* one without points has given a wrong answer */
} speed_table;

/* For free(), before the profile is freed; NULL without memory. */
speed_table *speeds_load(const profile *p, const be_workload *workload, be_precision precision);

/* Drops the curves that were measured with another GPU in that place. */
void speeds_keep_gpu(speed_table *table, be_backend backend, int index, const char *gpu);

#endif
