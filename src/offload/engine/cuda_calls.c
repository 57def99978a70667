/* A call on a CUDA device: by our kernels, or by NVIDIA's libraries where we have none. */
#include <math.h>

#include "core/reals.h"
#include "devices/cuda/cublas.h"
#include "devices/cuda/cusolver.h"
#include "devices/nvidia.h"
#include "linalg/cholesky/cholesky.h"
#include "linalg/cuda/finite.h"
#include "linalg/cuda/host_copies.h"
#include "linalg/lu/lu.h"
#include "linalg/syrk/syrk.h"
#include "offload/engine/compute.h"

static be_status upload(host_call *on, const operand *given, twin *made, be_error *error) {
    TRY(twin_allocate(on, given->view, made, error));
    return given->is_read ? twin_upload(on, *made, given->triangle, error) : BE_OK;
}

static cublas_factor factor_of(const operand *given, matrix_view there, const operand *c) {
    const cublas_form other = given->conjugated ? CUBLAS_CONJUGATE_TRANSPOSED : CUBLAS_TRANSPOSED;
    return (cublas_factor){there.memory, there.stride / 2,
                           there.transposed == c->view.transposed ? CUBLAS_AS_IT_IS : other};
}

/* cuBLAS reads a C that is stored by rows as its transpose, and C' = B' A'. */
static be_status multiply_complex(host_call *on, const matrix_call *call, be_error *error) {
    const cublas_library *library = NULL;
    twin a;
    twin b;
    twin c;
    TRY(cublas_open(on->context.device, CUBLAS_NATIVE, &library, error));
    TRY(upload(on, &call->a, &a, error));
    TRY(upload(on, &call->b, &b, error));
    TRY(upload(on, &call->c, &c, error));
    const cublas_factor factors[] = {factor_of(&call->a, a.device, &call->c),
                                     factor_of(&call->b, b.device, &call->c)};
    const matrix_view lines = view_by_lines(c.device);
    const cublas_complex_product product = {call->precision,
                                            lines.columns / 2,
                                            lines.rows,
                                            a.device.transposed ? a.device.columns
                                                                : a.device.columns / 2,
                                            call->complex_alpha,
                                            call->complex_beta,
                                            factors[!c.device.transposed],
                                            factors[c.device.transposed],
                                            lines.memory,
                                            lines.stride / 2};
    TRY(cublas_multiply_complex(library, &product, error));
    TRY(host_call_mark(on, 0, error));
    return twin_download(on, 0, c, BOTH_TRIANGLES, error);
}

/* LAPACK scales a matrix whose squares would overflow or underflow, and cuSOLVER does not say that
 * it does. The eigenvalues ascend, so the largest magnitude is at an end. */
static bool has_modest_eigenvalues(const matrix_call *call) {
    const matrix_view values = call->b.view;
    const double first = fabs(reals_get(values.memory, call->precision, 0));
    const double last = fabs(reals_get(values.memory, call->precision, (size_t)values.columns - 1));
    const double limit = call->precision == BE_F32 ? 1e15 : 1e145;
    return first < limit && last < limit && fmax(first, last) > 1 / limit;
}

static be_status find_eigenvalues(computation *c, host_call *on, be_error *error) {
    const matrix_call *call = c->call;
    const cusolver *library = NULL;
    twin a;
    twin values;
    void *info = NULL;
    TRY(cusolver_open(on->context.device, &library, error));
    TRY(upload(on, &call->a, &a, error));
    TRY(upload(on, &call->b, &values, error));
    TRY(host_call_allocate(on, sizeof(int), &info, error));
    cusolver_call there = {CUSOLVER_SYEVD,
                           call->precision,
                           a.device.rows,
                           a.device.stride,
                           call->a.triangle == UPPER_TRIANGLE,
                           call->c.is_written,
                           a.device.memory,
                           .eigenvalues = values.device.memory,
                           .info = info};
    TRY(cusolver_find_sizes(library, &there, error));
    TRY(host_call_allocate(on, there.scratch_bytes, &there.scratch, error));
    TRY(device_allocate(c->host, there.host_scratch_bytes, c, &there.host_scratch, error));
    TRY(cusolver_run(library, &there, error));
    TRY(host_call_mark(on, 0, error));
    int failures = 0;
    TRY(device_download(on->context.device, &failures, info, 0, sizeof failures, error));
    TRY(twin_download(on, 0, values, BOTH_TRIANGLES, error));
    if (failures != 0 || !has_modest_eigenvalues(call))
        return BE_BAD_INPUT;
    return call->c.is_written ? twin_download(on, 0, a, BOTH_TRIANGLES, error) : BE_OK;
}

static be_status by_vendor_library(computation *c, be_error *error) {
    host_call on;
    be_status status = host_call_begin(&on, c->gpu->device, c->call->precision, error);
    if (status == BE_OK)
        status = c->call->operation == OP_SYEVD ? find_eigenvalues(c, &on, error)
                                                : multiply_complex(&on, c->call, error);
    return host_call_end(&on, status);
}

/* Split f32 factors lose their last bit, so that not even a permutation would be exact. With
 * many f64 units the copies take longer than the product, and the native one overlaps more of them.
 */
static be_status multiply(be_device *device, const matrix_call *call, be_error *error) {
    const gemm_call product = call_as_gemm(call);
    const gemm_kernel *kernel = call->precision == BE_F64 && nvidia_emulates_f64(&device->info)
                                    ? gemm_cuda_fastest(device, &product)
                                    : &gemm_cuda_kernel;
    return gemm_cuda_from_host(kernel, device, &product, error);
}

static be_status by_cholesky(be_device *device, const matrix_call *call, be_error *error) {
    int32_t info = 0;
    const cholesky_call factorise = {call->precision, call->a.view, call->a.triangle,
                                     call->a.is_written ? &info : NULL};
    TRY(cholesky_cuda_from_host(device, &factorise, call->c.is_written ? &call->c.view : NULL,
                                error));
    return info == 0 ? BE_OK : BE_BAD_INPUT;
}

static be_status make_call(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    be_device *device = c->gpu->device;
    const be_precision precision = call->precision;
    switch (call->operation) {
    case OP_GEMM:
        return multiply(device, call, error);
    case OP_SYRK: {
        const syrk_call update = call_as_syrk(call);
        return syrk_cuda_from_host(device, &update, error);
    }
    case OP_TRSM:
    case OP_TRTRS: {
        const trsm_call solve = call_as_trsm(call);
        return trsm_cuda_from_host(device, &solve, error);
    }
    case OP_GETRF:
    case OP_GETRS:
    case OP_GESV: {
        const lu_call factorise = {precision, call->a.view, c->diagonal};
        const lu_solve_call solve = {precision, call->a.view, c->pivots, call->c.view,
                                     call->transposed};
        return lu_cuda_from_host(device, call->a.is_written ? &factorise : NULL,
                                 call->c.is_written ? &solve : NULL, error);
    }
    case OP_POTRF:
    case OP_POTRS:
    case OP_POSV:
        return by_cholesky(device, call, error);
    default:
        return by_vendor_library(c, error);
    }
}

be_status cuda_make_call(computation *c, be_error *error) {
    be_status status = finite_watch_begin(c->gpu->device, error);
    if (status == BE_OK)
        status = make_call(c, error);
    bool finite = true;
    const be_status ended = finite_watch_end(c->gpu->device, &finite, &(be_error){""});
    c->saw_not_finite = !finite;
    return status != BE_OK ? status : finite ? ended : BE_BAD_INPUT;
}
