/* The tuned matrix product on a CUDA device. */
#ifndef WORKLOADS_GEMM_CUDA_GEMM_H
#define WORKLOADS_GEMM_CUDA_GEMM_H

#include "devices/cuda/cuda.h"
#include "workloads/gemm/gemm.h"

C_BEGIN

/* Queues the call on `stream` (NULL: the device's). Takes any sizes, zero included, and any
 * alignment, though rows that start on 16-byte boundaries are fastest. It needs no scratch
 * memory, so calls on several streams may overlap, and a repeated call gives the same bits. */
be_status gemm_cuda(be_device *device, cudaStream_t stream, const gemm_call *call, be_error *error);

C_END

#endif
