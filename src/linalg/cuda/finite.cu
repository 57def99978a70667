#include "linalg/cuda/finite.h"

#include "linalg/cuda/strided.cuh"

constexpr int THREADS = 256;

struct finite_watch {
    bool is_on;
    unsigned *found; /* on the device */
};

static be_status create(be_device *device, void *object, be_error *error) {
    void *memory = nullptr;
    TRY(device_allocate(device, sizeof(unsigned), object, &memory, error));
    static_cast<finite_watch *>(object)->found = static_cast<unsigned *>(memory);
    return BE_OK;
}

static const attachment_type watch_type = {sizeof(finite_watch), create, nullptr};

static finite_watch *watch_of(const be_device *device) {
    return static_cast<finite_watch *>(device_attached(device, &watch_type));
}

be_status finite_watch_begin(be_device *device, be_error *error) {
    TRY(device_select(device, error));
    TRY(device_attach(device, &watch_type, error));
    CUDA_TRY(cudaMemsetAsync(watch_of(device)->found, 0, sizeof(unsigned), device->stream));
    watch_of(device)->is_on = true;
    return BE_OK;
}

be_status finite_watch_end(be_device *device, bool *all_finite, be_error *error) {
    finite_watch *watch = watch_of(device);
    unsigned found = 0;
    if (watch) {
        watch->is_on = false;
        TRY(device_download(device, &found, watch->found, 0, sizeof found, error));
    }
    *all_finite = found == 0;
    return BE_OK;
}

/* The matrix is stored by rows. */
template <typename real>
static __global__ void __launch_bounds__(THREADS)
    find_not_finite(const strided<real> matrix, matrix_triangle triangle, unsigned *found) {
    bool finite = true;
    for (int64_t i = blockIdx.y; i < matrix.rows; i += gridDim.y) {
        const int64_t first = triangle == UPPER_TRIANGLE ? i : 0;
        const int64_t end =
            triangle == LOWER_TRIANGLE ? MIN(i + 1, matrix.columns) : matrix.columns;
#pragma unroll 4
        for (int64_t j = first + blockIdx.x * THREADS + threadIdx.x; j < end;
             j += gridDim.x * THREADS)
            finite &= isfinite(matrix.at(i, j));
    }
    if (!finite)
        *found = 1;
}

template <typename real>
static be_status launch(const linalg_context *context, matrix_view lines, matrix_triangle triangle,
                        be_error *error) {
    const cuda_shape shape = {.name = "find_not_finite",
                              .grid = cuda_grid(lines.columns, lines.rows, {16 * THREADS, 1}),
                              .block = THREADS,
                              .stream = context->stream};
    return cuda_launch(context->device, shape, error, find_not_finite<real>,
                       strided_of<real>(lines), triangle, watch_of(context->device)->found);
}

be_status finite_watch_add(const linalg_context *context, be_precision precision,
                           matrix_view result, matrix_triangle triangle, be_error *error) {
    const finite_watch *watch = watch_of(context->device);
    if (!watch || !watch->is_on || result.rows == 0 || result.columns == 0)
        return BE_OK;
    return (precision == BE_F32 ? launch<float> : launch<double>)(context, view_by_lines(result),
                                                                  result.transposed
                                                                      ? triangle_transpose(triangle)
                                                                      : triangle,
                                                                  error);
}
