/* libbreakeven: fast kernels on the caller's arrays, on the CPU or a GPU.
 *
 * Arrays are contiguous and stored row by row. Where a function takes a be_precision, its `void`
 * arrays hold floats or doubles accordingly. An output must not overlap an input.
 *
 * A function that fails returns why, and writes one line to `error` unless that is NULL; its
 * outputs are then undefined. The library never prints or exits, and leaves signal handlers and
 * the caller's thread affinity alone. Its kernels ignore the caller's floating-point modes.
 *
 * One thread at a time may use a context and the objects made in it. Separate contexts are
 * independent. A call that runs on CUDA makes that GPU the thread's current CUDA device.
 *
 * An options struct starts with its own size, so that later versions can add members:
 *     be_options options = {.size = sizeof options, .backend = "cuda"};
 * A member that is left zero has its default. */
#ifndef BREAKEVEN_H
#define BREAKEVEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BE_API __attribute__((visibility("default")))

/* Such as "1.0.0". */
BE_API const char *be_version(void);

/* ---- Contexts ---- */

/* Holds the devices that it has started, their memory pools and their compiled kernels. */
typedef struct be_context be_context;

typedef struct be_options {
    size_t size;
    /* "auto" (the default), "serial", "openmp", "opencl", "cuda" or "blas". With "auto", each call
     * runs where it is predicted to be fastest, copies counted. A GPU is started once the time that
     * it would have saved covers its start-up, and the CPU takes what does not fit on it. */
    const char *backend;
    const char *device;  /* "cpu", "cuda:1", ...; by default the back end's first */
    const char *variant; /* as `breakeven list` names them; by default "tuned" */
    int threads;         /* on the CPU; by default one a core, or OpenMP's number if less */
    bool use_profile;    /* choose by what `breakeven run` and `tune` measured on this machine */
} be_options;

/* `options` may be NULL. A named device or back end, other than "blas", is started at once. A
 * variant is looked for at each call, since workloads have different ones. */
BE_API be_status be_open(const be_options *options, be_context **context, be_error *error);

/* Free the context's matrices and meshes first. Accepts NULL. */
BE_API void be_close(be_context *context);

/* What the last call ran on and why, as in "cuda/tuned on cuda:0: as asked". The words up to the
 * colon and space keep this form. Good until the next call. */
BE_API const char *be_last_choice(const be_context *context);

/* ---- Matrices ---- */

/* c = a b, where a is m x k, b is k x n and c is m x n. */
BE_API be_status be_gemm(be_context *context, be_precision precision, int64_t m, int64_t n,
                         int64_t k, const void *a, const void *b, void *c, be_error *error);

/* Element (i, j) lies i * row + j * column elements from the first. Either may be 0 or negative. */
typedef struct be_strides {
    int64_t row, column;
} be_strides;

/* As be_gemm, with a and b in any layout. Our tuned kernels, but for OpenCL's, read a matrix in
 * place if its rows or its columns are contiguous and in order. Otherwise what be_gemm could not
 * take is copied. */
BE_API be_status be_gemm_strided(be_context *context, be_precision precision, int64_t m, int64_t n,
                                 int64_t k, const void *a, be_strides a_strides, const void *b,
                                 be_strides b_strides, void *c, be_error *error);

/* As be_gemm_strided, for three matrices in the memory of one CUDA device, whatever the context's
 * back end is. It runs the variant "tensor" or "emulated" where that is faster, unless the context
 * names "tuned". The work is queued on `stream`, a cudaStream_t that is not being captured, behind
 * the context's earlier calls. NULL is the legacy default stream. The call waits for the device
 * only if it must free memory. */
BE_API be_status be_gemm_on_device(be_context *context, be_precision precision, int64_t m,
                                   int64_t n, int64_t k, const void *a, be_strides a_strides,
                                   const void *b, be_strides b_strides, void *c, void *stream,
                                   be_error *error);

typedef struct be_determinant {
    int sign;         /* -1, 0 or 1 */
    int digits;       /* of the value that can be trusted, as a guide; 0 if none can */
    bool singular;    /* to working precision */
    double log_abs;   /* the natural logarithm of the magnitude */
    double condition; /* an estimate, after scaling the rows and columns */
} be_determinant;

/* Of an n x n matrix of finite values, which is left as it is. */
BE_API be_status be_det(be_context *context, be_precision precision, int64_t n, const void *a,
                        be_determinant *determinant, be_error *error);

typedef struct be_solution {
    int digits;       /* that can be trusted of each column's largest element; 0 if none can */
    double residual;  /* |b - a x| / (|a| |x| + |b|) in the infinity norm, of the worst column */
    double condition; /* an estimate, after scaling the rows and columns */
} be_solution;

/* Solves a x = b, where a is n x n, b and x are n x rhs, and none is empty. BE_BAD_INPUT if a is
 * found singular or a value is not finite. With a `solution` to fill, it also scales a, estimates
 * its condition and refines x. With NULL it spares that time, unless the pivots or the residual are
 * suspicious. */
BE_API be_status be_solve(be_context *context, be_precision precision, int64_t n, int64_t rhs,
                          const void *a, const void *b, void *x, be_solution *solution,
                          be_error *error);

/* The lower triangular l with a = l l', and zeros above. It reads only the lower triangle of the
 * n x n matrix a. BE_BAD_INPUT if that is found not to be positive definite; rounding may hide
 * that it is singular. */
BE_API be_status be_cholesky(be_context *context, be_precision precision, int64_t n, const void *a,
                             void *l, be_error *error);

/* A matrix that stays on a device between calls. */
typedef struct be_matrix be_matrix;

/* `values` may be NULL, for a matrix that will receive a product. */
BE_API be_status be_matrix_create(be_context *context, be_precision precision, int64_t rows,
                                  int64_t columns, const void *values, be_matrix **matrix,
                                  be_error *error);
BE_API be_status be_matrix_write(be_matrix *matrix, const void *values, be_error *error);
BE_API be_status be_matrix_read(const be_matrix *matrix, void *values, be_error *error);
/* c = a b. All three are of one context and precision. Nothing is copied, except that "auto" first
 * moves a matrix that lies elsewhere than the product is made. */
BE_API be_status be_matrix_multiply(be_matrix *a, be_matrix *b, be_matrix *c, be_error *error);
BE_API void be_matrix_free(be_matrix *matrix);

/* ---- Meshes ---- */

/* A triangle mesh's adjacency, built once and kept on a device. */
typedef struct be_mesh be_mesh;

/* `triangles` has three vertex numbers for each, and is not needed afterwards. */
BE_API be_status be_mesh_create(be_context *context, be_precision precision, int64_t vertex_count,
                                int64_t triangle_count, const uint32_t *triangles, be_mesh **mesh,
                                be_error *error);

/* From x, y and z of each vertex, all finite, gives each one's angle defect (2 pi less its angles;
 * pi less them on a boundary) and its area (a third of its triangles'). The Gaussian curvature is
 * defect / area. */
BE_API be_status be_curvature(be_mesh *mesh, const void *positions, void *defects, void *areas,
                              be_error *error);
BE_API void be_mesh_free(be_mesh *mesh);

/* ---- Julia sets ---- */

typedef struct be_julia_options {
    size_t size;
    double c_real, c_imaginary;
    int64_t iterations;                /* by default 200 */
    double x_min, x_max, y_min, y_max; /* if all are zero: -2.4, 2.4, -1.5, 1.5 */
} be_julia_options;

/* For each pixel, row 0 on top, the steps z <- z^2 + c until |z| > 2. All back ends agree. */
BE_API be_status be_julia(be_context *context, be_precision precision, int64_t width,
                          int64_t height, const be_julia_options *options, int32_t *counts,
                          be_error *error);

/* ---- Visibility ---- */

/* What a mask holds. A NaN height is nodata, and blocks nothing. */
enum { BE_HIDDEN = 0, BE_VISIBLE = 1, BE_NODATA = 255 };

/* Which samples of each evenly spaced profile are seen from `eye_height` above its first. */
BE_API be_status be_los(be_context *context, int64_t profiles, int64_t length, const float *heights,
                        double eye_height, uint8_t *mask, be_error *error);

typedef struct be_viewshed_options {
    size_t size;
    int64_t observer_column, observer_row; /* from the top left, counting from 0 */
    double eye_height, target_height;      /* above the ground */
} be_viewshed_options;

/* Which cells of a height grid the observer sees, exactly. An infinite height is refused. */
BE_API be_status be_viewshed(be_context *context, be_precision precision, int64_t rows,
                             int64_t columns, const void *heights,
                             const be_viewshed_options *options, uint8_t *mask, be_error *error);

#ifdef __cplusplus
}
#endif

#endif
