/* Dense matrices in files: Matrix Market, NumPy .npy, and delimited text. */
#ifndef FORMATS_MATRIX_H
#define FORMATS_MATRIX_H

#include "core/status.h"

typedef struct matrix {
    int64_t rows, columns; /* both at least 1 */
    double *values;        /* row by row; NaN and infinities are kept as the file has them */
    char notice[256];      /* what was skipped or assumed, for the user; empty if nothing */
} matrix;

typedef enum element_type { ELEMENT_F32, ELEMENT_F64, ELEMENT_I32, ELEMENT_U8 } element_type;

/* The content decides the format; "-" is standard input, and gzip is unpacked. BE_BAD_INPUT names
 * the file and the line. After a failure the matrix is empty. */
be_status matrix_read(const char *path, matrix *result, be_error *error);

/* Accepts an empty (zeroed) matrix. */
void matrix_free(matrix *values);

/* Writes row-major values in the format that the ending names: .npy, .csv, .tsv, .txt or .mtx.
 * Text reads back as the same values. The file appears whole or not at all. */
be_status matrix_write(const char *path, const void *values, element_type type, int64_t rows,
                       int64_t columns, be_error *error);

/* BE_BAD_INPUT, listing the endings, unless matrix_write knows that of `path`. */
be_status matrix_check_ending(const char *path, be_error *error);

#endif
