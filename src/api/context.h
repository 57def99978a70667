/* A context chooses where each problem runs, and keeps the devices that it has opened. The
 * library's functions and the file commands both work through one. */
#ifndef API_CONTEXT_H
#define API_CONTEXT_H

#include "api/profile.h"
#include "api/wish.h"

enum { MOST_OPEN_DEVICES = 24, MOST_USED_VARIANTS = 64, CHOICE_BYTES = 256 };

/* How a problem is to be computed. */
typedef struct method {
    be_device *device;
    be_device *host; /* for work beside the variant's: `device` itself, unless that is a GPU */
    const be_variant *variant;
    const char *name;
    be_block block; /* from the profile; zero for the variant's default */
} method;

/* What is to be counted: all, or a call with its copies, or a call without them. */
typedef enum usage { USED_ONCE, USED_OFTEN, USED_RESIDENT } usage;

/* All that a choice depends on, once no start-up is left to weigh. */
typedef struct question {
    const be_workload *workload; /* NULL: none */
    be_precision precision;
    usage how;
    double work, bytes;
    double bytes_on_gpu; /* inputs that the CPU would have to fetch first */
} question;

struct be_context {
    wish wish;
    profile profile;
    struct context_device {
        be_backend backend;
        int index;
        be_device *device; /* NULL if it could not be opened */
    } devices[MOST_OPEN_DEVICES];
    int device_count;
    const be_variant *used[MOST_USED_VARIANTS];
    int used_count;
    double forgone; /* seconds that a device not yet started would have saved so far */
    char choice[CHOICE_BYTES];
    struct speed_table *tables;
    /* A caller that repeats a small problem does not pay for choosing again. */
    question settled;
    method answer;
};

/* The context needs context_end in any case. */
be_status context_begin(be_context *context, const be_options *options, be_error *error);
void context_end(be_context *context);

/* Opens the device of a back end that the caller has named. */
be_status context_start_named(be_context *context, be_error *error);

/* For a problem that has its precision, its counts and its arrays' bytes. */
be_status context_choose(be_context *context, const be_workload *workload,
                         const be_problem *problem, usage how, method *m, be_error *error);

/* The same for data that stays, of which so many bytes of input lie on a GPU now. */
be_status context_choose_resident(be_context *context, const be_workload *workload,
                                  const be_problem *problem, double bytes_on_gpu, method *m,
                                  be_error *error);

/* For the loop `do status = ...; while (context_falls_back(...))`: where an automatic choice of
 * a GPU ran out of memory or lacked something, it turns to the CPU and says so. */
bool context_falls_back(be_context *context, const be_workload *workload, be_precision precision,
                        be_status status, method *m);

/* For a call that goes on with an earlier choice. */
void context_resume(be_context *context, const char *choice);

/* Chooses, and computes from the problem's host inputs to its host outputs. */
be_status context_compute(be_context *context, const be_workload *workload,
                          const be_problem *problem, be_error *error);

#endif
