/* The split product on Hopper. A block takes one tile. Two groups of four
 * warps multiply, 64 rows each; while one adds a slice to its sums, the other has the tensor cores.
 *
 * A tile is two square panels side by side: the card runs at its power limit, and this moves a
 * quarter fewer bytes than single panels do. Only the last wave's tiles are shared out by panels.
 */
#include "devices/cuda/launch.cuh"
#include "linalg/gemm/cuda/ring.cuh"
#include "linalg/gemm/cuda/share.cuh"
#include "linalg/gemm/cuda/split/split.cuh"

constexpr int SIDE = 128, PANELS = 2, GROUPS = 2, STAGES = 4, PANEL_BYTES = SIDE * SPLIT_LINE_BYTES;
static_assert(PANELS * SIDE <= SPLIT_WIDEST_TILE);
using slice_ring = stage_ring<STAGES, (1 + PANELS) * PANEL_BYTES, GROUPS>;

struct panel_tiling {
    unsigned down, across, whole, shares;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

struct panel_share {
    int64_t top, left;
    int panels, slices;
};

static __device__ panel_share share_numbered(const split_product &product,
                                             const panel_tiling &tiling, unsigned number) {
    const bool whole = number < tiling.whole;
    const unsigned index = whole ? 0 : number - tiling.whole;
    const uint2 position =
        tile_position(whole ? number : tiling.whole + index / PANELS, tiling.down, tiling.across);
    const int64_t left = (int64_t{position.x} * PANELS + index % PANELS) * SIDE;
    return {.top = int64_t{position.y} * SIDE,
            .left = left,
            .panels = whole && left + SIDE < product.b.count ? PANELS : 1,
            .slices = left < product.b.count ? int(CEIL_DIV(product.depth, SPLIT_DEPTH)) : 0};
}

#define EIGHT(sums, i)                                                                             \
    "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3]), "+f"(sums[i + 4]),     \
        "+f"(sums[i + 5]), "+f"(sums[i + 6]), "+f"(sums[i + 7])
#define ALL(sums)                                                                                  \
    EIGHT(sums, 0), EIGHT(sums, 8), EIGHT(sums, 16), EIGHT(sums, 24), EIGHT(sums, 32),             \
        EIGHT(sums, 40), EIGHT(sums, 48), EIGHT(sums, 56)

/* 64 rows by 128 columns by 16 values of k. */
template <bool ADD> static __device__ void multiply(float (&sums)[64], uint64_t a, uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19,"
        "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37,"
        "%38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55,"
        "%56, %57, %58, %59, %60, %61, %62, %63}, %64, %65, %66, 1, 1, 0, 0;"
        : ALL(sums)
        : "l"(a), "l"(b), "n"(int{ADD}));
}

static __device__ void multiply_slice(float (&slice)[64], uint64_t a, uint64_t b) {
    constexpr int LOW = SPLIT_LINE_BYTES / 2 / 16, LATER = LOW / 2; /* places within a line */
    asm volatile("wgmma.fence.sync.aligned;" : ALL(slice)::"memory");
    multiply<false>(slice, a + LOW, b);
    multiply<true>(slice, a + LOW + LATER, b + LATER);
    multiply<true>(slice, a, b + LOW);
    multiply<true>(slice, a + LATER, b + LOW + LATER);
    multiply<true>(slice, a, b);
    multiply<true>(slice, a + LATER, b + LATER);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : ALL(slice)::"memory");
}

static __device__ void feed_share(const split_product &product, slice_ring &ring,
                                  const panel_share &share) {
    const unsigned b_bytes = share.panels * PANEL_BYTES;
    for (int slice = 0; slice < share.slices; slice++, ring.advance()) {
        const unsigned stage = ring.await_empty(PANEL_BYTES + b_bytes);
        copy_run(stage, slice_of(product.a, slice, share.top), PANEL_BYTES, ring.full());
        copy_run(stage + PANEL_BYTES, slice_of(product.b, slice, share.left), b_bytes, ring.full());
    }
}

/* Sends for the old values of C, so that they wait in the L2 cache when the sums are ready. */
static __device__ void prefetch_share(const split_product &product, const panel_share &share) {
    constexpr int LINE = 128 / sizeof(float);
    const int64_t row = share.top + threadIdx.x / 2;
    const int64_t end = MIN(share.left + share.panels * SIDE, product.b.count);
    if (row < product.a.count)
        for (int64_t column = share.left + threadIdx.x % 2 * LINE; column < end; column += 2 * LINE)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(product.c + row * product.ldc + column));
}

template <bool UPDATES>
static __device__ void multiply_share(const split_product &product, slice_ring &ring,
                                      const panel_share &share) {
    /* The shuffle tells the compiler that a warp's lanes agree. */
    const int group = __shfl_sync(~0u, threadIdx.x / GROUP, 0);
    if (UPDATES)
        prefetch_share(product, share);
    float sums[PANELS][64] = {}, slice[64] = {};
    for (int count = 0; count < share.slices; count++, ring.advance()) {
        const unsigned char *stage = ring.await_full();
#pragma unroll
        for (int panel = 0; panel < PANELS; panel++) {
            if (panel > 0 && panel >= share.panels)
                break;
            multiply_slice(slice, describe(stage + group * PANEL_BYTES / GROUPS),
                           describe(stage + (1 + panel) * PANEL_BYTES));
            if (panel == share.panels - 1)
                ring.release();
#pragma unroll
            for (int e = 0; e < 64; e++)
                sums[panel][e] += slice[e];
        }
    }
#pragma unroll
    for (int panel = 0; panel < PANELS; panel++)
        if (panel < share.panels)
            store_sums<SIDE / 8, UPDATES>(product, share.top + threadIdx.x / 32 * 16,
                                          share.left + panel * SIDE, sums[panel]);
}

#endif

template <bool UPDATES>
static __global__ void __launch_bounds__(slice_ring::THREADS, 1)
    split_wgmma(const split_product product, const panel_tiling tiling) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    slice_ring ring;
    const panel_share share = share_numbered(product, tiling, blockIdx.x);
    ring.divide_labour([&] { feed_share(product, ring, share); },
                       [&] { multiply_share<UPDATES>(product, ring, share); });
#endif
}

bool split_has_wgmma(const be_device *device) {
    return runs_wgmma(device, split_wgmma<false>);
}

be_status split_multiply_wgmma(be_device *device, cudaStream_t stream, const split_product *product,
                               be_error *error) {
    const unsigned down = static_cast<unsigned>(CEIL_DIV(product->a.count, SIDE));
    const unsigned across = static_cast<unsigned>(CEIL_DIV(product->b.count, PANELS * SIDE));
    const unsigned units = device->info.units, tiles = down * across, rest = tiles % units;
    const panel_tiling tiling = {down, across, tiles - rest, tiles - rest + PANELS * rest};
    const cuda_shape shape = {.name = "split_wgmma",
                              .grid = tiling.shares,
                              .block = slice_ring::THREADS,
                              .shared_bytes = slice_ring::SHARED_BYTES,
                              .stream = stream};
    return cuda_launch(device, shape, error,
                       product->updates ? split_wgmma<true> : split_wgmma<false>, *product, tiling);
}
