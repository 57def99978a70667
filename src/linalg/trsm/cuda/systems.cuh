/* A warp's part in substitution with a triangle of order TRSM_SMALL_ORDER.
 *
 * The triangle is cut into tiles of 8 x 8. The warp holds 16 systems (columns of B) in registers,
 * as tensor cores hold their sums: lane 4 g + t has the systems g and g + 8, and of every 8 rows
 * the rows t and t + 4. In a step, the four lanes of a system all solve for its next 8 unknowns,
 * and a product takes those away from the later rows. These move up as it does, so that the next
 * rows are always the first ones and a loop can run over the steps. */
#ifndef LINALG_TRSM_CUDA_SYSTEMS_CUH
#define LINALG_TRSM_CUDA_SYSTEMS_CUH

#include <type_traits>

#include "linalg/cuda/f64_tensor.cuh"
#include "linalg/cuda/strided.cuh"
#include "linalg/gemm/cuda/copier.cuh"
#include "linalg/trsm/cuda/steps.h"

constexpr int TILE_SIDE = 8, TILES_DOWN = TRSM_SMALL_ORDER / TILE_SIDE, WARP_SYSTEMS = 16;
constexpr int STRIP_STEPS = 4;

/* In shared memory, in the order in which the product reads it without bank conflicts. */
template <typename real> struct alignas(16) triangle_tile {
    real values[TILE_SIDE * TILE_SIDE];

    __device__ static int place(int i, int k) {
        const int row = i % 4 * 2 + i / 4;
        return (ON_TENSOR_CORES<real> ? row * 4 + k % 4 : k % 4 * 8 + row) * 2 + k / 4;
    }

    __device__ real &at(int i, int k) {
        return values[place(i, k)];
    }

    __device__ real at(int i, int k) const {
        return values[place(i, k)];
    }
};

/* A lane's part of 8 rows, by system and row. */
template <typename real> using lane_rows = real[2][2];

/* All 8 rows of a lane's two systems. */
template <typename real> struct front_rows {
    real at[2][TILE_SIDE];

    __device__ explicit front_rows(const lane_rows<real> &rows) {
#pragma unroll
        for (int e = 0; e < 2 * TILE_SIDE; e++)
            at[e % 2][e / 2] =
                __shfl_sync(~0u, rows[e % 2][e / 8], threadIdx.x % 32 / 4 * 4 + e / 2 % 4);
    }

    /* Solves for unknown k, and takes it away from the later ones. */
    template <typename division, typename matrix>
    __device__ void eliminate(int k, division divide, matrix element) {
#pragma unroll
        for (int system = 0; system < 2; system++) {
            real(&x)[TILE_SIDE] = at[system];
            x[k] = divide(x[k]);
#pragma unroll
            for (int i = k + 1; i < TILE_SIDE; i++)
                x[i] = fma(-element(i), x[k], x[i]);
        }
    }

    __device__ void keep_own(lane_rows<real> &rows) const {
#pragma unroll
        for (int e = 0; e < 4; e++) {
            const real *four = &at[e / 2][e % 2 * 4];
            const real low = threadIdx.x & 1 ? four[1] : four[0];
            const real high = threadIdx.x & 1 ? four[3] : four[2];
            rows[e / 2][e % 2] = threadIdx.x & 2 ? high : low;
        }
    }
};

/* Calls `visit` with each value, and with its row among the 8 and its system among the 16. */
template <typename real, typename visitor>
__device__ void for_lane_rows(lane_rows<real> &rows, visitor visit) {
#pragma unroll
    for (int e = 0; e < 4; e++)
        visit(rows[e / 2][e % 2], static_cast<int>(threadIdx.x % 4) + e % 2 * 4,
              static_cast<int>(threadIdx.x % 32 / 4) + e / 2 * 8);
}

/* Walks down a lane's part of B. It only ever adds to its addresses, since a warp that is alone on
 * its scheduler pays several cycles for each instruction. */
template <typename real> struct lane_cursor {
    real *place[2];
    int64_t apart;
    int left[2];

    /* `rows_of` says how many rows of a system are wanted. */
    template <typename counter>
    __device__ lane_cursor(const strided<real> &b, int64_t first_system, counter rows_of)
        : apart(4 * b.down) {
#pragma unroll
        for (int e = 0; e < 2; e++) {
            const int64_t system = first_system + threadIdx.x % 32 / 4 + 8 * e;
            place[e] = &b.at(threadIdx.x % 4, system);
            left[e] = system < b.columns ? rows_of(system) - threadIdx.x % 4 : 0;
        }
    }

    template <typename visitor> __device__ void for_next(lane_rows<real> &rows, visitor visit) {
#pragma unroll
        for (int e = 0; e < 4; e++) {
            if (left[e % 2] > 0)
                visit(rows[e % 2][e / 2], *place[e % 2]);
            left[e % 2] -= 4;
            step_along(place[e % 2], apart);
        }
    }

    __device__ void store(lane_rows<real> &rows) {
        for_next(rows, [](const real &own, real &element) { element = own; });
    }
};

template <typename real>
__device__ void subtract_product(lane_rows<real> &rows, const triangle_tile<real> &tile,
                                 const front_rows<real> &solved, const lane_rows<real> &own) {
    if constexpr (ON_TENSOR_CORES<real>) {
        const packet<real, 2> t = packet_at<2>(tile.values + threadIdx.x % 32 * 2);
        tensor_subtract(rows[0][0], rows[0][1], rows[1][0], rows[1][1], own, t.at[0], t.at[1]);
    } else {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            const packet<real, 4> t = packet_at<4>(tile.values + 16 * k + threadIdx.x % 4 * 4);
#pragma unroll
            for (int e = 0; e < 4; e++) {
                const real(&x)[TILE_SIDE] = solved.at[e / 2];
                real &sum = rows[e / 2][e % 2];
                sum = fma(-t.at[e % 2 * 2 + 1], x[k + 4], fma(-t.at[e % 2 * 2], x[k], sum));
            }
        }
    }
}

template <typename real> struct warp_systems {
    lane_rows<real> rows[TILES_DOWN] = {};

    __device__ explicit warp_systems(lane_cursor<real> from) {
#pragma unroll
        for (int step = 0; step < TILES_DOWN; step++)
            from.for_next(rows[step], [](real &own, const real &element) { own = element; });
    }

    /* The first rows hold their unknowns. `count` tiles, MOST at most, lie below the diagonal. */
    template <int MOST>
    __device__ void advance(const front_rows<real> &solved, const triangle_tile<real> *below,
                            int count) {
        const lane_rows<real> own = {{rows[0][0][0], rows[0][0][1]},
                                     {rows[0][1][0], rows[0][1][1]}};
#pragma unroll
        for (int j = 0; j < MOST; j++)
            if (j < count) {
#pragma unroll
                for (int e = 0; e < 4; e++)
                    rows[j][e / 2][e % 2] = rows[j + 1][e / 2][e % 2];
                subtract_product(rows[j], below[j], solved, own);
            }
    }
};

/* Calls `visit` with the first step of each strip that the order reaches, as a constant. So later
 * steps are compiled without the rows that are gone by then. */
template <int FIRST = 0, typename visitor>
__device__ __forceinline__ void for_strips(int64_t order, visitor visit) {
    visit(std::integral_constant<int, FIRST>{});
    if constexpr (FIRST + STRIP_STEPS < TILES_DOWN)
        if ((FIRST + STRIP_STEPS) * TILE_SIDE < order)
            for_strips<FIRST + STRIP_STEPS>(order, visit);
}

#endif
