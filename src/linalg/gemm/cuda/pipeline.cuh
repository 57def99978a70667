/* The tuned kernel, less its arithmetic. A block computes one tile of C. Slices of A and B, DEPTH
 * values of k each, pass through a ring of STAGES buffers in shared memory, and from there through
 * two sets of registers, so that neither kind of load is waited for.
 *
 * An `engine` lays out the buffers, holds the sums and multiplies: fma.cuh, mma.cuh. */
#ifndef LINALG_GEMM_CUDA_PIPELINE_CUH
#define LINALG_GEMM_CUDA_PIPELINE_CUH

#include "devices/cuda/launch.cuh"
#include "linalg/gemm/cuda/share.cuh"

/* Feeds the ring. Rows and columns outside C are left as they are, since their sums are never
 * stored. Only a last, short slice needs zeros; it goes first, so the main loop has no such case.
 */
template <typename engine, int WIDTH> struct slice_feeder {
    using real = typename engine::real;
    static constexpr int DEPTH = engine::DEPTH;
    typename engine::template a_copier<WIDTH> a;
    typename engine::template b_copier<WIDTH> b;
    int rows, columns;

    __device__ slice_feeder(const gemm_args &call, const tile_share &share)
        : a(static_cast<const real *>(call.a) + share.top * call.lda + share.start, call.lda),
          b(static_cast<const real *>(call.b) + share.start * call.ldb + share.left, call.ldb),
          rows(share.rows), columns(share.columns) {}

    __device__ void feed_last(real *stage, int64_t start, int depth) const {
        a.template copy<true>(stage, start, rows, depth);
        b.template copy<true>(stage + engine::A_SIZE, start * b.stride, depth, columns);
        close_copy_group();
    }

    __device__ void feed_next(real *stage, bool wanted) {
        a.template copy<false>(stage, 0, wanted ? rows : 0, DEPTH);
        b.template copy<false>(stage + engine::A_SIZE, 0, DEPTH, wanted ? columns : 0);
        close_copy_group();
        a.source += DEPTH;
        b.source += DEPTH * b.stride;
    }
};

template <typename engine, int WIDTH>
__device__ void multiply_share(engine &unit, const gemm_args &call, const tile_share &share) {
    using real = typename engine::real;
    constexpr int STAGES = engine::STAGES, STEPS = engine::STEPS, DEPTH = engine::DEPTH;
    constexpr int STAGE = engine::A_SIZE + engine::B_SIZE;
    extern __shared__ uint4 shared_memory[];
    real *ring = reinterpret_cast<real *>(shared_memory);

    const int slices = static_cast<int>(CEIL_DIV(share.depth, DEPTH));
    const int64_t last = int64_t{slices - 1} * DEPTH;
    slice_feeder<engine, WIDTH> feeder(call, share);
    feeder.feed_last(ring, last, slices > 0 ? static_cast<int>(share.depth - last) : 0);
#pragma unroll 1
    for (int stage = 1; stage < STAGES - 1; stage++)
        feeder.feed_next(ring + stage * STAGE, stage < slices);
    await_copy_groups<STAGES - 2>();

    typename engine::factors factors[2];
    int reading = 0, writing = (STAGES - 1) * STAGE;
    unit.load(factors[0], ring, 0);
#pragma unroll 1
    for (int left = slices; left > 0; left--) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS - 1) {
                await_copy_groups<STAGES - 2>();
                writing = reading;
                reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
            }
            unit.load(factors[(step + 1) % 2], ring + reading, (step + 1) % STEPS);
            if (step == 0)
                feeder.feed_next(ring + writing, left >= STAGES);
            unit.multiply(factors[step % 2]);
        }
    }
}

/* Where packets cannot be stored, the tile goes through shared memory, and a warp stores
 * neighbouring elements. Stored from where they are, each would cost a sector of its own. */
template <typename engine>
__device__ void store_by_rows(const engine &unit, const gemm_tiling &tiling,
                              const tile_share &share) {
    using real = typename engine::real;
    constexpr int COLUMNS = engine::COLUMNS, DOWN = engine::THREADS / COLUMNS, BATCH = 8;
    constexpr int PACKET = 16 / sizeof(real);
    static_assert(engine::THREADS % COLUMNS == 0 && engine::ROWS % (BATCH * DOWN) == 0);
    extern __shared__ uint4 shared_memory[];
    real *tile = reinterpret_cast<real *>(shared_memory);
    const tile_target<real> target = target_of_block<real>(tiling, share);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < engine::SUM_ROWS; i++)
#pragma unroll
        for (int j = 0; j < engine::SUM_COLUMNS; j += PACKET) {
            packet<real, PACKET> scaled;
#pragma unroll
            for (int e = 0; e < PACKET; e++)
                scaled.at[e] = target.alpha * unit.sums[i][j + e];
            packet_at<PACKET>(tile + (unit.row + engine::row_offset(i)) * COLUMNS + unit.column +
                              engine::column_offset(j)) = scaled;
        }
    __syncthreads();

    const int column = threadIdx.x % COLUMNS;
    const int rows = column < share.columns ? share.rows : 0;
#pragma unroll 1
    for (int first = threadIdx.x / COLUMNS; first < rows; first += BATCH * DOWN) {
        real *c = target.c + first * target.ldc + column;
        real old[BATCH];
#pragma unroll
        for (int e = 0; e < BATCH; e++)
            old[e] = target.beta != 0 && first + e * DOWN < rows ? c[e * DOWN * target.ldc] : 0;
#pragma unroll
        for (int e = 0; e < BATCH; e++)
            if (first + e * DOWN < rows)
                c[e * DOWN * target.ldc] =
                    fma(target.beta, old[e], tile[(first + e * DOWN) * COLUMNS + column]);
    }
}

/* WIDTH is 1, or 16 bytes' worth where every row starts and ends on such a boundary. */
template <typename engine, int WIDTH, bool TRIANGLE>
__global__ void __launch_bounds__(engine::THREADS, engine::RESIDENT)
    gemm_pipeline(const gemm_tiling tiling) {
    if constexpr (engine::COMPILED) {
        take_turn();
        if (is_called_off(tiling))
            return;
        const tile_share share = share_of_block<TRIANGLE>(tiling);
        prefetch_tile<engine>(tiling.call, share);
        engine unit;
        multiply_share<engine, WIDTH>(unit, tiling.call, share);
        if (TRIANGLE && share.top == share.left)
            store_share<1, TRIANGLE>(unit, tiling, share);
        else if constexpr (WIDTH == 1)
            store_by_rows(unit, tiling, share);
        else
            store_share<WIDTH>(unit, tiling, share);
    }
}

template <typename engine>
constexpr size_t pipeline_bytes = sizeof(typename engine::real) *
                                  MAX(engine::STAGES *(engine::A_SIZE + engine::B_SIZE),
                                      engine::ROWS *engine::COLUMNS);

template <typename engine, bool TRIANGLE>
be_status launch_pipeline(be_device *device, cudaStream_t stream, const gemm_tiling *tiling,
                          be_error *error) {
    constexpr int PACKET = 16 / sizeof(typename engine::real);
    const cuda_shape shape = {.name = "gemm_pipeline",
                              .grid = tiling->shares,
                              .block = engine::THREADS,
                              .shared_bytes = pipeline_bytes<engine>,
                              .stream = stream,
                              .starts_early = true};
    return cuda_launch(device, shape, error,
                       gemm_in_packets(&tiling->call) ? gemm_pipeline<engine, PACKET, TRIANGLE>
                                                      : gemm_pipeline<engine, 1, TRIANGLE>,
                       *tiling);
}

template <typename engine, bool WITH_TRIANGLES = false>
constexpr gemm_tile_kernel pipeline_kernel(gemm_tile_speed speed) {
    return {.rows = engine::ROWS,
            .columns = engine::COLUMNS,
            .resident = engine::RESIDENT,
            .speed = speed,
            .shared_bytes = pipeline_bytes<engine>,
            .launch = launch_pipeline<engine, false>,
            .launch_triangle = WITH_TRIANGLES ? launch_pipeline<engine, WITH_TRIANGLES> : nullptr};
}

#endif
