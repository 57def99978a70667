#include "workloads/gemm/bands.h"

#include "devices/watchdog.h"

int64_t gemm_band(const be_device *device, const gemm_call *call, gemm_slowness slowness) {
    enum { TALLEST_TILE = 128 };
    const double fmas = (double)call->n * (double)call->k * (double)slowness;
    return watchdog_band(&device->info, (row_work){call->m, TALLEST_TILE, call->precision, fmas});
}

gemm_call gemm_rows(const gemm_call *call, int64_t top, int64_t rows) {
    const int64_t element = (int64_t)precision_bytes(call->precision);
    gemm_call part = *call;
    part.m = MIN(rows, call->m - top);
    part.a = (const char *)call->a + top * call->lda * element;
    part.c = (char *)call->c + top * call->ldc * element;
    return part;
}

be_status gemm_in_bands(be_job *job, const gemm_call *call, gemm_slowness slowness,
                        gemm_multiplier *multiply, be_error *error) {
    const int64_t band = gemm_band(job->device, call, slowness);
    for (int64_t top = 0; top < call->m; top += band) {
        const gemm_call part = gemm_rows(call, top, band);
        TRY(multiply(job, &part, error));
    }
    return BE_OK;
}
