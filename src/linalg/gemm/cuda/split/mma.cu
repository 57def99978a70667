/* The split product for cards from Turing on. */
#include "devices/cuda/launch.cuh"
#include "linalg/gemm/cuda/slice_tile.cuh"
#include "linalg/gemm/cuda/split/split.cuh"

#if __CUDA_ARCH__ >= 750

using warp_sums = float[WARP_ROWS / 16][WARP_COLUMNS / 2];

/* 16 rows by 8 columns by 16 values of k. */
static __device__ void multiply(float (&sums)[4], const unsigned (&a)[4], const unsigned *b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
#pragma unroll
    for (int half = 0; half < 2; half++)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6},"
            "{%0, %1, %2, %3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
#endif
}

static __device__ void multiply_slice(warp_sums &sums, unsigned stage, int top, int left) {
    const int lane = threadIdx.x % 32;
    unsigned a[WARP_ROWS / 16][4][4]; /* quarters 0 and 1 are high halves, 2 and 3 low ones */
#pragma unroll
    for (int e = 0; e < WARP_ROWS / 4; e++)
        load_blocks(a[e / 4][e % 4], stage, top + e / 4 * 16 + lane % 16, e % 4 * 2 + lane / 16);
#pragma unroll
    for (int j = 0; j < WARP_COLUMNS / 8; j++) {
        unsigned high[4], low[4];
        load_blocks(high, stage + TILE_BYTES, left + 8 * j + lane % 8, lane / 8);
        load_blocks(low, stage + TILE_BYTES, left + 8 * j + lane % 8, 4 + lane / 8);
#pragma unroll
        for (int i = 0; i < WARP_ROWS / 16; i++) {
            float slice[4] = {};
#pragma unroll
            for (int half = 0; half < 2; half++) {
                multiply(slice, a[i][2 + half], high + 2 * half);
                multiply(slice, a[i][half], low + 2 * half);
            }
            multiply(slice, a[i][0], high);
            multiply(slice, a[i][1], high + 2);
#pragma unroll
            for (int e = 0; e < 4; e++)
                sums[i][4 * j + e] += slice[e];
        }
    }
}

#endif

template <bool UPDATES>
static __global__ void __launch_bounds__(THREADS)
    split_mma(const split_product product, unsigned down, unsigned across) {
#if __CUDA_ARCH__ >= 750
    const slice_tile tile = own_tile(down, across);
    warp_sums sums = {};
    for_each_slice(
        static_cast<int>(CEIL_DIV(product.depth, SPLIT_DEPTH)),
        [&](int slice) { return slice_of(product.a, slice, tile.top); },
        [&](int slice) { return slice_of(product.b, slice, tile.left); },
        [&](unsigned stage) { multiply_slice(sums, stage, tile.warp_top, tile.warp_left); });
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 16; i++)
        store_sums<WARP_COLUMNS / 8, UPDATES>(product, tile.top + tile.warp_top + 16 * i,
                                              tile.left + tile.warp_left, sums[i]);
#endif
}

be_status split_multiply_mma(be_device *device, cudaStream_t stream, const split_product *product,
                             be_error *error) {
    const unsigned down = static_cast<unsigned>(CEIL_DIV(product->a.count, SIDE));
    const unsigned across = static_cast<unsigned>(CEIL_DIV(product->b.count, SIDE));
    const cuda_shape shape = {.name = "split_mma",
                              .grid = down * across,
                              .block = THREADS,
                              .shared_bytes = SHARED_BYTES,
                              .stream = stream};
    return cuda_launch(device, shape, error, product->updates ? split_mma<true> : split_mma<false>,
                       *product, down, across);
}
