/* An f32 product on f16 tensor cores, after Ootomo and Yokota (arXiv:2203.03341).
 *
 * Each line (row of A, column of B) is scaled by a power of two that brings its largest value
 * into [2^14, 2^15), and each value x is split into two halves, high = f16(x) and
 * low = f16(x - high). Then a b = high high + high low + low high, to about 2^-22 |a b| at worst.
 * Tensor cores truncate their sums, so they add only one slice of k, small terms first, and the
 * slices are added with ordinary rounding.
 *
 * A scaled value under 1/4 is "tiny": its low half is subnormal, and it may be off by 2^-25. So a
 * sum whose two lines hold t tiny values may be off by 2^-10 t. Where that is more than 2^-24 of
 * the sum, or the sum is not finite, or f32 might have overflowed or underflowed on the way, the
 * element is "inexact", and is computed again with FMAs. If many are, the whole product is.
 *
 * An update takes the product away from C as it is formed, but for the inexact elements, which it
 * marks. If those are many, it takes them from a whole product that is made with FMAs in spare
 * memory. */
#ifndef LINALG_GEMM_CUDA_SPLIT_SPLIT_H
#define LINALG_GEMM_CUDA_SPLIT_SPLIT_H

#include "devices/cuda/cuda.h"
#include "linalg/gemm/gemm.h"

C_BEGIN

enum {
    SPLIT_DEPTH = 32,       /* values of k in a slice */
    SPLIT_LINE_BYTES = 128, /* a line's part of a slice: the high halves, then the low ones */
    SPLIT_WIDEST_TILE = 256
};

typedef struct split_line {
    unsigned largest; /* the bits of the largest magnitude */
    unsigned tiny;
} split_line;

/* `halves` is laid out as slices.cuh says, with `padded_count` lines in a slice. */
typedef struct split_operand {
    const float *values;
    int64_t count, padded_count; /* of lines */
    int64_t line_stride, depth_stride;
    split_line *lines;
    unsigned char *halves;
} split_operand;

typedef struct split_repairs {
    unsigned count;
    unsigned too_many;
} split_repairs;

typedef struct split_product {
    split_operand a, b;
    int64_t depth;
    float *c;
    int64_t ldc;
    split_repairs *repairs;
    int64_t *inexact; /* row * b.count + column */
    unsigned most_inexact;
    bool updates;
    unsigned *marks; /* of an update: a bit for each element, where mark_of says */
} split_product;

/* Fills the operand's `halves` and its `lines`, which must be zero. `b` may be NULL. */
be_status split_operands(be_device *device, cudaStream_t stream, const split_operand *a,
                         const split_operand *b, int64_t depth, be_error *error);

/* Whether gemm_split_kernel can make the call, and is predicted to be faster than FMAs. */
bool split_pays(const be_device *device, const gemm_call *call);

/* The same for an update, which has alpha = -1, beta = 1 and all matrices in one order; its
 * workspace, which also serves any smaller one; and the update itself. */
bool split_update_pays(const be_device *device, const gemm_call *call);
size_t split_update_bytes(const gemm_call *call);
be_status split_update(const linalg_context *context, const gemm_call *call, be_error *error);

bool split_has_wgmma(const be_device *device);

/* Each writes C and lists the inexact elements. */
be_status split_multiply_wgmma(be_device *device, cudaStream_t stream, const split_product *product,
                               be_error *error);
be_status split_multiply_mma(be_device *device, cudaStream_t stream, const split_product *product,
                             be_error *error);

/* Computes the listed elements again, unless there are too many. */
be_status split_repair(be_device *device, cudaStream_t stream, const split_product *product,
                       be_error *error);

/* If there are too many, updates the marked elements with that product. */
be_status split_subtract_marked(const linalg_context *context, const split_product *product,
                                matrix_view with_fmas, be_error *error);

C_END

#endif
