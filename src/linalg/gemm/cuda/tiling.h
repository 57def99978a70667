/* How the tuned product chooses a kernel and shares the work among blocks. */
#ifndef LINALG_GEMM_CUDA_TILING_H
#define LINALG_GEMM_CUDA_TILING_H

#include "devices/cuda/cuda.h"
#include "linalg/gemm/gemm.h"

C_BEGIN

enum {
    GEMM_SCRATCH_BYTES = 48 << 20,
    GEMM_LEAST_PART_DEPTH = 64,
    GEMM_PART_GRAIN = 32 /* values of k; whole slices of every kernel */
};

typedef struct gemm_extras {
    void *scratch;           /* NULL, or GEMM_SCRATCH_BYTES that no other stream uses */
    const unsigned *only_if; /* where not NULL, nothing is done if the device finds zero there */
} gemm_extras;

/* C is cut into `down` x `across` tiles. The first `whole` are one share of work each. The others,
 * which would leave multiprocessors idle, are `parts` shares each: every one sums `part_depth`
 * values of k into its own tile of scratch memory, and a second kernel adds those in order.
 *
 * Of a triangle, only the tiles that it touches count. */
typedef struct gemm_tiling {
    gemm_args call;
    gemm_extras extras;
    int rows, columns; /* of a tile */
    unsigned down, across, whole, parts, shares;
    int64_t part_depth;
    matrix_triangle triangle;
    unsigned tiles; /* that count */
} gemm_tiling;

/* How fast a kernel is on one multiprocessor of an H100. Only the ratios matter elsewhere. */
typedef struct gemm_tile_speed {
    double rate, lone_rate; /* FMAs a nanosecond, with many blocks and with one */
    double overhead;        /* a tile's start and end, in values of k */
} gemm_tile_speed;

typedef be_status gemm_launcher(be_device *device, cudaStream_t stream, const gemm_tiling *tiling,
                                be_error *error);

typedef struct gemm_tile_kernel {
    int rows, columns;
    unsigned resident; /* blocks on a multiprocessor */
    gemm_tile_speed speed;
    size_t shared_bytes;
    bool (*accepts)(const gemm_args *call); /* NULL: any call */
    gemm_launcher *launch;
    gemm_launcher *launch_triangle; /* optional, for square tiles */
} gemm_tile_kernel;

/* Each list ends with a NULL `launch`, and has a kernel that takes any call and any triangle on any
 * such card. */
extern const gemm_tile_kernel gemm_fma_f32_kernels[], gemm_fma_f64_kernels[];
extern const gemm_tile_kernel gemm_ampere_f64_kernels[], gemm_hopper_f64_kernels[];
/* By precision; they compete with every list. */
extern const gemm_tile_kernel *const gemm_thin_kernels[2];

/* Whether every row of A, B and C starts and ends on a 16-byte boundary. In f32, A is copied by
 * elements anyway and does not count. */
bool gemm_in_packets(const gemm_args *call);

/* Whole tiles only. False if the kernel cannot take the call on this card. */
bool gemm_tile(const gemm_tile_kernel *kernel, const device_info *info, const gemm_args *call,
               gemm_tiling *tiling);

/* The kernel and tiling that should finish first, for m, n > 0. NULL if C has too many tiles. */
const gemm_tile_kernel *gemm_choose_tiling(const gemm_tile_kernel *kernels, const device_info *info,
                                           const gemm_args *call, gemm_extras extras,
                                           matrix_triangle triangle, gemm_tiling *tiling);

/* One band of gemm_cuda_kernel's `run`, with all matrices in one order. With `needed`, it is made
 * only if the device finds a value other than zero there. */
be_status gemm_cuda_run_if(const linalg_context *context, const gemm_call *call,
                           matrix_triangle triangle, const unsigned *needed, be_error *error);

/* A triangle of C as two smaller ones, and the rectangle between them. */
typedef struct triangle_halves {
    gemm_call first, between, second;
} triangle_halves;

triangle_halves gemm_halve_triangle(const gemm_call *call, matrix_triangle triangle);

/* gemm_update without emulation, and its workspace. */
size_t gemm_cuda_triangle_bytes(const gemm_call *call);
be_status gemm_cuda_triangle(const linalg_context *context, const gemm_call *call,
                             matrix_triangle triangle, be_error *error);

C_END

#endif
