/* A product on a GPU as bands of rows of A and C; see devices/watchdog.h. */
#ifndef WORKLOADS_GEMM_BANDS_H
#define WORKLOADS_GEMM_BANDS_H

#include "workloads/gemm/gemm.h"

C_BEGIN

/* By what factor a kernel may be slower than the FMA units. */
typedef enum gemm_slowness {
    GEMM_NEAR_PEAK = 1,
    GEMM_EMULATED = 4, /* some Turing cards take the tensor cores' instructions and have none */
    GEMM_TEXTBOOK = 16
} gemm_slowness;

/* How many rows one launch may take. */
int64_t gemm_band(const be_device *device, const gemm_call *call, gemm_slowness slowness);

/* Up to `rows` rows from `top` on, of a call whose matrices are given by their addresses. */
gemm_call gemm_rows(const gemm_call *call, int64_t top, int64_t rows);

typedef be_status gemm_multiplier(be_job *job, const gemm_call *part, be_error *error);

/* Gives `multiply` each band of such a call, from the top down. */
be_status gemm_in_bands(be_job *job, const gemm_call *call, gemm_slowness slowness,
                        gemm_multiplier *multiply, be_error *error);

C_END

#endif
