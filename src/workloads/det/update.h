/* The update of blocked LU as a call of gemm, which stores rows and so sees the transposes. */
#ifndef WORKLOADS_DET_UPDATE_H
#define WORKLOADS_DET_UPDATE_H

#include "workloads/gemm/gemm.h"

typedef struct det_update {
    gemm_call product; /* but for its pointers */
    int64_t a, b, c;   /* where they point, in elements from the matrix's start */
} det_update;

/* Takes L U from the columns [begin, end) below row `below`, where L is the columns [first, below)
 * and U the rows of the same numbers. */
static inline det_update det_update_of(be_precision precision, int64_t n, int64_t first,
                                       int64_t below, int64_t begin, int64_t end) {
    return (det_update){.product = {.precision = precision,
                                    .m = end - begin,
                                    .n = n - below,
                                    .k = below - first,
                                    .alpha = -1,
                                    .beta = 1,
                                    .lda = n,
                                    .ldb = n,
                                    .ldc = n},
                        .a = first + begin * n,
                        .b = below + first * n,
                        .c = below + begin * n};
}

#endif
