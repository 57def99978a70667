/* An f64 product on INT8 tensor cores, after Ozaki, Uchino and Imamura (arXiv:2504.08009).
 *
 * Each line (row of A, column of B) is scaled by a power of two to a length under 2^h, and rounded
 * to integers. By the Cauchy-Schwarz inequality, no sum of their products then reaches half of M,
 * the product of the moduli. So each sum follows exactly from its residues, by the Chinese
 * remainder theorem, and is rounded once. The residues for one modulus are one INT8 product.
 *
 * The only other error is the rounding to integers. For lines of length 1 it is at most
 * E sqrt(k) / 2 and typically E / 5, where E = 2^-ha + 2^-hb. A first INT8 product, of magnitudes
 * that are rounded down, gives a lower bound of |A| |B|. The device takes the fewest moduli with
 * E <= 2 u |A| |B| in every element. If none are enough, or a value is not finite, it makes the
 * native product instead. The host never waits for that choice. */
#ifndef LINALG_GEMM_CUDA_EMULATED_EMULATED_H
#define LINALG_GEMM_CUDA_EMULATED_EMULATED_H

#include "devices/cuda/cuda.h"
#include "linalg/gemm/gemm.h"

C_BEGIN

enum {
    EMULATED_FEWEST_MODULI = 14,
    EMULATED_MOST_MODULI = 16, /* whose product fits 128 bits */
    EMULATED_MOST_DEPTH = 8192,
    EMULATED_SLICE = 128, /* values of k */
    EMULATED_WIDEST_TILE = 256
};

typedef struct emulated_line {
    unsigned largest; /* the exponent field of the largest magnitude; 0 for a line of zeros */
    unsigned long long squares; /* of the magnitudes, rounded up to 2^-16 of that one's bound */
} emulated_line;

/* `planes` holds a factor of bytes, as slices.cuh lays it out, for each modulus and then one for
 * the magnitudes. */
typedef struct emulated_operand {
    const double *values;
    int64_t count, padded_count; /* of lines */
    int64_t line_stride, depth_stride;
    emulated_line *lines;
    unsigned char *planes;
    size_t plane_bytes;
} emulated_operand;

/* What the device decides. It starts as zeros. */
typedef struct emulated_choice {
    unsigned inverted_bound; /* ~ the least element of the product of magnitudes */
    unsigned moduli;         /* 0 for the native product */
    unsigned is_native, converts_b;
} emulated_choice;

/* One panel, with all three matrices stored by rows. */
typedef struct emulated_product {
    emulated_operand a, b;
    int depth;
    emulated_choice *choice;
    unsigned *moduli_of_b; /* that B's planes were made for; 0 before they are */
    unsigned *residues;    /* of C: a byte for each element and modulus */
    double alpha, beta;
    double *c;
    int64_t ldc;
    matrix_triangle triangle;
} emulated_product;

typedef enum emulated_step { MULTIPLY_MAGNITUDES, MULTIPLY_RESIDUES } emulated_step;

/* Fills an operand's `lines` and its plane of magnitudes, and spoils its other planes. */
be_status emulated_measure(const linalg_context *context, const emulated_operand *operand,
                           int depth, be_error *error);

bool emulated_has_wgmma(const be_device *device);
be_status emulated_multiply_wgmma(const linalg_context *context, const emulated_product *product,
                                  emulated_step step, be_error *error);
be_status emulated_multiply_mma(const linalg_context *context, const emulated_product *product,
                                emulated_step step, be_error *error);

/* After the product of magnitudes: chooses, and fills the planes of residues. */
be_status emulated_convert(const linalg_context *context, const emulated_product *product,
                           be_error *error);

/* Writes C, unless the product is to be native. */
be_status emulated_rebuild(const linalg_context *context, const emulated_product *product,
                           be_error *error);

/* gemm_emulated_kernel's `run` for a triangle of C, as gemm_cuda_triangle takes it. */
be_status emulated_triangle(const linalg_context *context, const gemm_call *call,
                            matrix_triangle triangle, be_error *error);
/* The workspace for either. */
size_t emulated_bytes(const be_device *device, const gemm_call *call);

C_END

#endif
