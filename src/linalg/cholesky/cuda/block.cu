/* One block of threads factorises a block of the diagonal, which stays in their registers.
 *
 * Each row of L solves a system with the rows above it, so this is the substitution of systems.cuh
 * with a triangle that appears as it goes. In a step, every thread factorises the tile on the
 * diagonal for itself, and the unknowns that the warps then find are the tiles below it. */
#include "linalg/cholesky/cuda/steps.h"
#include "linalg/trsm/cuda/systems.cuh"

constexpr int THREADS = CHOLESKY_BLOCK / WARP_SYSTEMS * 32;

/* Without the branches of the library's functions, so that other work overlaps them. The scaling is
 * for subnormal numbers. */
static __device__ double inverse_root(double value) {
    const bool tiny = __double2hiint(value) < 0x00100000;
    const double normal = value * (tiny ? 0x1p108 : 1);
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(normal));
    const double miss = fma(-normal, guess * guess, 1.0), scaled = guess * (tiny ? 0x1p54 : 1);
    return fma(scaled * miss, fma(miss, 0.375, 0.5), scaled);
}

static __device__ float inverse_root(float value) {
    const float guess = rsqrtf(value);
    const float root = value * guess;
    const float miss = fmaf(-root, guess, 1) - fmaf(value, guess, -root) * guess;
    return fmaf(0.5f * guess, miss, guess);
}

/* Gives the tile's first column whose pivot is not positive, or TILE_SIDE. */
template <typename real>
static __device__ __forceinline__ int factorise_tile(const triangle_tile<real> &tile,
                                                     front_rows<real> &front) {
    real l[TILE_SIDE][TILE_SIDE];
    int bad = TILE_SIDE;
#pragma unroll
    for (int k = 0; k < TILE_SIDE; k++) {
#pragma unroll
        for (int i = k; i < TILE_SIDE; i++) {
            l[i][k] = tile.at(i, k);
#pragma unroll
            for (int j = 0; j < k; j++)
                l[i][k] = fma(-l[i][j], l[k][j], l[i][k]);
        }
        bad = l[k][k] > 0 ? bad : min(bad, k);
        const real scale = inverse_root(l[k][k]);
#pragma unroll
        for (int i = k + 1; i < TILE_SIDE; i++)
            l[i][k] *= scale;
        front.eliminate(
            k, [&](real value) { return value * scale; }, [&](int i) { return l[i][k]; });
    }
    return bad;
}

/* `u` is the transpose of L. A bad pivot spoils only the rows from its own on, so the work need not
 * stop. */
template <typename real>
static __global__ void __launch_bounds__(THREADS, 1)
    cholesky_block(const strided<real> u, int first, int32_t *info) {
    __shared__ triangle_tile<real> diagonal, column[TILES_DOWN];
    const int order = static_cast<int>(u.rows);
    const int top = __shfl_sync(~0u, threadIdx.x / 32 * WARP_SYSTEMS, 0);
    const int own_tile = top / TILE_SIDE, own_steps = own_tile + WARP_SYSTEMS / TILE_SIDE;
    lane_cursor<real> elements(u, top, [](int64_t row) { return static_cast<int>(row) + 1; });
    take_turn();
    warp_systems<real> x(elements);
    int bad = order;
    for_strips(order, [&](auto first_step) {
        constexpr int FIRST = decltype(first_step)::value;
#pragma unroll 1
        for (int step = FIRST; step < FIRST + STRIP_STEPS; step++) {
            for_lane_rows(x.rows[0], [&](const real &own, int k, int i) {
                if (own_tile + i / TILE_SIDE == step)
                    diagonal.at(i % TILE_SIDE, k) = own;
            });
            front_rows<real> front(x.rows[0]);
            __syncthreads();
            if (step < own_steps) {
                const int in_tile = factorise_tile(diagonal, front);
                bad = in_tile < TILE_SIDE ? min(bad, step * TILE_SIDE + in_tile) : bad;
                front.keep_own(x.rows[0]);
                for_lane_rows(x.rows[0], [&](const real &own, int k, int i) {
                    column[own_tile + i / TILE_SIDE].at(i % TILE_SIDE, k) = own;
                });
            }
            __syncthreads();
            if (step >= own_steps)
                continue;
            elements.store(x.rows[0]);
            x.template advance<TILES_DOWN - FIRST - 1>(front, column + step + 1,
                                                       own_steps - step - 1);
        }
    });
    if (threadIdx.x == THREADS - 1 && bad < order && *info == 0)
        *info = first + bad + 1;
}

template <typename real>
static be_status launch(const linalg_context *context, const cholesky_call *call, index_range block,
                        be_error *error) {
    const cuda_shape shape = {.name = "cholesky_block",
                              .grid = 1,
                              .block = THREADS,
                              .stream = context->stream,
                              .starts_early = true};
    return cuda_launch(
        context->device, shape, error, cholesky_block<real>,
        strided_of<real>(view_transpose(view_block(cholesky_lower(call), block, block))),
        static_cast<int>(block.first), call->info);
}

be_status cholesky_cuda_block(const linalg_context *context, const cholesky_call *call,
                              index_range block, be_error *error) {
    return call->precision == BE_F32 ? launch<float>(context, call, block, error)
                                     : launch<double>(context, call, block, error);
}
