/* What the file commands have in common: choosing a device and a variant, and naming them. */
#ifndef CLI_COMPUTER_H
#define CLI_COMPUTER_H

#include "api/context.h"
#include "cli/arguments.h"
#include "results/json.h"
#include "results/record.h"
#include "workloads/job.h"

/* --backend, --variant, --device, --precision and --threads. */
extern const flag computer_flags[];

typedef struct computer {
    be_context context;
    const be_workload *workload;
    method method;
    be_precision precision;
    double seconds; /* of computer_run */
} computer;

/* --precision, or f64, or the only one that the workload has. Call it before reading files: it
 * also refuses a back end or variant that does not exist, and makes sure of the threads. */
be_status computer_precision(const arguments *given, const be_workload *workload,
                             be_precision *precision, be_error *error);

/* Chooses for a problem that has its precision, size, work and arrays' bytes, and opens the
 * device. The computer needs computer_close in any case. */
be_status computer_open(const arguments *given, const be_workload *workload,
                        const be_problem *problem, computer *c, be_error *error);
void computer_close(computer *c);

/* See context_falls_back. */
bool computer_falls_back(computer *c, be_status status);

/* job_compute, timed. */
be_status computer_run(computer *c, const be_problem *problem, be_error *error);

/* Prints `fields`, which it takes over, with backend, variant, device, precision and seconds. */
void computer_print_json(const computer *c, json_t *fields);

/* The closing line of a command's text: "Computed by openmp/tuned in f64, in 1.2 ms." */
void computer_print(const computer *c);

#endif
