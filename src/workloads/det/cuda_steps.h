/* The steps of a blocked LU on a CUDA device. Each queues its work on `stream`. */
#ifndef WORKLOADS_DET_CUDA_STEPS_H
#define WORKLOADS_DET_CUDA_STEPS_H

#include "devices/cuda/cuda.h"
#include "workloads/det/det.h"

C_BEGIN

enum { DET_PANEL_WIDTH = 128 };

/* The columns [first, first + width), from row `first` down. */
typedef struct det_panel {
    be_device *device;
    det_call call;
    int64_t first, width;
} det_panel;

/* What a device can hold of a panel in its registers. */
typedef struct det_panel_limits {
    int cluster_blocks; /* 0 without clusters */
    int grid_blocks;    /* 0 without cooperative launches */
    size_t mailbox_bytes;
    void *mailbox; /* for the caller to allocate */
} det_panel_limits;

be_status det_cuda_panel_limits(const be_job *job, det_panel_limits *limits, be_error *error);

/* Both factorise the panel, set its pivots and diagonal, and exchange rows within it only. The
 * first takes any width; the second DET_PANEL_WIDTH at most, like the steps below. */
be_status det_cuda_eliminate(const det_panel *panel, cudaStream_t stream, be_block block,
                             be_error *error);
be_status det_cuda_factorise(const det_panel *panel, cudaStream_t stream,
                             const det_panel_limits *limits, be_error *error);

/* Makes the panel's row exchanges in the columns left of it. */
be_status det_cuda_exchange_left(const det_panel *panel, cudaStream_t stream, be_error *error);

/* Makes them in the columns [begin, end) right of it, and solves for the panel's rows of U. */
be_status det_cuda_solve(const det_panel *panel, cudaStream_t stream, int64_t begin, int64_t end,
                         be_error *error);

/* Then updates those columns below the panel's top. */
be_status det_cuda_update(const det_panel *panel, cudaStream_t stream, int64_t begin, int64_t end,
                          be_error *error);

C_END

#endif
