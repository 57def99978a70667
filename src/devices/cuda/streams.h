/* The streams that work runs on beside the caller's, and the events that order them. */
#ifndef DEVICES_CUDA_STREAMS_H
#define DEVICES_CUDA_STREAMS_H

#include "devices/cuda/cuda.h"

C_BEGIN

enum { MOST_MILESTONES = 8 };

typedef struct side_streams {
    cudaStream_t urgent,
        pressing; /* their blocks start before those of other streams, in this order */
    cudaStream_t copies;
    cudaEvent_t handover;
    cudaEvent_t milestones[MOST_MILESTONES]; /* each says that a part of a result can be copied */
} side_streams;

/* The device's own, which are made once. */
be_status side_streams_of(be_device *device, const side_streams **streams, be_error *error);

/* What `waiter` is given from now on starts after what `other` has been given so far. */
be_status stream_wait_for(const side_streams *streams, cudaStream_t waiter, cudaStream_t other,
                          be_error *error);

/* Passes `status` on. After a failure it first waits for the streams, since no work may outlive
 * the caller's memory. */
be_status side_streams_end(const side_streams *streams, be_status status);

C_END

#endif
