/* The peak probe: arithmetic on registers alone. It works on integers that are exact in the job's
 * precision and in no lower one, and each round changes them, so the result proves the count. */
#ifndef WORKLOADS_PEAK_PEAK_H
#define WORKLOADS_PEAK_PEAK_H

#include "workloads/probe.h"

C_BEGIN

/* A round of `fma` is x = x SIGN + FIRST, then x = x SIGN + SECOND: it adds SECOND - FIRST.
 * Kernels get the three as arguments, so that no compiler can know that. */
enum { PEAK_SIGN = -1, PEAK_FIRST = 3, PEAK_SECOND = 4 };

/* In a round of `tensor` each warp adds A B to its own tile. A is PEAK_SIDE square, and B and the
 * tile have PEAK_SIDE rows. The input is A and then B, row by row. */
enum { PEAK_SIDE = 16, PEAK_COLUMNS_F32 = 128, PEAK_COLUMNS_F64 = 32 };

typedef struct peak_state {
    int rounds;
    int64_t count; /* of results */
    void *input, *results;
    double *expected; /* on the host; the results repeat it */
    int64_t period;
    struct _cl_kernel *kernel;
} peak_state;

/* Each makes the job's state and sets its work. `fma` reads as many numbers as it writes, and
 * takes up to 2^22 rounds; `tensor` takes up to 2^16. */
be_status peak_prepare_fma(be_job *job, int64_t count, int rounds, be_error *error);
be_status peak_prepare_tensor(be_job *job, int64_t warps, int rounds, be_error *error);
void peak_release(be_job *job);

/* On a GPU each unit gets this many threads, each with this many independent chains. */
enum { PEAK_UNIT_THREADS = 1024, PEAK_GPU_CHAINS = 8 };

/* Rounds for a few milliseconds there; a multiple of 32. */
int peak_gpu_rounds(const be_job *job);

extern const be_variant peak_serial_fma, peak_openmp_fma, peak_opencl_fma, peak_cuda_fma,
    peak_cuda_tensor;

C_END

#endif
