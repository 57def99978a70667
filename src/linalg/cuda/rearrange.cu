/* A block moves a square tile through shared memory, so that it both reads and writes along
 * memory, whatever the two orders are. */
#include "linalg/cuda/rearrange.h"

#include "linalg/cuda/strided.cuh"

constexpr int SIDE = 32, LINES_AT_ONCE = 8;

template <typename real>
static __global__ void __launch_bounds__(SIDE *LINES_AT_ONCE)
    rearrange(const strided<real> to, const strided<real> from, const int32_t *source_rows,
              const int32_t *target_rows) {
    __shared__ real tile[SIDE][SIDE + 1];
    const unsigned across = static_cast<unsigned>(CEIL_DIV(to.columns, SIDE));
    const int64_t top = int64_t{blockIdx.x / across} * SIDE;
    const int64_t left = int64_t{blockIdx.x % across} * SIDE;
    const auto for_tile = [&](const strided<real> &matrix, const int32_t *rows, auto visit) {
#pragma unroll
        for (int first = 0; first < SIDE; first += LINES_AT_ONCE) {
            const int along = threadIdx.x, line = first + threadIdx.y;
            const int i = matrix.by_columns() ? along : line,
                      j = matrix.by_columns() ? line : along;
            if (top + i < to.rows && left + j < to.columns)
                visit(tile[i][j], matrix.at(rows ? rows[top + i] : top + i, left + j));
        }
    };
    take_turn();
    for_tile(from, source_rows, [](real &kept, const real &element) { kept = element; });
    __syncthreads();
    for_tile(to, target_rows, [](const real &kept, real &element) { element = kept; });
}

template <typename real>
static be_status launch(const linalg_context *context, const rearrangement &copy, be_error *error) {
    const int64_t tiles = CEIL_DIV(copy.to.rows, SIDE) * CEIL_DIV(copy.to.columns, SIDE);
    if (tiles == 0)
        return BE_OK;
    const cuda_shape shape = {.name = "rearrange",
                              .grid = static_cast<unsigned>(tiles),
                              .block = dim3(SIDE, LINES_AT_ONCE),
                              .stream = context->stream,
                              .starts_early = true};
    strided<real> from = strided_of<real>(copy.from);
    if (copy.source_strides) {
        from.down = copy.source_strides[0];
        from.across = copy.source_strides[1];
    }
    return cuda_launch(context->device, shape, error, rearrange<real>, strided_of<real>(copy.to),
                       from, copy.source_rows, copy.target_rows);
}

be_status cuda_rearrange(const linalg_context *context, const rearrangement *copy,
                         be_error *error) {
    return copy->precision == BE_F32 ? launch<float>(context, *copy, error)
                                     : launch<double>(context, *copy, error);
}
