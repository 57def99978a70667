/* Shared by the files of the CUDA device. */
#ifndef DEVICES_CUDA_STATE_H
#define DEVICES_CUDA_STATE_H

#include "devices/cuda/cuda.h"
#include "devices/link.h"

C_BEGIN

enum { SPARE_EVENTS = 16 };

struct cuda_state {
    int code_capability;
    bool reads_ordinary_memory; /* so a copy of it need not pass through the driver's buffer */
    /* Creating an event between a launch and its end would be timed with a short kernel. */
    cudaEvent_t spare_events[SPARE_EVENTS];
    int spare_count;
    cudaEvent_t slot_events[LINK_SLOTS];
    cudaStream_t second_stream; /* for copies both ways at once */
};

be_status cuda_count(int *count, be_error *error);
be_status cuda_describe(int index, device_info *info, be_error *error);
/* What the code that the current device loads was written for; 0 if it can load none. */
int cuda_code_capability(void);

extern const device_link cuda_link;
void cuda_close_link(struct cuda_state *state);

C_END

#endif
