/* A panel's effect on the top rows of other columns: its row exchanges and, to its right, forward
 * substitution with its triangle of L. A warp holds the top of a column in registers. */
#include "devices/cuda/launch.cuh"
#include "linalg/lu/cuda/moves.cuh"

constexpr int solve_threads = 2 * LU_PANEL_WIDTH;
constexpr int solve_warps = solve_threads / warp_lanes;

static __device__ __forceinline__ void plan_moves(const lu_args &call, int64_t first, int width,
                                                  row_moves &moves) {
    const int j = threadIdx.x % LU_PANEL_WIDTH;
    const bool first_half = threadIdx.x < LU_PANEL_WIDTH;
    if (first_half)
        moves.partner[j] = j < width ? static_cast<int>(call.pivots[first + j] - 1 - first) : j;
    __syncthreads();
    if (first_half)
        moves.source[j] = follow_row<false>(moves.partner, LU_PANEL_WIDTH, j);
    else
        moves.target[j] = follow_row<true>(moves.partner, LU_PANEL_WIDTH, j);
    __syncthreads();
}

/* L passes through shared memory in strips of 32 columns. Each thread fetches its share of the
 * next strip while this one is in use. All but L's strict lower triangle reads as zero. */
template <typename real> struct strip_share {
    static constexpr int apart = solve_threads / LU_PANEL_WIDTH;
    real values[warp_lanes / apart];

    __device__ __forceinline__ void fetch(const real *l, int64_t stride, int width, int strip) {
        const int i = threadIdx.x % LU_PANEL_WIDTH;
#pragma unroll
        for (int v = 0; v < warp_lanes / apart; v++) {
            const int k = strip * warp_lanes + v * apart + threadIdx.x / LU_PANEL_WIDTH;
            values[v] = k < i && i < width ? l[i + k * stride] : 0;
        }
    }

    __device__ __forceinline__ void put(real (&strip)[warp_lanes][LU_PANEL_WIDTH]) const {
#pragma unroll
        for (int v = 0; v < warp_lanes / apart; v++)
            strip[v * apart + threadIdx.x / LU_PANEL_WIDTH][threadIdx.x % LU_PANEL_WIDTH] =
                values[v];
    }
};

template <typename real>
static __global__ void __launch_bounds__(solve_threads)
    lu_top_rows(lu_args call, int64_t first, int width, index_range left, index_range right) {
    __shared__ row_moves moves;
    __shared__ real strip[warp_lanes][LU_PANEL_WIDTH];
    const int64_t stride = call.stride;
    real *top_row = static_cast<real *>(call.matrix) + first;
    const int64_t right_blocks = CEIL_DIV(right.end - right.first, solve_warps);
    const bool substitute = blockIdx.x < right_blocks;
    const index_range side = substitute ? right : left;
    const int64_t j = side.first + (blockIdx.x - (substitute ? 0 : right_blocks)) * solve_warps +
                      threadIdx.x / warp_lanes;
    const int lane = threadIdx.x % warp_lanes;

    take_turn();
    strip_share<real> share;
    share.fetch(top_row + first * stride, stride, substitute ? width : 0, 0);
    plan_moves(call, first, width, moves);
    real top[1][rows_per_lane];
    lift_top(moves, width, top_row + j * stride, stride, side.end - j, top);
#pragma unroll
    for (int s = 0; s < rows_per_lane; s++) {
        if (!substitute || s * warp_lanes >= width)
            break;
        __syncthreads();
        share.put(strip);
        __syncthreads();
        if (s + 1 < rows_per_lane)
            share.fetch(top_row + first * stride, stride, width, s + 1);
#pragma unroll 8
        for (int k = 0; k < warp_lanes; k++) {
            const real solved = __shfl_sync(all_lanes, top[0][s], k);
#pragma unroll
            for (int r = s; r < rows_per_lane; r++)
                top[0][r] = fma(-strip[k][r * warp_lanes + lane], solved, top[0][r]);
        }
    }
    store_top(width, top_row + j * stride, stride, side.end - j, top);
}

be_status lu_cuda_finish_rows(const lu_panel *panel, cudaStream_t stream, index_range columns,
                              be_error *error) {
    const int64_t end = panel->first + panel->width;
    const index_range left = {MIN(columns.first, panel->first), MIN(columns.end, panel->first)};
    const index_range right = {MAX(columns.first, end), MAX(columns.end, end)};
    const int64_t blocks = CEIL_DIV(left.end - left.first, solve_warps) +
                           CEIL_DIV(right.end - right.first, solve_warps);
    if (blocks == 0)
        return BE_OK;
    const cuda_shape shape = {.name = "lu_top_rows",
                              .grid = static_cast<unsigned>(blocks),
                              .block = solve_threads,
                              .stream = stream,
                              .starts_early = true};
    return cuda_launch(panel->device, shape, error,
                       panel->call.precision == BE_F32 ? lu_top_rows<float> : lu_top_rows<double>,
                       panel->call, panel->first, static_cast<int>(panel->width), left, right);
}
