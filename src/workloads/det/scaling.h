/* Scaling a matrix's rows and columns by powers of two, which rounds nothing. */
#ifndef WORKLOADS_DET_SCALING_H
#define WORKLOADS_DET_SCALING_H

#include "devices/cpu/isa.h"
#include "workloads/det/determinant.h"

typedef struct det_scaling {
    int64_t exponent; /* det(matrix) = det(scaled) * 2^exponent */
    double norm;      /* the largest sum of magnitudes in a row of the scaled matrix */
} det_scaling;

/* Writes the scaled matrix, whose magnitudes are 1 at most, to scaled->matrix.
 * BE_BAD_INPUT gives the place of a value that is not finite. */
typedef be_status det_scaler(const det_matrix *matrix, const det_call *scaled, int threads,
                             det_scaling *scaling, be_error *error);

ISA_DECLARE(det_scaler, det_scale);

#endif
