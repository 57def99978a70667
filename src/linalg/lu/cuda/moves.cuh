/* A panel's row exchanges, one after another, as moves that can all be made at once. Rows count
 * from the panel's first. A row below the panel's top only ever receives one from the top. */
#ifndef LINALG_LU_CUDA_MOVES_CUH
#define LINALG_LU_CUDA_MOVES_CUH

#include "linalg/lu/cuda/steps.h"

constexpr int warp_lanes = 32;
constexpr unsigned all_lanes = 0xFFFFFFFF;

/* A lane holds the top rows lane, lane + 32, ... of a column. */
constexpr int rows_per_lane = LU_PANEL_WIDTH / warp_lanes;

struct row_moves {
    alignas(16) int partner[LU_PANEL_WIDTH]; /* step j exchanged the rows j and partner[j] */
    int source[LU_PANEL_WIDTH];              /* the row that ends up in row j */
    int target[LU_PANEL_WIDTH];              /* where row j ends up */
};

/* Follows a row through the steps: forwards to its target, or backwards to its source. */
template <bool forwards>
static __device__ __forceinline__ int follow_row(const int *partners, int steps, int row) {
#pragma unroll 16
    for (int step = 0; step < steps; step++) {
        const int j = forwards ? step : steps - 1 - step;
        const int partner = partners[j];
        row = row == j ? partner : row == partner ? j : row;
    }
    return row;
}

/* For a warp: makes the moves in `count` columns, `stride` apart, but leaves their top rows in
 * `top`. */
template <typename real, int columns>
static __device__ __forceinline__ void lift_top(const row_moves &moves, int width, real *column,
                                                int64_t stride, int64_t count,
                                                real (&top)[columns][rows_per_lane]) {
    real displaced[columns][rows_per_lane];
#pragma unroll
    for (int r = 0; r < rows_per_lane; r++) {
        const int j = r * warp_lanes + threadIdx.x % warp_lanes;
#pragma unroll
        for (int c = 0; c < columns; c++) {
            const bool inside = j < width && c < count;
            top[c][r] = inside ? column[moves.source[j] + c * stride] : 0;
            displaced[c][r] = inside ? column[j + c * stride] : 0;
        }
    }
    __syncwarp();
#pragma unroll
    for (int r = 0; r < rows_per_lane; r++) {
        const int j = r * warp_lanes + threadIdx.x % warp_lanes;
#pragma unroll
        for (int c = 0; c < columns; c++)
            if (j < width && c < count && moves.target[j] >= width)
                column[moves.target[j] + c * stride] = displaced[c][r];
    }
}

template <typename real, int columns>
static __device__ __forceinline__ void store_top(int width, real *column, int64_t stride,
                                                 int64_t count,
                                                 const real (&top)[columns][rows_per_lane]) {
#pragma unroll
    for (int r = 0; r < rows_per_lane; r++) {
        const int j = r * warp_lanes + threadIdx.x % warp_lanes;
#pragma unroll
        for (int c = 0; c < columns; c++)
            if (j < width && c < count)
                column[j + c * stride] = top[c][r];
    }
}

#endif
