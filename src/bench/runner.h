/* A run in progress, as its stages share it. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "bench/monitor.h"
#include "bench/plan.h"
#include "bench/run.h"
#include "bench/trace_file.h"

typedef struct runner {
    const run_options *options;
    const run_listener *listener;
    crew crew;
    record *record;
    trace_file trace;
    monitor *monitor;
    double timeout;  /* of one case */
    double deadline; /* for series that sweep, on clock_now; nothing of theirs runs past it */
    double one_time_seconds; /* spent so far on starting devices and compiling */
} runner;

/* Where a group's results go. */
typedef enum destination { TO_RESULTS, TO_PROBES, TO_NOWHERE } destination;

/* The entrants that meet on one problem. */
typedef struct group {
    series *series;
    int64_t size;         /* as requested */
    be_problem described; /* with its estimate of the work */
    LIST(entrant *) members;
    double case_seconds;
    destination destination;
} group;

/* Describes the problem. Where that fails, the members are given that fate and removed. */
be_status group_describe(runner *r, group *g, be_error *error);

/* The case of one entrant, before it is measured. */
result group_case(const group *g, const entrant *e);

/* Records that the entrant does not run. */
void group_skip(runner *r, const group *g, const entrant *e, const char *reason);

/* Generates the problem and samples the members in alternating blocks. Only BE_BAD_INPUT is
 * returned; any other failure becomes a result. */
be_status group_measure(runner *r, group *g, be_error *error);

/* Measures a series; one that sweeps aims to end by `deadline`. */
be_status series_measure(runner *r, series *s, double deadline, be_error *error);

/* The short probes that give the ceilings of the hardware that the plan uses. */
be_status ceilings_measure(runner *r, const plan *p, be_error *error);

#endif
