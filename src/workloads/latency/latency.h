/* The latency probe: the least that one call costs, from its start until the host knows that it is
 * done. Each call carries a new number, so the check sees that the last one arrived. */
#ifndef WORKLOADS_LATENCY_LATENCY_H
#define WORKLOADS_LATENCY_LATENCY_H

#include "workloads/probe.h"

C_BEGIN

typedef struct latency_state {
    uint32_t sent;     /* by the last call */
    uint32_t received; /* where a call ends on the host */
    void *word;        /* where it ends on the device */
    bool ends_on_host;
    struct _cl_kernel *kernel;
} latency_state;

be_status latency_prepare(be_job *job, be_error *error);

extern const be_variant latency_cuda_launch;

C_END

#endif
