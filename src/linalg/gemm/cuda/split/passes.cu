/* The passes before and after the split product. split.h has the method. */
#include <cuda_fp16.h>

#include "devices/cuda/launch.cuh"
#include "linalg/gemm/cuda/split/split.cuh"

/* A block takes a patch of LINES lines and SLICES slices, a thread one CHUNK of each slice. */
constexpr int CHUNK = 8, CHUNKS = SPLIT_DEPTH / CHUNK, LINES = 64, SLICES = 4;
constexpr int THREADS = LINES * CHUNKS;

struct split_pass {
    split_operand operands[2];
    unsigned first_of_second; /* block */
    unsigned patches_deep;
    int64_t depth;
};

struct patch {
    const split_operand *operand;
    int64_t line, slice;
    float values[SLICES][CHUNK];
};

static __device__ void load_chunk(float (&chunk)[CHUNK], const float *first, int64_t stride,
                                  int64_t count) {
    if (stride == 1 && count >= CHUNK && reinterpret_cast<uintptr_t>(first) % 16 == 0) {
        const packet<float, 4> parts[] = {packet_at<4>(first), packet_at<4>(first + 4)};
#pragma unroll
        for (int e = 0; e < CHUNK; e++)
            chunk[e] = parts[e / 4].at[e % 4];
        return;
    }
#pragma unroll
    for (int e = 0; e < CHUNK; e++)
        chunk[e] = e < count ? first[e * stride] : 0;
}

/* Neighbouring blocks take neighbouring memory. Values past an edge are zero. */
static __device__ patch load_patch(const split_pass &pass, unsigned block) {
    const bool second = block >= pass.first_of_second;
    const split_operand &operand = pass.operands[second];
    block -= second ? pass.first_of_second : 0;
    const unsigned patches_wide = static_cast<unsigned>(CEIL_DIV(operand.count, LINES));
    const bool along_k = operand.depth_stride == 1;
    patch mine;
    mine.operand = &operand;
    mine.line = int64_t{along_k ? block / pass.patches_deep : block % patches_wide} * LINES +
                threadIdx.x / CHUNKS;
    mine.slice = int64_t{along_k ? block % pass.patches_deep : block / patches_wide} * SLICES;
#pragma unroll
    for (int s = 0; s < SLICES; s++) {
        const int64_t start = (mine.slice + s) * SPLIT_DEPTH + threadIdx.x % CHUNKS * CHUNK;
        load_chunk(mine.values[s],
                   operand.values + mine.line * operand.line_stride + start * operand.depth_stride,
                   operand.depth_stride, mine.line < operand.count ? pass.depth - start : 0);
    }
    return mine;
}

/* Magnitudes are ordered as their bits are, with NaN last. */
static __global__ void __launch_bounds__(THREADS)
    find_largest(const GRID_CONSTANT split_pass pass) {
    const patch mine = load_patch(pass, blockIdx.x);
    unsigned largest = 0;
#pragma unroll
    for (int e = 0; e < SLICES * CHUNK; e++)
        largest = max(largest, __float_as_uint(mine.values[e / CHUNK][e % CHUNK]) & 0x7FFFFFFF);
    for (int distance = 1; distance < CHUNKS; distance *= 2)
        largest = max(largest, __shfl_xor_sync(~0u, largest, distance));
    if (threadIdx.x % CHUNKS == 0 && largest > 0)
        atomicMax(&mine.operand->lines[mine.line].largest, largest);
}

/* Goes backwards, to start with what find_largest left in the cache. */
static __global__ void __launch_bounds__(THREADS)
    split_values(const GRID_CONSTANT split_pass pass) {
    const patch mine = load_patch(pass, gridDim.x - 1 - blockIdx.x);
    const split_operand &operand = *mine.operand;
    const float scale = power_of_two(-line_exponent(operand.lines[mine.line]));
    unsigned tiny = 0;
#pragma unroll
    for (int s = 0; s < SLICES; s++) {
        if ((mine.slice + s) * SPLIT_DEPTH >= pass.depth)
            break;
        packet<__half2, CHUNK / 2> high, low;
#pragma unroll
        for (int e = 0; e < CHUNK / 2; e++) {
            const float x = mine.values[s][2 * e], y = mine.values[s][2 * e + 1];
            tiny += (x != 0 && fabsf(x * scale) < 0.25f) + (y != 0 && fabsf(y * scale) < 0.25f);
            high.at[e] = __floats2half2_rn(x * scale, y * scale);
            low.at[e] = __floats2half2_rn(x * scale - __low2float(high.at[e]),
                                          y * scale - __high2float(high.at[e]));
        }
        unsigned char *line = slice_of(operand, mine.slice + s, mine.line);
        const int row = threadIdx.x / CHUNKS, chunk = threadIdx.x % CHUNKS;
        *reinterpret_cast<uint4 *>(line + chunk_place(row, chunk)) =
            reinterpret_cast<const uint4 &>(high);
        *reinterpret_cast<uint4 *>(line + chunk_place(row, CHUNKS + chunk)) =
            reinterpret_cast<const uint4 &>(low);
    }
    if (tiny > 0)
        atomicAdd(&operand.lines[mine.line].tiny, tiny);
}

be_status split_operands(be_device *device, cudaStream_t stream, const split_operand *a,
                         const split_operand *b, int64_t depth, be_error *error) {
    const int64_t deep = CEIL_DIV(depth, SLICES * SPLIT_DEPTH);
    const int64_t first = deep * CEIL_DIV(a->count, LINES);
    const int64_t second = b ? deep * CEIL_DIV(b->count, LINES) : 0;
    const split_pass pass = {.operands = {*a, b ? *b : *a},
                             .first_of_second = static_cast<unsigned>(first),
                             .patches_deep = static_cast<unsigned>(deep),
                             .depth = depth};
    cuda_shape shape = {.name = "find_largest",
                        .grid = static_cast<unsigned>(first + second),
                        .block = THREADS,
                        .stream = stream};
    TRY(cuda_launch(device, shape, error, find_largest, pass));
    shape.name = "split_values";
    return cuda_launch(device, shape, error, split_values, pass);
}

/* A block to an element. Each thread sums a run of k, and the runs are added in order. */
static __global__ void __launch_bounds__(THREADS) repair(const split_product product) {
    __shared__ float runs[THREADS];
    if (product.repairs->too_many)
        return;
    const int64_t length = CEIL_DIV(product.depth, THREADS);
    const int64_t start = threadIdx.x * length, end = MIN(start + length, product.depth);
    for (unsigned place = blockIdx.x; place < product.repairs->count; place += gridDim.x) {
        const int64_t row = product.inexact[place] / product.b.count;
        const int64_t column = product.inexact[place] % product.b.count;
        const float *a = product.a.values + row * product.a.line_stride;
        const float *b = product.b.values + column;
        float sum = 0;
#pragma unroll 8
        for (int64_t p = start; p < end; p++)
            sum = fmaf(a[p], b[p * product.b.depth_stride], sum);
        runs[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x == 0) {
            for (int run = 1; run < THREADS; run++)
                sum += runs[run];
            float &c = product.c[row * product.ldc + column];
            c = product.updates ? c - sum : sum;
        }
        __syncthreads();
    }
}

be_status split_repair(be_device *device, cudaStream_t stream, const split_product *product,
                       be_error *error) {
    const cuda_shape shape = {.name = "repair",
                              .grid = 4 * static_cast<unsigned>(device->info.units),
                              .block = THREADS,
                              .stream = stream};
    return cuda_launch(device, shape, error, repair, *product);
}

static __global__ void __launch_bounds__(THREADS)
    subtract_marked(const split_product product, const float *with_fmas, int64_t stride) {
    if (!product.repairs->too_many)
        return;
    for (int64_t row = blockIdx.x; row < product.a.count; row += gridDim.x)
#pragma unroll 4
        for (int64_t column = threadIdx.x; column < product.b.count; column += THREADS)
            if (mark_of(product, row, column) >> bit_of_mark(column) & 1)
                product.c[row * product.ldc + column] -= with_fmas[row * stride + column];
}

be_status split_subtract_marked(const linalg_context *context, const split_product *product,
                                matrix_view with_fmas, be_error *error) {
    const cuda_shape shape = {.name = "subtract_marked",
                              .grid = 8 * static_cast<unsigned>(context->device->info.units),
                              .block = THREADS,
                              .stream = context->stream};
    return cuda_launch(context->device, shape, error, subtract_marked, *product,
                       static_cast<const float *>(with_fmas.memory), with_fmas.stride);
}
