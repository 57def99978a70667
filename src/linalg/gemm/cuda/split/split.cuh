/* What the kernels of the split product share. split.h has the method. */
#ifndef LINALG_GEMM_CUDA_SPLIT_SPLIT_CUH
#define LINALG_GEMM_CUDA_SPLIT_SPLIT_CUH

#include "linalg/gemm/cuda/slices.cuh"
#include "linalg/gemm/cuda/split/split.h"

static_assert(SPLIT_LINE_BYTES == SLICE_LINE_BYTES);

/* A line's values are its scaled values times 2^exponent. */
__device__ inline int line_exponent(split_line line) {
    return line.largest == 0 ? 0 : max(static_cast<int>(line.largest >> 23) - 127 - 14, -127);
}

__device__ inline float power_of_two(int exponent) {
    return __int_as_float((exponent + 127) << 23);
}

__device__ inline unsigned char *slice_of(const split_operand &operand, int64_t slice,
                                          int64_t line) {
    return operand.halves + (slice * operand.padded_count + line) * SPLIT_LINE_BYTES;
}

/* An element's word of marks, and its bit in that. A word holds what one lane has of a row. */
__device__ inline unsigned &mark_of(const split_product &product, int64_t row, int64_t column) {
    return product.marks[(row * product.b.padded_count + column) / 128 * 4 + column % 8 / 2];
}

__device__ inline int bit_of_mark(int64_t column) {
    return static_cast<int>(column % 128 / 8 * 2 + column % 2);
}

/* Bit i of `mask` stands for the element i / 2 * 8 + i % 2 places after `first`. */
__device__ inline void list_inexact(const split_product &product, int64_t first, unsigned mask) {
    if (mask == 0 || *static_cast<volatile unsigned *>(&product.repairs->too_many))
        return;
    unsigned place = atomicAdd(&product.repairs->count, __popc(mask));
    if (place + __popc(mask) > product.most_inexact) {
        product.repairs->too_many = 1;
        return;
    }
    for (; mask; mask &= mask - 1) {
        const int i = __ffs(mask) - 1;
        product.inexact[place++] = first + i / 2 * 8 + i % 2;
    }
}

/* An update has the cache add to C, so that nothing waits for C's old values. That flushes
 * subnormal numbers to zero, which is harmless only beside far larger ones. */
constexpr float LEAST_SUBTRACTED = 0x1p-100f;

__device__ inline void add_pair(float *place, packet<float, 2> values) {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    atomicAdd(reinterpret_cast<float2 *>(place), float2{values.at[0], values.at[1]});
#else
    atomicAdd(place, values.at[0]);
    atomicAdd(place + 1, values.at[1]);
#endif
}

/* What a line does to its sums, for the usual case. Two of them bound a sum's least trusted size.
 */
struct line_effect {
    float scale, least;

    __device__ explicit line_effect(split_line line) {
        const int exponent = line_exponent(line);
        scale = power_of_two(exponent);
        least = exponent >= -50 && exponent <= 30 ? 0x1p14f * float(line.tiny) : NAN;
    }
};

/* As store_sums, in a tenth of the instructions, where all sums are clearly exact and lie in pairs
 * within C. Else it does nothing, and gives false. */
template <int BLOCKS, bool UPDATES>
__device__ bool store_usual_sums(const split_product &product, int64_t top, int64_t left,
                                 const float (&sums)[4 * BLOCKS]) {
    if (top + 16 > product.a.count || left + 8 * BLOCKS > product.b.count ||
        (reinterpret_cast<uintptr_t>(product.c) | product.ldc * sizeof(float)) % 8 != 0)
        return false;
    const int64_t row = top + threadIdx.x % 32 / 4, first = left + threadIdx.x % 4 * 2;
    const line_effect of_a[] = {line_effect(product.a.lines[row]),
                                line_effect(product.a.lines[row + 8])};
    float scales[BLOCKS][2];
    bool exact = true;
#pragma unroll
    for (int block = 0; block < BLOCKS; block++) {
        const uint4 two = __ldg(reinterpret_cast<uint4 *>(product.b.lines + first) + 4 * block);
        const line_effect of_b[] = {line_effect({two.x, two.y}), line_effect({two.z, two.w})};
#pragma unroll
        for (int e = 0; e < 4; e++) {
            exact &=
                fabsf(sums[4 * block + e]) >= (of_a[e / 2].least + UPDATES) + of_b[e % 2].least;
            scales[block][e % 2] = of_b[e % 2].scale;
        }
    }
    if (!__all_sync(~0u, exact))
        return false;
#pragma unroll
    for (int e = 0; e < 2 * BLOCKS; e++) {
        const float *pair = sums + 2 * e, scale = UPDATES ? -of_a[e % 2].scale : of_a[e % 2].scale;
        float *c = product.c + (row + e % 2 * 8) * product.ldc + first + e / 2 * 8;
        const packet<float, 2> values = {pair[0] * scales[e / 2][0] * scale,
                                         pair[1] * scales[e / 2][1] * scale};
        if (UPDATES)
            add_pair(c, values);
        else
            packet_at<2>(c) = values;
    }
    return true;
}

/* Unscales and stores a warp's sums for 16 rows and 8 BLOCKS columns. In each block, lane 4 g + t
 * holds columns 2t and 2t + 1 of row g, and then of row g + 8. */
template <int BLOCKS, bool UPDATES>
__device__ void store_sums(const split_product &product, int64_t top, int64_t left,
                           const float (&sums)[4 * BLOCKS]) {
    static_assert(2 * BLOCKS <= 32);
    if (store_usual_sums<BLOCKS, UPDATES>(product, top, left, sums))
        return;
    constexpr int LEAST_EXPONENT = -126, GREATEST_EXPONENT = 60;
    const int64_t first = left + threadIdx.x % 4 * 2;
    const int columns = static_cast<int>(MIN(product.b.count - first, 8 * BLOCKS));
#pragma unroll
    for (int half = 0; half < 2; half++) {
        const int64_t row = top + 8 * half + threadIdx.x % 32 / 4;
        if (row >= product.a.count)
            continue;
        const split_line of_a = product.a.lines[row];
        float *c = product.c + row * product.ldc + first;
        unsigned inexact = 0;
#pragma unroll
        for (int block = 0; block < BLOCKS; block++) {
            /* The lines are padded, so those past the edge can be read. */
            const uint4 two = __ldg(reinterpret_cast<uint4 *>(product.b.lines + first) + 4 * block);
            const split_line of_b[2] = {{two.x, two.y}, {two.z, two.w}};
            float result[2];
#pragma unroll
            for (int e = 0; e < 2; e++) {
                const float sum = sums[4 * block + 2 * half + e];
                const int exponent = line_exponent(of_a) + line_exponent(of_b[e]);
                const float value = sum * power_of_two(exponent);
                const bool trusted = fabsf(sum) >= 0x1p14f * float(of_a.tiny + of_b[e].tiny) &&
                                     exponent >= LEAST_EXPONENT && exponent <= GREATEST_EXPONENT &&
                                     (!UPDATES || sum == 0 || fabsf(value) >= LEAST_SUBTRACTED);
                inexact |= unsigned{!trusted && 8 * block + e < columns} << (2 * block + e);
                result[e] = !UPDATES ? value : trusted ? -value : 0;
            }
#pragma unroll
            for (int e = 0; e < 2; e++)
                if (8 * block + e < columns && !UPDATES)
                    c[8 * block + e] = result[e];
                else if (8 * block + e < columns && result[e] != 0)
                    atomicAdd(c + 8 * block + e, result[e]);
        }
        if (UPDATES && inexact)
            atomicOr(&mark_of(product, row, first), inexact << bit_of_mark(first));
        list_inexact(product, row * product.b.count + first, inexact);
    }
}

#endif
