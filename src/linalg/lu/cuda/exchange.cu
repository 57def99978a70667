/* Many row exchanges in many columns. Each touches a line of memory of its own, so they cost the
 * less the more are made at once. One launch turns them into moves, and a second makes those. */
#include "devices/cuda/launch.cuh"
#include "linalg/lu/cuda/moves.cuh"

constexpr int planners = 128, columns_together = 4;

/* As in row_moves. */
struct exchange_plan {
    int source[LU_MOST_EXCHANGES], target[LU_MOST_EXCHANGES];
};
static_assert(sizeof(exchange_plan) == LU_EXCHANGE_BYTES);

static __global__ void __launch_bounds__(planners)
    lu_plan_moves(const int32_t *pivots, int first, int steps, exchange_plan *plan) {
    __shared__ alignas(16) int partners[LU_MOST_EXCHANGES];
    const int padded = gridDim.x * planners, row = blockIdx.x * planners + threadIdx.x;
    take_turn();
    for (int j = threadIdx.x; j < padded; j += planners)
        partners[j] = j < steps ? pivots[first + j] - 1 - first : j;
    __syncthreads();
    if (blockIdx.y == 0) /* no later step changes a row */
        plan->source[row] = follow_row<false>(partners, (blockIdx.x + 1) * planners, row);
    else
        plan->target[row] = follow_row<true>(partners, padded, row);
}

/* A thread has one of the top rows. */
template <typename real>
static __global__ void __launch_bounds__(LU_MOST_EXCHANGES)
    lu_move_rows(lu_args call, int first, index_range columns, const exchange_plan *plan) {
    take_turn();
    const int row = threadIdx.x, source = plan->source[row], target = plan->target[row];
    for (int64_t left = columns.first + int64_t{blockIdx.x} * columns_together; left < columns.end;
         left += gridDim.x * columns_together) {
        const int count =
            source == row ? 0 : static_cast<int>(MIN(columns.end - left, columns_together));
        real *top = static_cast<real *>(call.matrix) + first + left * call.stride;
        real arriving[columns_together], leaving[columns_together];
#pragma unroll
        for (int c = 0; c < columns_together; c++)
            if (c < count) {
                arriving[c] = top[source + c * call.stride];
                leaving[c] = top[row + c * call.stride];
            }
        __syncthreads();
#pragma unroll
        for (int c = 0; c < columns_together; c++)
            if (c < count) {
                top[row + c * call.stride] = arriving[c];
                if (target >= blockDim.x)
                    top[target + c * call.stride] = leaving[c];
            }
    }
}

be_status lu_cuda_exchange(const linalg_context *context, const lu_args *call, index_range steps,
                           index_range columns, bool beside_product, be_error *error) {
    auto *plan = static_cast<exchange_plan *>(context->workspace);
    const int first = static_cast<int>(steps.first), count = static_cast<int>(steps.end) - first;
    if (columns.first == columns.end)
        return BE_OK;
    cuda_shape shape = {.name = "lu_plan_moves",
                        .grid = dim3(CEIL_DIV(count, planners), 2),
                        .block = planners,
                        .stream = context->stream,
                        .starts_early = true};
    TRY(cuda_launch(context->device, shape, error, lu_plan_moves, call->pivots, first, count,
                    plan));
    shape.name = "lu_move_rows";
    shape.grid = static_cast<unsigned>(CEIL_DIV(columns.end - columns.first, columns_together));
    shape.block = count;
    if (beside_product)
        shape.grid.x =
            MIN(shape.grid.x,
                unsigned(context->device->info.units / 3 * (LU_MOST_EXCHANGES / count) + 1));
    return cuda_launch(context->device, shape, error,
                       call->precision == BE_F32 ? lu_move_rows<float> : lu_move_rows<double>,
                       *call, first, columns, plan);
}
