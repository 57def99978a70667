/* Substitution with a small triangle, as systems.cuh describes it. T's tiles lie in shared memory,
 * column after column: all at once or, on a card without room for that, a strip at a time. */
#include "linalg/trsm/cuda/forward.cuh"
#include "linalg/trsm/cuda/systems.cuh"

constexpr int ORDER = TRSM_SMALL_ORDER, THREADS = ORDER, SYSTEMS = THREADS / LANES * WARP_SYSTEMS;

static __host__ __device__ constexpr int tiles_before(int step) {
    return step * TILES_DOWN - step * (step - 1) / 2;
}

/* Each half of the block copies a tile at a time. Only what is below T's diagonal matters. */
template <int FIRST, int END, typename real>
static __device__ void fetch_tiles(const strided<real> &t, triangle_tile<real> *tiles) {
    constexpr int TOGETHER = THREADS / (TILE_SIDE * TILE_SIDE);
    const int along = threadIdx.x % TILE_SIDE, line = threadIdx.x / TILE_SIDE % TILE_SIDE;
    const int row = t.by_columns() ? along : line, column = t.by_columns() ? line : along;
    const int own = threadIdx.x / (TILE_SIDE * TILE_SIDE), i = own * TILE_SIDE + row;
    const int rows_left = static_cast<int>(t.rows) - i;
    real *top = &t.at(FIRST * TILE_SIDE + i, FIRST * TILE_SIDE + column);
    real *target = &tiles[own].at(row, column);
#pragma unroll
    for (int step = FIRST; step < END; step++) {
        real *source = top;
#pragma unroll
        for (int down = step; down < TILES_DOWN; down += TOGETHER) {
            const int place = tiles_before(step) - tiles_before(FIRST) + down - step;
            copy_async<1>(target + place * TILE_SIDE * TILE_SIDE, source,
                          down * TILE_SIDE < rows_left && (down > step || column < i));
            step_along(source, TOGETHER * TILE_SIDE * t.down);
        }
        step_along(top, TILE_SIDE * (t.down + t.across));
    }
    close_copy_group();
}

template <bool RECIPROCALS, int FIRST, typename real>
static __device__ __forceinline__ void
solve_strip(warp_systems<real> &x, lane_cursor<real> &solutions, const triangle_tile<real> *tiles,
            const divisors<real, ORDER> &diagonal) {
#pragma unroll 1
    for (int step = FIRST; step < FIRST + STRIP_STEPS; tiles += TILES_DOWN - step++) {
        front_rows<real> front(x.rows[0]);
#pragma unroll
        for (int k = 0; k < TILE_SIDE; k++)
            front.eliminate(
                k,
                [&](real value) {
                    return diagonal.template divide<RECIPROCALS>(value, step * TILE_SIDE + k);
                },
                [&](int i) { return tiles->at(i, k); });
        front.keep_own(x.rows[0]);
        solutions.store(x.rows[0]);
        x.template advance<TILES_DOWN - FIRST - 1>(front, tiles + 1, TILES_DOWN - step - 1);
    }
}

template <typename real, bool ALL_AT_ONCE>
static __global__ void __launch_bounds__(THREADS, 2)
    trsm_small(const forward_solve<real, real> call) {
    extern __shared__ uint4 shared_memory[];
    __shared__ divisors<real, ORDER> diagonal;
    auto *tiles = reinterpret_cast<triangle_tile<real> *>(shared_memory);
    let_next_kernel_start();
    const real own_divisor = call.diagonal(threadIdx.x);
    lane_cursor<real> b(call.b, int64_t{blockIdx.x} * SYSTEMS + threadIdx.x / LANES * WARP_SYSTEMS,
                        [&](int64_t) { return static_cast<int>(call.b.rows); });
    warp_systems<real> x(b);
    fetch_tiles<0, ALL_AT_ONCE ? TILES_DOWN : STRIP_STEPS>(call.t, tiles);
    if (call.alpha != 1)
#pragma unroll
        for (int step = 0; step < TILES_DOWN; step++)
            for_lane_rows(x.rows[step], [&](real &own, int, int) { own *= call.alpha; });
    const auto solve = [&](auto reciprocals) {
        await_copy_groups<0>();
        for_strips(call.t.rows, [&](auto first) {
            constexpr int FIRST = decltype(first)::value;
            if constexpr (FIRST > 0 && !ALL_AT_ONCE) {
                __syncthreads();
                fetch_tiles<FIRST, FIRST + STRIP_STEPS>(call.t, tiles);
                await_copy_groups<0>();
            }
            solve_strip<decltype(reciprocals)::value, FIRST>(
                x, b, tiles + (ALL_AT_ONCE ? tiles_before(FIRST) : 0), diagonal);
        });
    };
    if (diagonal.set(own_divisor))
        solve(std::true_type{});
    else
        solve(std::false_type{});
}

template <typename real, bool ALL_AT_ONCE>
static be_status launch(const linalg_context *context, const trsm_call &call, be_error *error) {
    constexpr int TILES = tiles_before(ALL_AT_ONCE ? TILES_DOWN : STRIP_STEPS);
    const cuda_shape shape = {.name = "trsm_small",
                              .grid = static_cast<unsigned>(CEIL_DIV(call.b.columns, SYSTEMS)),
                              .block = THREADS,
                              .shared_bytes = TILES * sizeof(triangle_tile<real>),
                              .stream = context->stream};
    return cuda_launch(context->device, shape, error, trsm_small<real, ALL_AT_ONCE>,
                       forward_solve_of<real>(call));
}

be_status trsm_cuda_small(const linalg_context *context, const trsm_call *call, be_error *error) {
    if (call->precision == BE_F32)
        return launch<float, true>(context, *call, error);
    return cuda_capability(context->device) >= 80 ? launch<double, true>(context, *call, error)
                                                  : launch<double, false>(context, *call, error);
}
