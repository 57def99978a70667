/* The tasks of blocked LU, each for one thread. cpu_schedule.c decides who does which, and when. */
#ifndef WORKLOADS_DET_CPU_BLOCKS_H
#define WORKLOADS_DET_CPU_BLOCKS_H

#include "workloads/det/cpu_panel.h"
#include "workloads/gemm/cpu_tuned.h"

typedef struct det_worker {
    det_call call;
    const det_kernels *kernels;
    const gemm_cpu *gemm;
    char *scratch; /* the thread's own, gemm_scratch_limit bytes */
} det_worker;

/* Factors columns that have had all earlier steps, and exchanges rows within them only. */
void det_factor_panel(const det_worker *worker, det_range panel);

size_t det_packed_bytes(const gemm_cpu *gemm, int64_t n, int64_t width);

/* Copies rows under a factored panel into the form in which every thread reads them. They start a
 * whole number of gemm's tile_columns under it, and the first bring the panel's triangle along. */
void det_pack_rows(const det_worker *worker, det_range panel, det_range rows, void *packed);

/* Applies a panel's steps to columns on its right, whose rows have been exchanged. */
void det_update(const det_worker *worker, det_range panel, const void *packed, det_range columns);

#endif
