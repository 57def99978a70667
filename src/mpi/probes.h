/* Row vectors to check with: a matrix is judged by its products with them, which take quadratic
 * time and linear traffic. Every rank holds the vectors whole. */
#ifndef MPI_PROBES_H
#define MPI_PROBES_H

#include "mpi/matrix.h"

enum { PROBE_VECTORS = 3 };

/* One element of each vector. All members add up over ranks. */
typedef struct probe_element {
    double value[PROBE_VECTORS];
    double squares;   /* the expected square of a value: its sum over squared terms */
    double oversized; /* how many matrix elements in that sum were too large for a multiplier */
} probe_element;

/* Random, with magnitudes in [1, 2), so that no element of a matrix can hide. */
void probes_draw(probe_element *y, int n);

typedef enum matrix_part {
    PART_WHOLE,
    PART_UNIT_LOWER, /* below the diagonal, with ones on it */
    PART_UPPER
} matrix_part;

/* image = y matrix, in compensated doubles and without BLAS. Collective. */
void probes_multiply(const probe_element *y, const layout *l, const void *matrix, matrix_part part,
                     probe_element *image);

/* Sets *worst to the largest difference over its typical size, sqrt(squares of `sizes`). Over the
 * tolerance that is BE_WRONG, with the column of `what`. */
be_status probes_compare(const probe_element *sizes, const probe_element *others, int n,
                         double tolerance, const char *what, double *worst, be_error *error);

#endif
