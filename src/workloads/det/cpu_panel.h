/* The steps of LU other than its products, for each instruction set and precision. Matrices are
 * stored column by column, `stride` elements apart. */
#ifndef WORKLOADS_DET_CPU_PANEL_H
#define WORKLOADS_DET_CPU_PANEL_H

#include "devices/cpu/isa.h"
#include "workloads/det/det.h"

enum { DET_LEAF_COLUMNS = 8 };

/* Rows or columns from `first` up to, and not including, `end`. */
typedef struct det_range {
    int64_t first, end;
} det_range;

typedef struct det_kernels {
    /* Factors at most DET_LEAF_COLUMNS columns, from their diagonal down, and sets their pivots.
     * It exchanges rows within these columns only. */
    void (*factor_leaf)(const det_call *call, det_range columns);
    /* Makes the exchanges of those steps in those columns. */
    void (*exchange)(const det_call *call, det_range steps, det_range columns);
    /* Solves L X = B in place, where B is those rows and columns of the matrix, and L is the part
     * of `lower` below its diagonal, with ones on it. */
    void (*solve)(const det_call *call, det_range rows, det_range columns, const void *lower,
                  int64_t stride);
} det_kernels;

ISA_DECLARE(const det_kernels, det_kernels_f32);
ISA_DECLARE(const det_kernels, det_kernels_f64);

#endif
