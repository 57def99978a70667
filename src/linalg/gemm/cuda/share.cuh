/* One share of a gemm_tiling: where it lies, and how its sums reach memory.
 *
 * An `engine` holds a thread's sums[SUM_ROWS][SUM_COLUMNS]. In the tile, sums[i][j] is at
 * (row + row_offset(i), column + column_offset(j)). */
#ifndef LINALG_GEMM_CUDA_SHARE_CUH
#define LINALG_GEMM_CUDA_SHARE_CUH

#include "linalg/gemm/cuda/copier.cuh"
#include "linalg/gemm/cuda/tiling.h"

/* Tiles are numbered down the columns of a band, so blocks that run together share their parts
 * of A and B in the L2 cache. */
__device__ inline uint2 tile_position(unsigned tile, unsigned down, unsigned across) {
    constexpr unsigned BAND = 12;
    const unsigned band = tile / across / BAND * BAND;
    const unsigned height = min(BAND, down - band);
    const unsigned within = tile - band * across;
    return {.x = within / height, .y = band + within % height};
}

/* The same for a lower triangle whose diagonal has `across` tiles: first those below that square,
 * then those within it, then the diagonal. The square's lower right quarter is turned round into
 * the empty upper left one, which makes a rectangle. */
__device__ inline uint2 position_in_triangle(unsigned tile, unsigned down, unsigned across) {
    const unsigned below = (down - across) * across, half = across / 2, even = 1 - across % 2;
    const unsigned within = half * (across - even);
    if (tile >= below + within)
        return {tile - below - within, tile - below - within};
    const bool is_below = tile < below;
    const uint2 at =
        tile_position(is_below ? tile : tile - below, is_below ? down - across : across - even,
                      is_below ? across : half);
    const unsigned row = at.y + (is_below ? across : even);
    return row > at.x ? uint2{at.x, row} : uint2{2 * half - 1 - at.x, across - 1 - at.y};
}

/* Triangles have kernels of their own, so that those for a whole C spend no registers on them. */
template <bool TRIANGLE>
__device__ uint2 position_of_tile(const gemm_tiling &tiling, unsigned tile) {
    if (!TRIANGLE)
        return tile_position(tile, tiling.down, tiling.across);
    const uint2 lower = position_in_triangle(tile, max(tiling.down, tiling.across),
                                             min(tiling.down, tiling.across));
    return tiling.triangle == LOWER_TRIANGLE ? lower : uint2{lower.y, lower.x};
}

struct tile_share {
    int64_t top, left, start, depth;
    int rows, columns;
};

__device__ inline bool is_called_off(const gemm_tiling &tiling) {
    return tiling.extras.only_if && !*tiling.extras.only_if;
}

template <bool TRIANGLE>
__device__ tile_share share_of_tile(const gemm_tiling &tiling, unsigned tile) {
    const uint2 position = position_of_tile<TRIANGLE>(tiling, tile);
    const int64_t top = int64_t{position.y} * tiling.rows;
    const int64_t left = int64_t{position.x} * tiling.columns;
    return {.top = top,
            .left = left,
            .start = 0,
            .depth = tiling.call.k,
            .rows = static_cast<int>(MIN(tiling.call.m - top, tiling.rows)),
            .columns = static_cast<int>(MIN(tiling.call.n - left, tiling.columns))};
}

/* After the whole tiles come the first parts of all split tiles, then the second parts, ... */
template <bool TRIANGLE = false> __device__ tile_share share_of_block(const gemm_tiling &tiling) {
    const bool split = blockIdx.x >= tiling.whole;
    const unsigned split_tiles =
        (TRIANGLE ? tiling.tiles : tiling.down * tiling.across) - tiling.whole;
    const unsigned index = blockIdx.x - tiling.whole;
    tile_share share =
        share_of_tile<TRIANGLE>(tiling, split ? tiling.whole + index % split_tiles : blockIdx.x);
    if (split) {
        share.start = index / split_tiles * tiling.part_depth;
        share.depth = MIN(tiling.part_depth, share.depth - share.start);
    }
    return share;
}

/* Sends for the old values of C, so that they wait in the L2 cache when the sums are ready. */
template <typename engine>
__device__ void prefetch_tile(const gemm_args &call, const tile_share &share) {
    using real = typename engine::real;
    constexpr int LINE = 128 / sizeof(real), ACROSS = CEIL_DIV(engine::COLUMNS, LINE);
    if (call.beta == 0)
        return;
    const real *c = static_cast<real *>(call.c) + share.top * call.ldc + share.left;
    const int column = threadIdx.x % ACROSS * LINE;
#pragma unroll 1
    for (int row = threadIdx.x / ACROSS; row < share.rows; row += engine::THREADS / ACROSS)
        if (column < share.columns)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(c + row * call.ldc + column));
}

/* Where a block's sums go: to C, or as they are to scratch memory. */
template <typename real> struct tile_target {
    real *c;
    int64_t ldc;
    real alpha, beta;
};

template <typename real>
__device__ tile_target<real> target_of_block(const gemm_tiling &tiling, const tile_share &share) {
    const gemm_args &call = tiling.call;
    if (blockIdx.x < tiling.whole)
        return {static_cast<real *>(call.c) + share.top * call.ldc + share.left, call.ldc,
                real(call.alpha), real(call.beta)};
    const size_t offset = size_t{blockIdx.x - tiling.whole} * tiling.rows * tiling.columns;
    return {static_cast<real *>(tiling.extras.scratch) + offset, tiling.columns, 1, 0};
}

template <typename integer>
__device__ bool is_in_triangle(matrix_triangle triangle, integer rows_below_diagonal) {
    const int sign = triangle == LOWER_TRIANGLE ? 1 : triangle == UPPER_TRIANGLE ? -1 : 0;
    return sign * rows_below_diagonal >= 0;
}

/* Loads of C go in batches, so that many are in flight together. A tile ON_DIAGONAL of a triangle
 * is stored by single elements. */
template <int WIDTH, bool ON_DIAGONAL = false, typename engine>
__device__ void store_share(engine &unit, const gemm_tiling &tiling, const tile_share &share) {
    using real = typename engine::real;
    const tile_target<real> target = target_of_block<real>(tiling, share);
    const real alpha = target.alpha, beta = target.beta;
    const int64_t ldc = target.ldc;
    real *c = target.c + unit.row * ldc + unit.column;
    const int rows = share.rows - unit.row, columns = share.columns - unit.column;
    constexpr int ACROSS = engine::SUM_COLUMNS / WIDTH, PACKETS = engine::SUM_ROWS * ACROSS;
    constexpr int BATCH = MIN(PACKETS, (sizeof(real) == 4 ? 16 : 32) / WIDTH);
    const auto for_batch = [&](int first, auto visit) {
#pragma unroll
        for (int e = first; e < first + BATCH; e++) {
            const int i = e / ACROSS, j = e % ACROSS * WIDTH;
            const int row = engine::row_offset(i), column = engine::column_offset(j);
            if (row < rows && column < columns &&
                (!ON_DIAGONAL ||
                 is_in_triangle(tiling.triangle, unit.row + row - unit.column - column)))
                visit(e - first, &unit.sums[i][j], c + row * ldc + column);
        }
    };
#pragma unroll
    for (int first = 0; first < PACKETS; first += BATCH) {
        packet<real, WIDTH> values[BATCH] = {};
        if (beta != 0)
            for_batch(first, [&](int e, const real *, const real *place) {
                values[e] = packet_at<WIDTH>(place);
            });
        for_batch(first, [&](int e, const real *sums, real *place) {
#pragma unroll
            for (int w = 0; w < WIDTH; w++)
                values[e].at[w] = fma(alpha, sums[w], beta * values[e].at[w]);
            packet_at<WIDTH>(place) = values[e];
        });
    }
}

#endif
