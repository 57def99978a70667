/* The f64 kernel for Hopper: the engine of mma.cuh, fed through ring.cuh by the tensor
 * memory accelerator, which also puts zeros past the edges. */
#ifndef LINALG_GEMM_CUDA_MMA_BULK_CUH
#define LINALG_GEMM_CUDA_MMA_BULK_CUH

#include <cuda.h>

#include "devices/cuda/launch.cuh"
#include "linalg/gemm/cuda/mma.cuh"
#include "linalg/gemm/cuda/ring.cuh"
#include "linalg/gemm/cuda/share.cuh"

/* A line of the swizzle holds LINE doubles. A stage is A's slice, a line to each row, and then B's
 * in boxes of LINE columns, a line to each k. */
constexpr int LINE = 16, LINE_BYTES = LINE * sizeof(double), BOX_BYTES = LINE * LINE_BYTES;

template <typename engine>
using bulk_ring = stage_ring<engine::STAGES, (engine::ROWS + engine::COLUMNS) * LINE_BYTES,
                             engine::THREADS / GROUP>;

#if __CUDA_ARCH__ == 900

__device__ inline void copy_box(unsigned target, const CUtensorMap &matrix, int row, int column,
                                unsigned barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(target),
                 "l"(&matrix), "r"(column), "r"(row), "r"(barrier)
                 : "memory");
}

template <typename engine>
__device__ void feed_share(bulk_ring<engine> &ring, const CUtensorMap &a, const CUtensorMap &b,
                           const tile_share &share) {
    const int end = static_cast<int>(share.start + share.depth);
    for (int start = static_cast<int>(share.start); start < end; start += LINE, ring.advance()) {
        const unsigned stage = ring.await_empty();
        copy_box(stage, a, static_cast<int>(share.top), start, ring.full());
#pragma unroll
        for (int box = 0; box < engine::COLUMNS / LINE; box++)
            copy_box(stage + engine::ROWS * LINE_BYTES + box * BOX_BYTES, b, start,
                     static_cast<int>(share.left) + box * LINE, ring.full());
    }
}

/* Lanes t = 0..3 take pairs 0, 2, 5, 7 of k and then 1, 3, 4, 6: in that order the swizzle spreads
 * the loads of both A and B over all banks. */
template <typename engine>
__device__ void load_swizzled(typename engine::factors &next, const engine &unit,
                              const unsigned char *stage, int step) {
    const int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
    const int pair = (2 * t + t / 2) ^ step;
    const auto chunk = [](const unsigned char *lines, int line, int place) {
        return packet_at<2>(
            reinterpret_cast<const double *>(lines + line * LINE_BYTES + 16 * (place ^ line % 8)));
    };
    const unsigned char *a = stage + (unit.row - 2 * t) * LINE_BYTES;
    const unsigned char *b = stage + engine::ROWS * LINE_BYTES + unit.column / LINE * BOX_BYTES;
#pragma unroll
    for (int i = 0; i < engine::SUM_ROWS / 2; i++)
        next.a[i] = chunk(a + i * SWIZZLE_BYTES, g, pair);
#pragma unroll
    for (int j = 0; j < engine::SUM_COLUMNS; j++)
        next.b[j / 2][j % 2] = chunk(b + j / 2 * BOX_BYTES, 2 * pair + j % 2, g);
}

/* One instruction takes both steps of a slice, which halves the traffic of the sums. */
template <typename engine>
__device__ void multiply_deep(engine &unit, const typename engine::factors (&steps)[2]) {
    auto &sums = unit.sums;
#pragma unroll
    for (int j = 0; j < engine::SUM_COLUMNS; j += 2)
#pragma unroll
        for (int i = 0; i < engine::SUM_ROWS; i += 2) {
            const auto &a0 = steps[0].a[i / 2], &a1 = steps[1].a[i / 2];
            const auto &b0 = steps[0].b[j / 2], &b1 = steps[1].b[j / 2];
            asm volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3},"
                         "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15},"
                         "{%0, %1, %2, %3};"
                         : "+d"(sums[i][j]), "+d"(sums[i + 1][j]), "+d"(sums[i][j + 1]),
                           "+d"(sums[i + 1][j + 1])
                         : "d"(b0[0].at[0]), "d"(b0[0].at[1]), "d"(b0[1].at[0]), "d"(b0[1].at[1]),
                           "d"(b1[0].at[0]), "d"(b1[0].at[1]), "d"(b1[1].at[0]), "d"(b1[1].at[1]),
                           "d"(a0.at[0]), "d"(a0.at[1]), "d"(a1.at[0]), "d"(a1.at[1]));
        }
}

template <typename engine, bool TRIANGLE>
__device__ void work_on_share(bulk_ring<engine> &ring, const gemm_tiling &tiling) {
    const tile_share share = share_of_block<TRIANGLE>(tiling);
    prefetch_tile<engine>(tiling.call, share);
    engine unit;
    if (!__any_sync(~0u, unit.row < share.rows && unit.column < share.columns)) {
        /* A warp that is wholly outside C leaves its tensor core to the others. */
        for (int left = static_cast<int>(share.depth); left > 0; left -= LINE, ring.advance()) {
            ring.await_full();
            ring.release();
        }
        return;
    }
#pragma unroll 1
    for (int left = static_cast<int>(share.depth); left > 0; left -= LINE, ring.advance()) {
        const unsigned char *stage = ring.await_full();
        typename engine::factors steps[2];
        load_swizzled(steps[0], unit, stage, 0);
        load_swizzled(steps[1], unit, stage, 1);
        multiply_deep(unit, steps);
        /* Without this a load can still be queued when the next copy lands on the stage. */
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        ring.release();
    }
    if (TRIANGLE && share.top == share.left)
        store_share<1, TRIANGLE>(unit, tiling, share);
    else
        store_share<2>(unit, tiling, share);
}

#endif

template <typename engine, bool TRIANGLE>
__global__ void __launch_bounds__(bulk_ring<engine>::THREADS, engine::RESIDENT)
    gemm_bulk(const gemm_tiling tiling, const GRID_CONSTANT CUtensorMap a,
              const GRID_CONSTANT CUtensorMap b) {
#if __CUDA_ARCH__ == 900
    take_turn();
    if (is_called_off(tiling))
        return;
    bulk_ring<engine> ring;
    ring.divide_labour([&] { feed_share<engine>(ring, a, b, share_of_block<TRIANGLE>(tiling)); },
                       [&] { work_on_share<engine, TRIANGLE>(ring, tiling); });
#endif
}

/* The runtime hands out the driver's function, so nothing links with the driver. */
inline void *find_map_encoder() {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t code = cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function,
                                                              12000, cudaEnableDefault);
#else
    const cudaError_t code =
        cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault);
#endif
    return code == cudaSuccess ? function : nullptr;
}

inline be_status map_matrix(CUtensorMap *map, const void *matrix, int64_t rows, int64_t columns,
                            int64_t leading, unsigned box_rows, be_error *error) {
    const auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(find_map_encoder());
    const cuuint64_t sizes[] = {static_cast<cuuint64_t>(columns), static_cast<cuuint64_t>(rows)};
    const cuuint64_t stride = leading * sizeof(double);
    const cuuint32_t box[] = {LINE, box_rows}, steps[] = {1, 1};
    const CUresult code =
        encode
            ? encode(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 2, const_cast<void *>(matrix), sizes,
                     &stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                     CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)
            : CUDA_ERROR_NOT_FOUND;
    if (code != CUDA_SUCCESS)
        return BE_FAIL(error, BE_FAILED, "CUDA: error %d, in cuTensorMapEncodeTiled", code);
    return BE_OK;
}

template <typename engine, bool TRIANGLE>
be_status launch_bulk(be_device *device, cudaStream_t stream, const gemm_tiling *tiling,
                      be_error *error) {
    const gemm_args &call = tiling->call;
    CUtensorMap a, b;
    TRY(map_matrix(&a, call.a, call.m, call.k, call.lda, engine::ROWS, error));
    TRY(map_matrix(&b, call.b, call.k, call.n, call.ldb, LINE, error));
    const cuda_shape shape = {.name = "gemm_bulk",
                              .grid = tiling->shares,
                              .block = bulk_ring<engine>::THREADS,
                              .shared_bytes = bulk_ring<engine>::SHARED_BYTES,
                              .stream = stream,
                              .starts_early = true};
    return cuda_launch(device, shape, error, gemm_bulk<engine, TRIANGLE>, *tiling, a, b);
}

/* The accelerator's coordinates have 32 bits. */
inline bool suits_bulk(const gemm_args *call) {
    return gemm_in_packets(call) && call->k > 0 &&
           (call->m | call->n | call->k | call->lda | call->ldb) < INT32_MAX / 2;
}

template <typename layout, bool WITH_TRIANGLES = false>
constexpr gemm_tile_kernel bulk_kernel(gemm_tile_speed speed) {
    using engine = mma_engine<90, layout>;
    return {.rows = engine::ROWS,
            .columns = engine::COLUMNS,
            .resident = engine::RESIDENT,
            .speed = speed,
            .shared_bytes = bulk_ring<engine>::SHARED_BYTES,
            .accepts = suits_bulk,
            .launch = launch_bulk<engine, false>,
            .launch_triangle = WITH_TRIANGLES ? launch_bulk<engine, WITH_TRIANGLES> : nullptr};
}

#endif
