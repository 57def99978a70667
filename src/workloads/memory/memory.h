/* The memory probe: STREAM's operations, on arrays that never leave the device. */
#ifndef WORKLOADS_MEMORY_MEMORY_H
#define WORKLOADS_MEMORY_MEMORY_H

#include "workloads/memory/element.h"
#include "workloads/probe.h"

C_BEGIN

enum { MEMORY_MAX_SUMS = 2048 };

typedef struct memory_state memory_state;

/* A back end's simple loops over element.inc.h, which share nothing with the timed ones. */
typedef struct memory_tools {
    be_status (*fill)(be_job *job, be_error *error);
    /* Sets the int64_t at state->wrong to the index of an element of c that is wrong, if any is. */
    be_status (*take)(be_job *job, be_error *error);
} memory_tools;

struct memory_state {
    memory_operation operation;
    int64_t count;
    void *a, *b, *c; /* NULL where the operation has no use for one */
    void *sums;      /* dot's result, in parts */
    int sum_count;   /* for the back end to set */
    void *wrong;
    const memory_tools *tools;
    bool streaming;            /* CPU: stores bypass the caches */
    struct _cl_kernel *kernel; /* OpenCL */
};

/* Makes the job's state, with filled inputs and poisoned outputs. */
be_status memory_prepare(be_job *job, const memory_tools *tools, be_error *error);
be_status memory_poison_sums(const be_job *job, be_error *error);

be_status memory_check(const be_job *job, be_check *check, be_error *error);

#define MEMORY_VARIANT(on, name_, summary_, flags_)                                                \
    {                                                                                              \
        .backend = (on), .name = (name_), .summary = (summary_), .source = __FILE__,               \
        .flags = (flags_), .prepare = prepare, .run = run, .release = job_free_state               \
    }

/* A back end's variants, in the order of memory_operation, from its `prepare` and `run`. */
#define MEMORY_VARIANTS(on)                                                                        \
    {                                                                                              \
        MEMORY_VARIANT(on, "copy", "c = a", 0), MEMORY_VARIANT(on, "scale", "c = 3 b", 0),         \
            MEMORY_VARIANT(on, "add", "c = a + b", 0),                                             \
            MEMORY_VARIANT(on, "triad", "c = a + 3 b", BE_CONTENDER),                              \
            MEMORY_VARIANT(on, "dot", "the sum of a b: it only reads", 0)                          \
    }

extern const be_variant memory_serial[MEMORY_OPERATIONS], memory_openmp[MEMORY_OPERATIONS],
    memory_opencl[MEMORY_OPERATIONS], memory_cuda[MEMORY_OPERATIONS];

C_END

#endif
