/* The threads and devices that moved calls run on. */
#ifndef OFFLOAD_ENGINE_RUNNER_H
#define OFFLOAD_ENGINE_RUNNER_H

#include "offload/engine/compute.h"

/* For the calling thread alone; NULL without memory. */
be_device *serial_device(void);

/* How many threads a large call gets. */
int team_size(const offload_settings *settings);

typedef struct run_request {
    const offload_settings *settings;
    const matrix_call *call;
    bool on_cpu, on_gpu; /* where it may run */
    bool wants_team;
    int threads; /* team_size at most */
} run_request;

typedef struct run_result {
    call_place place; /* REASON_ORIGINAL_IS_FAST if it could run on neither */
    bool tried_gpu, overflowed;
    double seconds; /* without starting a GPU */
} run_result;

run_result runner_run(const run_request *request);

#endif
