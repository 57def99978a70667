/* The determinant of a user's matrix: scaled, factorised by any variant, and judged. */
#ifndef WORKLOADS_DET_DETERMINANT_H
#define WORKLOADS_DET_DETERMINANT_H

#include "core/text.h"
#include "workloads/det/det.h"

/* n x n values in host memory, with n >= 1. */
typedef struct det_matrix {
    be_precision precision;
    int64_t n;
    const void *values;
} det_matrix;

typedef struct det_method {
    be_device *device;
    be_device *host; /* whose memory holds what comes back */
    const be_variant *variant;
    be_block block; /* zero for the variant's default */
    /* Of the arithmetic. Values are scaled before they are rounded to it, so all of them fit. */
    be_precision precision;
} det_method;

typedef struct det_result {
    det_value value;
    double condition; /* estimated, of the scaled matrix; infinite after a zero pivot */
    int digits;       /* how many significant decimal digits of the value to trust */
    bool singular;    /* to working precision: 1 / condition is under epsilon */
} det_result;

/* May need one more matrix of host memory. BE_BAD_INPUT gives the place of a value that is not
 * finite, or says that the elements grew too much in the elimination. */
be_status det_compute(const det_method *method, const det_matrix *matrix, det_result *result,
                      be_error *error);

/* The same, for a caller that goes on to solve with the factors. Unless the matrix is singular,
 * they and the scales are then among the problem's outputs on the host. It needs
 * det_factors_release in any case, and must not be moved. */
typedef struct det_factors {
    det_shape shape;
    be_problem problem;
    det_result result;
} det_factors;

be_status det_factorise(const det_method *method, const det_matrix *matrix, det_factors *kept,
                        be_error *error);
void det_factors_release(const det_method *method, det_factors *kept);

/* As %.*g would print it, at any magnitude: "263", "5.8e+1841". Takes 1 to 17 digits. */
short_text det_decimal(det_value value, int digits);

#endif
