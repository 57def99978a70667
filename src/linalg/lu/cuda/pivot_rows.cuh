/* The rows that a panel has chosen as pivots. Every block keeps them in its shared memory, and
 * finds their part of U for itself. */
#ifndef LINALG_LU_CUDA_PIVOT_ROWS_CUH
#define LINALG_LU_CUDA_PIVOT_ROWS_CUH

#include "linalg/cuda/f64_tensor.cuh"
#include "linalg/gemm/cuda/copier.cuh"
#include "linalg/lu/cuda/moves.cuh"

constexpr int slice_width = 16;

/* From one row of a slice to the next, in shared memory. The padding spreads the loads for the
 * tensor cores over all banks. */
template <typename real> constexpr int slice_stride = sizeof(real) == 8 ? 20 : slice_width;

/* Columns of L, and rows of U, in one small product. */
constexpr int batch_depth = 8;

/* sums -= L U on tensor cores, for 16 rows and a slice. Lane 4 g + t has the columns 4t to 4t + 3
 * of two rows, and L's columns t and t + 4 of those. */
template <typename real> struct batch_of_u {
    packet<real, 2> rows[2];

    __device__ explicit batch_of_u(const real *u) {
        u += threadIdx.x % 4 * slice_stride<real> + threadIdx.x % warp_lanes / 4 * 2;
        rows[0] = packet_at<2>(u);
        rows[1] = packet_at<2>(u + 4 * slice_stride<real>);
    }

    __device__ void subtract(real (&first)[4], real (&second)[4], const real (&l)[2][2]) const {
#pragma unroll
        for (int e = 0; e < 2; e++)
            tensor_subtract(first[e], first[e + 2], second[e], second[e + 2], l, rows[0].at[e],
                            rows[1].at[e]);
    }
};

/* They lie in dynamic shared memory. First come the present slice's rows, column by column, as far
 * as the slice's own columns. Then comes U, slice after slice of columns, each with the rows above
 * it. */
template <typename real> struct pivot_rows {
    static constexpr int left_stride = slice_width + 4;

    static __host__ __device__ constexpr int place_of_u(int column) {
        const int slices = column / slice_width;
        return LU_PANEL_WIDTH * left_stride + column % slice_width +
               slices * (slices - 1) / 2 * slice_width * slice_stride<real>;
    }

    static __device__ real *at(int place) {
        extern __shared__ __align__(32) uint4 pivot_memory[];
        return reinterpret_cast<real *>(pivot_memory) + place;
    }

    static __device__ real *left(int column) {
        return at(column * left_stride);
    }

    static __device__ real *column_of_u(int column) {
        return at(place_of_u(column));
    }

    /* The rows were fetched as they are in A. This takes the earlier slices away from them, right
     * of their own. A warp has one slice of columns at a time. */
    static __device__ void subtract_earlier(int start, int width) {
        const int i = threadIdx.x % warp_lanes / 4 * 2, t = threadIdx.x % 4;
        for (int column = start + (1 + threadIdx.x / warp_lanes) * slice_width; column < width;
             column += blockDim.x / warp_lanes * slice_width) {
            real *u = column_of_u(column);
            real *own = u + (start + i) * slice_stride<real> + 4 * t;
            packet<real, 4> &upper = packet_at<4>(own),
                            &lower = packet_at<4>(own + slice_stride<real>);
            packet<real, 4> sums[2] = {upper, lower};
#pragma unroll 2
            for (int first = 0; first < start;
                 first += batch_depth, u += batch_depth * slice_stride<real>)
                if constexpr (ON_TENSOR_CORES<real>) {
                    const packet<real, 2> l[2] = {packet_at<2>(left(first + t) + i),
                                                  packet_at<2>(left(first + t + 4) + i)};
                    batch_of_u<real>(u).subtract(
                        sums[0].at, sums[1].at,
                        {{l[0].at[0], l[1].at[0]}, {l[0].at[1], l[1].at[1]}});
                } else {
#pragma unroll
                    for (int k = 0; k < batch_depth; k++) {
                        const packet<real, 2> of_l = packet_at<2>(left(first + k) + i);
                        const packet<real, 4> of_u =
                            packet_at<4>(u + k * slice_stride<real> + 4 * t);
#pragma unroll
                        for (int e = 0; e < 8; e++)
                            sums[e / 4].at[e % 4] =
                                fma(-of_l.at[e / 4], of_u.at[e % 4], sums[e / 4].at[e % 4]);
                    }
                }
            upper = sums[0];
            lower = sums[1];
        }
    }

    /* Forward substitution within the slice, one thread a column. */
    static __device__ void substitute(int start, int width) {
        const int column = start + slice_width + threadIdx.x;
        if (column >= width)
            return;
        real *u = column_of_u(column) + start * slice_stride<real>;
        real x[slice_width];
#pragma unroll
        for (int i = 0; i < slice_width; i++)
            x[i] = u[i * slice_stride<real>];
#pragma unroll
        for (int k = 0; k < slice_width; k++) {
            const packet<real, 16 / sizeof(real)> *l =
                &packet_at<16 / sizeof(real)>(left(start + k));
#pragma unroll
            for (int i = k + 1; i < slice_width; i++)
                x[i] = fma(-l[i * sizeof(real) / 16].at[i % (16 / sizeof(real))], x[k], x[i]);
        }
#pragma unroll
        for (int i = 1; i < slice_width; i++)
            u[i * slice_stride<real>] = x[i];
    }
};

#endif
