/* The steps of a blocked LU on a CUDA device. Each queues its work on `stream`. */
#ifndef LINALG_LU_CUDA_STEPS_H
#define LINALG_LU_CUDA_STEPS_H

#include "linalg/cuda/host_copies.h"
#include "linalg/lu/lu.h"

C_BEGIN

enum { LU_PANEL_WIDTH = 128, LU_MOST_EXCHANGES = 1024, LU_EXCHANGE_BYTES = 8 * LU_MOST_EXCHANGES };

/* The columns [first, first + width), from row `first` down. */
typedef struct lu_panel {
    be_device *device;
    lu_args call;
    int64_t first, width;
} lu_panel;

/* What a device can hold of a panel in its registers and shared memory. */
typedef struct lu_panel_limits {
    int width;          /* LU_PANEL_WIDTH, or half of that */
    int cluster_blocks; /* 0 without clusters */
    int grid_blocks;    /* 0 without cooperative launches */
    size_t mailbox_bytes;
    void *mailbox; /* in the workspace; a grid agrees on pivots through it */
} lu_panel_limits;

be_status lu_cuda_panel_limits(const be_device *device, be_precision precision,
                               lu_panel_limits *limits, be_error *error);

/* Both factorise the panel, set its pivots and diagonal, and exchange rows within it only. The
 * first takes any width; the second the limits' at most. */
be_status lu_cuda_eliminate(const lu_panel *panel, cudaStream_t stream, be_block block,
                            be_error *error);
be_status lu_cuda_factorise(const lu_panel *panel, cudaStream_t stream,
                            const lu_panel_limits *limits, be_error *error);

/* Makes the panel's row exchanges in the other columns of that range, and solves for its rows of U
 * in those on its right. It is one launch, and the quickest way for a few columns. */
be_status lu_cuda_finish_rows(const lu_panel *panel, cudaStream_t stream, index_range columns,
                              be_error *error);

/* Makes the row exchanges of some steps, LU_MOST_EXCHANGES at most, in those columns. It takes
 * LU_EXCHANGE_BYTES of workspace. Memory sets its pace, so beside a product it keeps to a few
 * multiprocessors. */
be_status lu_cuda_exchange(const linalg_context *context, const lu_args *call, index_range steps,
                           index_range columns, bool beside_product, be_error *error);

/* lu_cuda_kernel's `run`, which also marks parts of the top rows as they become final. */
be_status lu_cuda_run_in_parts(const linalg_context *context, const lu_call *call,
                               result_parts rows, be_error *error);

/* The same within other limits than the device's. */
be_status lu_cuda_run_within(const linalg_context *context, const lu_call *call, result_parts rows,
                             const lu_panel_limits *limits, be_error *error);

C_END

#endif
