/* The few routines of ScaLAPACK and its BLACS that are used; they come with no C header. */
#ifndef MPI_SCALAPACK_H
#define MPI_SCALAPACK_H

/* ScaLAPACK's nine integers on a dense matrix, in their order. */
typedef struct descriptor {
    int type, context;
    int rows, columns;
    int block_rows, block_columns;
    int first_grid_row, first_grid_column;
    int stride;
} descriptor;

enum { DESCRIPTOR_DENSE = 1 };

/* NOLINTBEGIN(readability-identifier-naming) */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);

/* Each matrix comes with the row and column, from 1, at which the operand starts in it. */
void psgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
             const int *k, const float *alpha, const float *a, const int *ia, const int *ja,
             const descriptor *da, const float *b, const int *ib, const int *jb,
             const descriptor *db, const float *beta, float *c, const int *ic, const int *jc,
             const descriptor *dc);
void pdgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
             const int *k, const double *alpha, const double *a, const int *ia, const int *ja,
             const descriptor *da, const double *b, const int *ib, const int *jb,
             const descriptor *db, const double *beta, double *c, const int *ic, const int *jc,
             const descriptor *dc);
void psgetrf_(const int *m, const int *n, float *a, const int *ia, const int *ja,
              const descriptor *da, int *pivots, int *info);
void pdgetrf_(const int *m, const int *n, double *a, const int *ia, const int *ja,
              const descriptor *da, int *pivots, int *info);

/* ScaLAPACK asks this how wide to make a product's panels, and means it to be replaced. */
__attribute__((visibility("default"))) int pilaenv_(const int *context, const char *precision);
/* NOLINTEND(readability-identifier-naming) */

#endif
