/* A product from host memory to host memory, with the copies hidden behind the arithmetic. */
#ifndef WORKLOADS_GEMM_CUDA_OVERLAP_H
#define WORKLOADS_GEMM_CUDA_OVERLAP_H

#include "workloads/gemm/bands.h"

typedef struct gemm_overlap {
    /* Queues some rows of the job's product on its stream. Parts come from the top down. */
    gemm_multiplier *multiply;
    /* It also takes a range of k with beta = 1, so work can start before all of B is there. */
    bool accumulates;
} gemm_overlap;

/* For a variant's run_from_host. A small product simply goes through the variant's `run`. */
be_status gemm_cuda_overlap(be_job *job, gemm_overlap method, be_error *error);

#endif
