/* Kernels for shapes that would fill a square tile with padding. Memory sets their pace, so they
 * read it directly, with neighbouring threads on neighbouring elements. */
#ifndef WORKLOADS_GEMM_CUDA_THIN_CUH
#define WORKLOADS_GEMM_CUDA_THIN_CUH

#include "devices/cuda/launch.cuh"
#include "workloads/gemm/cuda_share.cuh"

/* For few rows or a short k: the threads lie along a row of C. */
template <typename number> struct row_engine {
    using real = number;
    static constexpr int THREADS = 128, SUM_ROWS = 4, SUM_COLUMNS = 4, RESIDENT = 8;
    static constexpr int ROWS = SUM_ROWS, COLUMNS = THREADS * SUM_COLUMNS;
    static constexpr gemm_pace PACE = {sizeof(real) == 4 ? 60 : 50, 8, 2};

    real sums[SUM_ROWS][SUM_COLUMNS] = {};
    int row = 0, column = threadIdx.x;

    static bool accepts(const gemm_call *call) {
        return call->m <= ROWS || call->k <= 4;
    }

    __device__ static constexpr int row_offset(int i) {
        return i;
    }

    __device__ static constexpr int column_offset(int j) {
        return j * THREADS;
    }

    __device__ void multiply(const real *a, int64_t lda, const real *b, int64_t ldb,
                             const tile_share &share) {
#pragma unroll 4
        for (int64_t p = 0; p < share.depth; p++) {
            real of_a[SUM_ROWS], of_b[SUM_COLUMNS];
#pragma unroll
            for (int e = 0; e < 4; e++) {
                const int j = column + column_offset(e);
                of_a[e] = e < share.rows ? a[e * lda + p] : 0;
                of_b[e] = j < share.columns ? b[p * ldb + j] : 0;
            }
#pragma unroll
            for (int e = 0; e < 16; e++)
                sums[e / 4][e % 4] = fma(of_a[e / 4], of_b[e % 4], sums[e / 4][e % 4]);
        }
    }
};

/* For few columns and a long k: the threads lie along k, and then add up their sums. */
template <typename number> struct dot_engine {
    using real = number;
    static constexpr int THREADS = 256, SUM_ROWS = 1, SUM_COLUMNS = 1, RESIDENT = 3;
    static constexpr int ROWS = 4, COLUMNS = 4;
    static constexpr gemm_pace PACE = {32, 8, 1000};

    real sums[1][1] = {};
    int row, column;

    static bool accepts(const gemm_call *call) {
        return call->n == 1 || (call->n <= COLUMNS && call->m <= 64);
    }

    __device__ static constexpr int row_offset(int) {
        return 0;
    }

    __device__ static constexpr int column_offset(int) {
        return 0;
    }

    __device__ void multiply(const real *a, int64_t lda, const real *b, int64_t ldb,
                             const tile_share &share) {
        real mine[ROWS * COLUMNS] = {};
#pragma unroll 4
        for (int64_t p = threadIdx.x; p < share.depth; p += THREADS) {
            real of_a[ROWS], of_b[COLUMNS];
#pragma unroll
            for (int e = 0; e < 4; e++) {
                of_a[e] = e < share.rows ? a[e * lda + p] : 0;
                of_b[e] = e < share.columns ? b[p * ldb + e] : 0;
            }
#pragma unroll
            for (int e = 0; e < 16; e++)
                mine[e] = fma(of_a[e / 4], of_b[e % 4], mine[e]);
        }
        add_up(mine);
    }

    /* Sixteen lanes to an element. */
    __device__ void add_up(const real (&mine)[ROWS * COLUMNS]) {
        constexpr int LANES = THREADS / (ROWS * COLUMNS);
        __shared__ real all[ROWS * COLUMNS][THREADS + LANES];
#pragma unroll
        for (int e = 0; e < ROWS * COLUMNS; e++)
            all[e][threadIdx.x] = mine[e];
        __syncthreads();
        const int element = threadIdx.x / LANES, lane = threadIdx.x % LANES;
        for (int thread = lane; thread < THREADS; thread += LANES)
            sums[0][0] += all[element][thread];
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            sums[0][0] += __shfl_xor_sync(~0u, sums[0][0], distance);
        row = lane == 0 ? element / COLUMNS : ROWS; /* the others store nothing */
        column = element % COLUMNS;
    }
};

template <typename engine>
__global__ void __launch_bounds__(engine::THREADS) gemm_thin(const gemm_tiling tiling) {
    using real = typename engine::real;
    if (is_called_off(tiling))
        return;
    const gemm_call &call = tiling.call;
    const tile_share share = share_of_block(tiling);
    engine unit;
    unit.multiply(static_cast<const real *>(call.a) + share.top * call.lda + share.start, call.lda,
                  static_cast<const real *>(call.b) + share.start * call.ldb + share.left, call.ldb,
                  share);
    store_share<1>(unit, tiling, share);
}

template <typename engine>
be_status launch_thin(be_device *device, cudaStream_t stream, const gemm_tiling *tiling,
                      be_error *error) {
    const cuda_shape shape = {
        .name = "gemm_thin", .grid = tiling->shares, .block = engine::THREADS, .stream = stream};
    return cuda_launch(device, shape, error, gemm_thin<engine>, *tiling);
}

template <typename engine> constexpr gemm_kernel thin_kernel() {
    return {.rows = engine::ROWS,
            .columns = engine::COLUMNS,
            .resident = engine::RESIDENT,
            .pace = engine::PACE,
            .accepts = engine::accepts,
            .launch = launch_thin<engine>};
}

#endif
