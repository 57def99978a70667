/* Blocked Cholesky with look-ahead. As in LU, the chain of panels waits on latency alone, so it
 * runs on an urgent stream beside the large products:
 *
 *   ahead:   panel k | update panel k + 1 | panel k + 1     | ...
 *   behind:                               | update the rest | ...
 *
 * A product is the faster the deeper it is, so panels are wide while much of the matrix is left.
 * Each is halved until its parts are one block wide. */
#include "linalg/cholesky/cuda/steps.h"
#include "linalg/cuda/panel_width.h"
#include "linalg/gemm/cuda/updates.h"

static index_range panel_from(int64_t first, int64_t n) {
    static const int64_t least_left[] = {3072, 5120, 7168, 12288};
    return tapered_panel((index_range){first, n}, CHOLESKY_BLOCK, least_left, COUNT_OF(least_left));
}

static gemm_call update_of(const cholesky_call *call, index_range panel, index_range columns) {
    return cholesky_update(call->precision, cholesky_lower(call), panel,
                           (index_range){columns.first, call->matrix.rows}, columns);
}

/* Each stream has its own. */
static size_t stream_bytes(const be_device *device, const cholesky_call *call) {
    const int64_t n = call->matrix.rows;
    const gemm_call largest = update_of(call, panel_from(0, n), (index_range){0, n});
    return n > CHOLESKY_BLOCK ? gemm_update_bytes(device, &largest) : 0;
}

static be_status prepare(be_device *device, const cholesky_call *call, size_t *workspace_bytes,
                         be_error *error) {
    *workspace_bytes = 2 * stream_bytes(device, call);
    return side_streams_of(device, &(const side_streams *){NULL}, error);
}

static be_status update(const linalg_context *context, const cholesky_call *call, index_range panel,
                        index_range columns, be_error *error) {
    const gemm_call product = update_of(call, panel, columns);
    return columns.first < columns.end ? gemm_update(context, &product, LOWER_TRIANGLE, error)
                                       : BE_OK;
}

static be_status factorise_panel(const linalg_context *context, const cholesky_call *call,
                                 index_range panel, be_error *error) {
    const int64_t width = panel.end - panel.first;
    if (width <= CHOLESKY_BLOCK) {
        const trsm_call below = cholesky_panel_solve(call->precision, cholesky_lower(call), panel,
                                                     (index_range){panel.end, call->matrix.rows});
        TRY(cholesky_cuda_block(context, call, panel, error));
        return trsm_cuda_kernel.run(context, &below, error);
    }
    const index_range left = {panel.first, panel.first + width / 2};
    const index_range right = {left.end, panel.end};
    TRY(factorise_panel(context, call, left, error));
    TRY(update(context, call, left, right, error));
    return factorise_panel(context, call, right, error);
}

static be_status factorise(const linalg_context *behind, const cholesky_call *call,
                           result_parts columns, const side_streams *streams, be_error *error) {
    const int64_t n = call->matrix.rows;
    linalg_context ahead = *behind;
    if (n > (int64_t)2 * CHOLESKY_BLOCK) {
        ahead.stream = streams->urgent;
        ahead.workspace = (char *)behind->workspace + stream_bytes(behind->device, call);
    }
    index_range panel = panel_from(0, n);
    TRY(factorise_panel(behind, call, panel, error));
    while (panel.end < n) {
        const index_range next = panel_from(panel.end, n);
        TRY(stream_wait_for(streams, ahead.stream, behind->stream, error));
        TRY(update(&ahead, call, panel, next, error));
        TRY(stream_wait_for(streams, behind->stream, ahead.stream, error));
        TRY(result_parts_mark(columns, panel, streams, behind->stream, error));
        TRY(update(behind, call, panel, (index_range){next.end, n}, error));
        TRY(factorise_panel(&ahead, call, next, error));
        panel = next;
    }
    TRY(stream_wait_for(streams, behind->stream, ahead.stream, error));
    return result_parts_mark(columns, panel, streams, behind->stream, error);
}

be_status cholesky_cuda_run_in_parts(const linalg_context *context, const cholesky_call *call,
                                     result_parts columns, be_error *error) {
    const side_streams *streams = NULL;
    CUDA_TRY(cudaMemsetAsync(call->info, 0, sizeof *call->info, context->stream));
    if (call->matrix.rows == 0)
        return BE_OK;
    TRY(side_streams_of(context->device, &streams, error));
    return side_streams_end(streams, factorise(context, call, columns, streams, error));
}

static be_status run(const linalg_context *context, const cholesky_call *call, be_error *error) {
    return cholesky_cuda_run_in_parts(context, call, (result_parts){0}, error);
}

const cholesky_kernel cholesky_cuda_kernel = {prepare, run};
