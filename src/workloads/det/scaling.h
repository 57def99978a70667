/* Scaling a matrix's rows and columns by powers of two, which rounds nothing. */
#ifndef WORKLOADS_DET_SCALING_H
#define WORKLOADS_DET_SCALING_H

#include "workloads/det/determinant.h"

typedef struct det_scaling {
    int64_t exponent; /* det(matrix) = det(scaled) * 2^exponent */
    double norm;      /* the largest sum of magnitudes in a row of the scaled matrix */
} det_scaling;

/* Writes the scaled matrix, whose magnitudes are 1 at most, with no gaps between its rows.
 * BE_BAD_INPUT gives the place of a value that is not finite. */
be_status det_scale(const det_matrix *matrix, be_precision precision, void *scaled,
                    det_scaling *scaling, be_error *error);

#endif
