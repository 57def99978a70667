/* The tuned OpenCL product on parts of buffers, for the variant and for LU. */
#ifndef WORKLOADS_GEMM_OPENCL_TUNED_H
#define WORKLOADS_GEMM_OPENCL_TUNED_H

#include "workloads/gemm/gemm.h"

/* A compiled kernel, each of whose groups computes `rows` x `columns` of C. */
typedef struct gemm_opencl_kernel {
    struct _cl_kernel *kernel;
    int group_items, rows, columns;
} gemm_opencl_kernel;

/* The kernels belong to the device, so there is nothing to release. */
typedef struct gemm_opencl {
    gemm_opencl_kernel large;
    gemm_opencl_kernel small; /* for products with too few large tiles to fill the device */
} gemm_opencl;

/* Where each matrix starts in its buffer, in elements. */
typedef struct gemm_offsets {
    int64_t a, b, c;
} gemm_offsets;

/* Compiles the kernels that suit the job's device and precision. */
be_status gemm_opencl_prepare(be_job *job, gemm_opencl *gemm, be_error *error);

/* Queues the call, whose a, b and c are cl_mem buffers. They may be one buffer, if C overlaps
 * neither A nor B. Any of m, n and k may be 0. A GPU is fastest when the offsets and leading
 * dimensions are multiples of 16 bytes. */
be_status gemm_opencl_run(be_job *job, const gemm_opencl *gemm, const gemm_call *call,
                          gemm_offsets offsets, be_error *error);

#endif
