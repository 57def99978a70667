/* A job on a card that this machine does not have, against this machine's CPU. */
#ifndef ANALYSIS_CARD_FORECAST_H
#define ANALYSIS_CARD_FORECAST_H

#include "analysis/advice.h"

typedef enum forecast_source { FROM_MEASUREMENT, FROM_RUN, FROM_DATA_SHEET } forecast_source;
extern const char *const forecast_source_names[];

/* What is predicted for. */
typedef struct target {
    forecast_source source;
    card card;          /* of a run: its fastest device's name, and what its probes measured */
    const record *run;  /* NULL for a data sheet */
    char device[24];    /* in that run */
    char run_name[256]; /* its id, label or file, if the user gave it; else "" */
} target;

target target_of_card(const card *c);
/* The run's best GPU, or its CPU if it measured none. It keeps a pointer to the run. */
target target_of_run(const record *r);

/* Its device's wrong and failed results in a workload, or in all if that is NULL. */
size_t target_count_faults(const target *on, const char *workload);

/* Either a measured series at some size, or a call that is known by its counts. */
typedef struct asked_job {
    const record *local;
    const result *sample; /* a right result of `local`, or NULL */
    int64_t size;
    job_counts counts;  /* without a sample */
    double cpu_seconds; /* of that call; may be NaN */
    int64_t calls;      /* on the same data, which is copied once */
} asked_job;

typedef struct card_forecast {
    char on[128], run_name[256];
    forecast_source source;
    bool modelled;     /* from the card's rates, and not from its times for this job */
    bool rough;        /* by a model that was not fitted to this job's kernel on such a card */
    bool emulated;     /* it counts on f64 products being made on integer tensor cores */
    bool extrapolated; /* from the run's times at other sizes */
    double seconds, low, high; /* the whole job */
    double startup_seconds, total_seconds, resident_seconds;
    double speedup, call_speedup; /* of the job, and of one call with its copies; NaN if unknown */
    /* From which size a call with its copies wins, and the whole job; 0 if at none that fits. */
    int64_t breakeven_size, breakeven_size_with_startup;
    int64_t repaying_calls; /* each with its copies; 0 if no number of them repays the start-up */
    double bytes, memory_bytes;
    bool fits;
    cost_limit limit, call_limit; /* of the job, and of one call with its copies */
} card_forecast;

/* BE_BAD_INPUT if the target or the job lacks a figure that the prediction needs. */
be_status forecast_on(const target *on, const asked_job *job, card_forecast *p, be_error *error);

/* The size just beyond a run's range from which one call on its device, start-up included, is
 * predicted to beat the CPU; 0 if there is none. */
int64_t forecast_single_call_size(const record *r, const result *sample, const verdict *v);

/* How many calls, each that much quicker, repay a start-up; 0 if they are no quicker. */
int64_t calls_to_repay(double once, double saving);

#endif
