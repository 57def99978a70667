/* A warp's rows of a panel's next slice, while the earlier slices are taken away from them.
 *
 * Lane 4 g + t owns the row g + 8t of every 32. With FMAs it works on those, but every lane then
 * reads all of U from shared memory, whose bandwidth sets the pace. With tensor cores it works on
 * the rows g, g + 8, g + 16 and g + 24, and the four lanes trade their parts at the end. */
#ifndef LINALG_LU_CUDA_NEXT_SLICE_CUH
#define LINALG_LU_CUDA_NEXT_SLICE_CUH

#include "linalg/cuda/strided.cuh"
#include "linalg/lu/cuda/pivot_rows.cuh"

static __device__ __forceinline__ int row_of_lane() {
    return threadIdx.x % warp_lanes / 4 + threadIdx.x % 4 * 8;
}

/* A lane's rows, APART rows apart, in some columns. What lies beyond the panel reads as zero. */
template <typename real, int APART> struct lane_reader {
    real *first; /* in the panel's first column */
    int stride, rows_left;

    template <int ROWS, int COLUMNS>
    __device__ __forceinline__ void load(real (&values)[ROWS][COLUMNS], int column, int step,
                                         int count) const {
        real *element = first + int64_t{column} * stride;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++, step_along(element, int64_t{step} * stride))
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                values[r][c] = c < count && r * APART < rows_left ? element[r * APART] : 0;
    }
};

template <typename real, int ROWS, bool = ON_TENSOR_CORES<real>> struct next_slice {
    using batch = real[ROWS][batch_depth];
    lane_reader<real, warp_lanes> reader;
    real sums[ROWS][slice_width];

    /* With the warp's first row, and how many there are from that one on. */
    __device__ next_slice(real *top, int stride, int rows)
        : reader{top + row_of_lane(), stride, rows - row_of_lane()} {}

    __device__ void start(int column, int width) {
        reader.load(sums, column, 1, width - column);
    }

    __device__ void load(batch &l, int column) const {
        reader.load(l, column, 1, batch_depth);
    }

    __device__ void subtract(const batch &l, const real *u) {
        constexpr int WIDTH = 16 / sizeof(real);
#pragma unroll
        for (int e = 0; e < batch_depth * slice_width; e += WIDTH) {
            const int k = e / slice_width, c = e % slice_width;
            const packet<real, WIDTH> of_u = packet_at<WIDTH>(u + k * slice_stride<real> + c);
#pragma unroll
            for (int w = 0; w < WIDTH * ROWS; w++) {
                real &sum = sums[w / WIDTH][c + w % WIDTH];
                sum = fma(-l[w / WIDTH][k], of_u.at[w % WIDTH], sum);
            }
        }
    }

    __device__ void finish(real (&slice)[ROWS][slice_width]) {
        memcpy(slice, sums, sizeof slice);
    }
};

template <typename real, int ROWS> struct next_slice<real, ROWS, true> {
    using batch = real[4 * ROWS][2];
    lane_reader<real, 8> reader;
    real sums[4 * ROWS][4];

    __device__ next_slice(real *top, int stride, int rows)
        : reader{top + row_of_lane() % 8, stride, rows - row_of_lane() % 8} {}

    __device__ void start(int column, int width) {
        column += threadIdx.x % 4 * 4;
        reader.load(sums, column, 1, width - column);
    }

    __device__ void load(batch &l, int column) const {
        reader.load(l, column + threadIdx.x % 4, 4, 2);
    }

    __device__ void subtract(const batch &l, const real *u) {
        const batch_of_u<real> of_u(u);
#pragma unroll
        for (int r = 0; r < 4 * ROWS; r += 2)
            of_u.subtract(sums[r], sums[r + 1], {{l[r][0], l[r][1]}, {l[r + 1][0], l[r + 1][1]}});
    }

    /* Four lanes transpose four rows of four parts, in two rounds of trading. */
    __device__ void finish(real (&slice)[ROWS][slice_width]) {
#pragma unroll
        for (int bit = 1; bit < 4; bit *= 2)
#pragma unroll
            for (int e = 0; e < ROWS * slice_width; e++) {
                if (e / 4 & bit)
                    continue;
                real &low = sums[e / 4][e % 4], &high = sums[e / 4 + bit][e % 4];
                const bool keeps_high = threadIdx.x & bit;
                const real got = __shfl_xor_sync(all_lanes, keeps_high ? low : high, bit);
                low = keeps_high ? got : low;
                high = keeps_high ? high : got;
            }
        memcpy(slice, sums, sizeof slice);
    }
};

#endif
