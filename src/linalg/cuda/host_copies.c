#include "linalg/cuda/host_copies.h"

#include <math.h>

#include "linalg/cuda/finite.h"
#include "linalg/cuda/rearrange.h"

be_status host_call_begin(host_call *call, be_device *device, be_precision precision,
                          be_error *error) {
    *call = (host_call){{device, .stream = device->stream}, .precision = precision};
    TRY(device_select(device, error));
    TRY(side_streams_of(device, &call->streams, error));
    return stream_wait_for(call->streams, call->streams->copies, device->stream, error);
}

be_status host_call_end(host_call *call, be_status status) {
    device_release_owned(call->context.device, call);
    return call->streams ? side_streams_end(call->streams, status) : status;
}

be_status host_call_allocate(host_call *call, size_t bytes, void **memory, be_error *error) {
    return device_allocate(call->context.device, bytes, call, memory, error);
}

be_status twin_allocate(host_call *call, matrix_view host, twin *made, be_error *error) {
    *made = (twin){host, view_aligned(host.rows, host.columns, host.transposed)};
    return host_call_allocate(call, view_aligned_bytes(made->device, call->precision),
                              &made->device.memory, error);
}

/* The matrix is stored by rows, and is square unless it is copied whole. */
static be_status copy_rows(const host_call *call, copy_direction direction, twin matrix,
                           matrix_triangle triangle, be_error *error) {
    be_device *device = call->context.device;
    const size_t element = precision_bytes(call->precision);
    const device_copy copy = {direction,
                              view_address(matrix.host, call->precision),
                              matrix.device.memory,
                              (size_t)matrix.device.offset * element,
                              (size_t)matrix.host.columns * element,
                              call->streams->copies,
                              {(size_t)matrix.host.rows, (size_t)matrix.host.stride * element,
                               (size_t)matrix.device.stride * element,
                               triangle == UPPER_TRIANGLE ? element : 0,
                               triangle == LOWER_TRIANGLE ? element : 0}};
    const size_t bytes = copy.bytes * copy.lines.count / (triangle == BOTH_TRIANGLES ? 1 : 2);
    if (bytes == 0)
        return BE_OK;
    const size_t open =
        trace_open_copy(device, direction == COPY_UP ? "upload" : "download", bytes, copy.stream);
    const be_status status = cuda_copy_lines(device, &copy, error);
    trace_close(device, open, copy.stream);
    return status;
}

static be_status copy_matrix(const host_call *call, copy_direction direction, twin matrix,
                             matrix_triangle triangle, be_error *error) {
    if (matrix.host.transposed)
        return copy_matrix(call, direction, twin_transpose(matrix), triangle_transpose(triangle),
                           error);
    if (triangle == BOTH_TRIANGLES)
        return copy_rows(call, direction, matrix, triangle, error);
    const index_range square = {0, MIN(matrix.host.rows, matrix.host.columns)};
    const twin rest =
        triangle == LOWER_TRIANGLE
            ? twin_block(matrix, (index_range){square.end, matrix.host.rows}, square)
            : twin_block(matrix, square, (index_range){square.end, matrix.host.columns});
    TRY(copy_rows(call, direction, twin_block(matrix, square, square), triangle, error));
    return copy_rows(call, direction, rest, BOTH_TRIANGLES, error);
}

be_status twin_upload(const host_call *call, twin matrix, matrix_triangle triangle,
                      be_error *error) {
    TRY(copy_matrix(call, COPY_UP, matrix, triangle, error));
    return stream_wait_for(call->streams, call->context.stream, call->streams->copies, error);
}

be_status twin_download(const host_call *call, int milestone, twin matrix, matrix_triangle triangle,
                        be_error *error) {
    TRY(finite_watch_add(&call->context, call->precision, matrix.device, triangle, error));
    CUDA_TRY(cudaStreamWaitEvent(call->streams->copies, call->streams->milestones[milestone], 0));
    return copy_matrix(call, COPY_DOWN, matrix, triangle, error);
}

be_status host_call_mark(const host_call *call, int milestone, be_error *error) {
    CUDA_TRY(cudaEventRecord(call->streams->milestones[milestone], call->context.stream));
    return BE_OK;
}

result_parts result_parts_for(int64_t total, int64_t grain, double bytes) {
    const double least_bytes = 8 << 20; /* smaller copies are slow */
    const int64_t worthwhile = (int64_t)fmin(bytes / least_bytes, MOST_MILESTONES);
    const int64_t wanted = MAX(MIN(worthwhile, total / grain), 1);
    const int64_t step = ROUND_UP(CEIL_DIV(MAX(total, 1), wanted), grain);
    return (result_parts){(int)CEIL_DIV(total, step), step, total};
}

be_status result_parts_mark(result_parts parts, index_range finished, const side_streams *streams,
                            cudaStream_t stream, be_error *error) {
    for (int i = 0; i < parts.count; i++)
        if (result_part(parts, i).end > finished.first && result_part(parts, i).end <= finished.end)
            CUDA_TRY(cudaEventRecord(streams->milestones[i], stream));
    return BE_OK;
}
