/* The matrix product C = alpha A B + beta C. See linalg/kernel.h. */
#ifndef LINALG_GEMM_GEMM_H
#define LINALG_GEMM_GEMM_H

#include "linalg/kernel.h"

C_BEGIN

/* C overlaps neither A nor B. With beta = 0, it is not read. Any size may be 0. */
typedef struct gemm_call {
    be_precision precision;
    double alpha, beta;
    matrix_view a, b, c;
    /* The call before this one had the same B and the same workspace, so a kernel may use what it
     * made of B then. */
    bool same_b;
} gemm_call;

typedef be_status gemm_function(const linalg_context *context, const gemm_call *call,
                                be_error *error);

typedef struct gemm_kernel {
    be_status (*prepare)(be_device *device, const gemm_call *call, size_t *workspace_bytes,
                         be_error *error);
    gemm_function *run;
    /* Optional: adds the choices that it makes for a prepared call. */
    void (*describe)(be_device *device, const gemm_call *call, be_facts *settings);
} gemm_kernel;

/* These take any alpha, beta, strides and alignment. On OpenCL, the three matrices must be stored
 * in the same order. Repeating a call gives the same bits. */
extern const gemm_kernel gemm_cpu_kernel, gemm_opencl_kernel;
/* With matrices in one order it also runs without its workspace. Any part of a prepared call runs
 * in the workspace of the whole. Rows that start on 16-byte boundaries are fastest. */
extern const gemm_kernel gemm_cuda_kernel;

/* f32 from three f16 products on tensor cores; only for alpha = 1 and beta = 0. Any rows of a
 * prepared call run in the workspace of the whole. */
extern const gemm_kernel gemm_split_kernel;

/* f64 from exact INT8 products on tensor cores. Any part of a prepared call runs in the workspace
 * of the whole. */
extern const gemm_kernel gemm_emulated_kernel;

/* Each gives gemm_cuda_kernel, unless one of those two can make the call and is predicted to be
 * faster. The first emulates f64 on any card. The second does so only on Hopper, and on a card with
 * few f64 units. */
const gemm_kernel *gemm_cuda_on_tensor_cores(const be_device *device, const gemm_call *call);
const gemm_kernel *gemm_cuda_fastest(const be_device *device, const gemm_call *call);

/* Prepares the call, and takes its workspace from the pool. Where there is no room for that, the
 * kernel becomes gemm_cuda_kernel, which needs less. */
be_status gemm_cuda_allocate(linalg_context *context, const gemm_kernel **kernel,
                             const gemm_call *call, const void *owner, be_error *error);

/* Prepares and runs the call on the device's own stream, with workspace from its pool. */
be_status gemm_compute(const gemm_kernel *kernel, be_device *device, const gemm_call *call,
                       be_block block, be_error *error);

/* The same by one of our CUDA kernels, for matrices in host memory. Copies run beside the work.
 * After a failure, a part of C may have been written. */
be_status gemm_cuda_from_host(const gemm_kernel *kernel, be_device *device, const gemm_call *call,
                              be_error *error);

/* ---- For kernels ---- */

/* The call for those rows and columns of C. */
static inline gemm_call gemm_for_block(const gemm_call *call, index_range rows,
                                       index_range columns) {
    const index_range depth = {0, call->a.columns};
    gemm_call block = *call;
    block.a = view_block(call->a, rows, depth);
    block.b = view_block(call->b, depth, columns);
    block.c = view_block(call->c, rows, columns);
    block.same_b = false;
    return block;
}

/* The call for those values of k, which adds to C unless they are the first. */
static inline gemm_call gemm_for_depth(const gemm_call *call, index_range depth) {
    gemm_call part = *call;
    part.a = view_part(call->a, 0, depth.first, call->a.rows, depth.end - depth.first);
    part.b = view_part(call->b, depth.first, 0, depth.end - depth.first, call->b.columns);
    part.beta = depth.first > 0 ? 1 : call->beta;
    return part;
}

/* BE_UNAVAILABLE unless all three matrices are stored by rows, or all by columns. */
be_status gemm_require_one_order(const gemm_call *call, be_error *error);

/* The same product with C stored by rows. For a C that is stored by columns, that is C' = B' A'. */
static inline gemm_call gemm_by_rows(const gemm_call *call) {
    gemm_call by_rows = *call;
    if (call->c.transposed) {
        by_rows.a = view_transpose(call->b);
        by_rows.b = view_transpose(call->a);
        by_rows.c = view_transpose(call->c);
        by_rows.same_b = false;
    }
    return by_rows;
}

/* A call as inner loops take it. A is m x k and B is k x n. All three are stored by rows, which
 * are lda, ldb and ldc elements apart. */
typedef struct gemm_args {
    be_precision precision;
    int64_t m, n, k;
    double alpha, beta;
    const void *a, *b;
    void *c;
    int64_t lda, ldb, ldc;
} gemm_args;

static inline gemm_args gemm_args_of(const gemm_call *call) {
    const matrix_view *a = call->c.transposed ? &call->b : &call->a;
    const matrix_view *b = call->c.transposed ? &call->a : &call->b;
    const gemm_args args = {call->precision,
                            call->c.transposed ? call->c.columns : call->c.rows,
                            call->c.transposed ? call->c.rows : call->c.columns,
                            call->a.columns,
                            call->alpha,
                            call->beta,
                            view_address(*a, call->precision),
                            view_address(*b, call->precision),
                            view_address(call->c, call->precision),
                            a->stride,
                            b->stride,
                            call->c.stride};
    return args;
}

C_END

#endif
