/* Libraries differ in what they make of NaNs, of zeros on a diagonal, and of pivots that rounding
 * may or may not make zero. So all such calls are left to the original, and get its `info`. */
#include "offload/engine/compute.h"

#include <float.h>
#include <math.h>

#include "core/memory.h"
#include "core/reals.h"
#include "linalg/cholesky/cholesky.h"
#include "linalg/lu/lu.h"
#include "linalg/syrk/syrk.h"
#include "offload/engine/operands.h"

static double element_of(const computation *c, matrix_view view, int64_t i, int64_t j) {
    return reals_get(view.memory, c->call->precision, view_index(view, i, j));
}

static int64_t steps_of(const matrix_call *call) {
    return MIN(call->a.view.rows, call->a.view.columns);
}

/* A library may multiply by the reciprocal. */
static bool can_divide_by(const computation *c, double value) {
    const double least = c->call->precision == BE_F32 ? (double)FLT_MIN : DBL_MIN;
    return fabs(value) >= least && fabs(value) <= 1 / least;
}

static bool has_finite_inputs(const computation *c) {
    const operand *const operands[] = {&c->call->a, &c->call->b, &c->call->c};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (operands[i]->is_read &&
            !operand_is_finite(operands[i], c->call->precision, c->host->threads))
            return false;
    return true;
}

/* Products on CUDA skip no zeros, so a NaN or an infinity shows in a result, and is found there. */
static call_reason screen_inputs(computation *c) {
    const matrix_call *call = c->call;
    if ((!is_on_cuda(c) || call->operation == OP_SYEVD) && !has_finite_inputs(c))
        return REASON_NOT_FINITE;
    const bool divides = !is_product(call) && call->operation != OP_SYEVD && !call->a.is_written &&
                         !call->a.without_diagonal;
    for (int64_t j = 0; divides && j < steps_of(call); j++)
        if (!can_divide_by(c, element_of(c, call->a.view, j, j)))
            return REASON_SINGULAR;
    for (int64_t j = 0; call->operation == OP_GETRS && j < steps_of(call); j++) {
        const int64_t pivot =
            call->wide ? ((const int64_t *)call->pivots)[j] : ((const int32_t *)call->pivots)[j];
        if (pivot < 1 || pivot > steps_of(call))
            return REASON_UNUSUAL_ARGUMENTS;
        c->pivots[j] = (int32_t)pivot;
    }
    return REASON_FASTEST;
}

static be_status keep_copy(computation *c, const operand *of, matrix_view *copy, be_error *error) {
    operand to = *of;
    TRY(view_allocate_like(c->host, c, of->view, c->call->precision, &to.view, error));
    operand_assign(&to, of->view, 1, 0, c->call->precision, c->host->threads);
    *copy = to.view;
    return BE_OK;
}

static void restore(const computation *c, const operand *of, matrix_view copy) {
    if (copy.memory)
        operand_assign(of, copy, 1, 0, c->call->precision, c->host->threads);
}

static be_status multiply(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    if (c->gpu && opencl_multiply(c, error) == BE_OK)
        return BE_OK;
    c->gpu = NULL;
    if (call->operation == OP_SYRK) {
        const syrk_call update = call_as_syrk(call);
        return syrk_compute(&syrk_cpu_kernel, c->host, &update, error);
    }
    const gemm_call product = call_as_gemm(call);
    return gemm_compute(&gemm_cpu_kernel, c->host, &product, (be_block){0}, error);
}

/* Whether every pivot stands clear of the rounding errors in its column, and nothing overflowed. */
static bool has_sound_pivots(const computation *c) {
    const matrix_call *call = c->call;
    const int64_t steps = steps_of(call);
    const double noise = 16 * (4 + sqrt((double)steps)) * precision_roundoff(call->precision);
    bool sound = true;
#pragma omp parallel for schedule(static, 16) num_threads(c->host->threads) if (steps > 256) reduction(&& : sound)
    for (int64_t j = 0; j < steps; j++) {
        const double pivot = element_of(c, call->a.view, j, j);
        double largest = 0;
        if (uses_lu(call))
            for (int64_t i = 0; i < j; i++)
                largest = MAX(largest, fabs(element_of(c, call->a.view, i, j)));
        sound = sound && can_divide_by(c, pivot) &&
                (uses_lu(call) ? fabs(pivot) > noise * largest
                               : pivot * pivot > noise * element_of(c, c->old_a, j, j));
    }
    return sound && (!uses_lu(call) || is_on_cuda(c) ||
                     operand_is_finite(&call->a, call->precision, c->host->threads));
}

/* BE_BAD_INPUT if the matrix is singular, or nearly. */
static be_status factorise(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    int32_t info = 0;
    if (c->gpu && opencl_factorise(c, error) != BE_OK) {
        c->gpu = NULL;
        restore(c, &call->a, c->old_a);
    }
    if (!c->gpu && uses_lu(call))
        TRY(lu_compute(&lu_cpu_kernel, c->host,
                       &(lu_call){call->precision, call->a.view, c->diagonal}, error));
    if (!uses_lu(call))
        TRY(cholesky_compute(
            &cholesky_cpu_kernel, c->host,
            &(cholesky_call){call->precision, call->a.view, call->a.triangle, &info}, error));
    return info == 0 && has_sound_pivots(c) ? BE_OK : BE_BAD_INPUT;
}

/* It can fail only before it has changed anything. */
static be_status solve(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    if (uses_lu(call))
        return lu_solve_compute(&lu_solve_cpu_kernel, c->host,
                                &(lu_solve_call){call->precision, call->a.view, c->pivots,
                                                 call->c.view, call->transposed},
                                error);
    const trsm_call once = call_as_trsm(call);
    if (call->operation == OP_TRSM || call->operation == OP_TRTRS)
        return trsm_compute(&trsm_cpu_kernel, c->host, &once, error);
    linalg_context context = {.device = c->host};
    size_t bytes = 0;
    TRY(trsm_cpu_kernel.prepare(c->host, &once, &bytes, error));
    TRY(device_allocate(c->host, bytes, c, &context.workspace, error));
    return cholesky_solve(&trsm_cpu_kernel, &context,
                          &(cholesky_call){call->precision, call->a.view, call->a.triangle, NULL},
                          call->c.view, error);
}

static be_status in_steps(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    if (call->a.is_written)
        TRY(factorise(c, error));
    if (call->c.is_written)
        TRY(is_product(call) ? multiply(c, error) : solve(c, error));
    return BE_OK;
}

static be_status make_call(computation *c, be_error *error) {
#if HAVE_CUDA
    const matrix_call *call = c->call;
    if (is_on_cuda(c)) {
        const be_status status = cuda_make_call(c, error);
        const bool by_vendor = needs_vendor_library(call->operation);
        if (status == BE_OK && call->a.is_written && !by_vendor && !has_sound_pivots(c))
            return BE_BAD_INPUT;
        if (status == BE_OK || status == BE_BAD_INPUT)
            return status;
        c->gpu = NULL;
        if (by_vendor)
            return status;
        restore(c, &call->a, c->old_a);
        restore(c, &call->c, c->old_c);
        if (!has_finite_inputs(c))
            return BE_BAD_INPUT;
    }
#endif
    return in_steps(c, error);
}

static be_status compute(computation *c, be_error *error) {
    const matrix_call *call = c->call;
    if (call->a.is_written)
        TRY(keep_copy(c, &call->a, &c->old_a, error));
    if (call->c.is_read && (c->verify || is_on_cuda(c)))
        TRY(keep_copy(c, &call->c, &c->old_c, error));
    TRY(make_call(c, error));
    const be_status verdict = c->verify ? verify_computation(c, error) : BE_OK;
    c->saw_not_finite = verdict == BE_WRONG && call->c.is_written &&
                        !operand_is_finite(&call->c, call->precision, c->host->threads);
    return verdict;
}

static void store_integer(const matrix_call *call, void *array, int64_t index, int64_t value) {
    if (call->wide)
        ((int64_t *)array)[index] = value;
    else
        ((int32_t *)array)[index] = (int32_t)value;
}

static call_reason screen_and_compute(computation *c) {
    const matrix_call *call = c->call;
    const size_t diagonal_bytes = (size_t)steps_of(call) * precision_bytes(call->precision);
    be_error error;
    if (uses_lu(call) &&
        device_allocate(c->host, 2 * diagonal_bytes, c, &c->diagonal, &error) != BE_OK)
        return REASON_NO_RESOURCES;
    c->pivots = c->diagonal ? (void *)((char *)c->diagonal + diagonal_bytes) : NULL;
    const call_reason objection = screen_inputs(c);
    if (objection != REASON_FASTEST)
        return objection;
    const be_status status = compute(c, &error);
    if (status != BE_OK) {
        restore(c, &call->a, c->old_a);
        restore(c, &call->c, c->old_c);
        /* A factorisation that breaks down makes such values from finite ones. */
        if (c->saw_not_finite && !is_product(call) && status == BE_BAD_INPUT)
            c->saw_not_finite = !has_finite_inputs(c);
        return c->saw_not_finite          ? REASON_NOT_FINITE
               : status == BE_BAD_INPUT   ? REASON_SINGULAR
               : status == BE_WRONG       ? REASON_FAILED_VERIFY
               : status == BE_UNAVAILABLE ? REASON_NO_GPU_FOR_IT
                                          : REASON_NO_RESOURCES;
    }
    for (int64_t j = 0; c->pivots && call->a.is_written && j < steps_of(call); j++)
        store_integer(call, call->pivots, j, c->pivots[j]);
    if (call->operation == OP_SYEVD) {
        reals_set(call->work.first, call->precision, 0, (double)call->work.needed);
        store_integer(call, call->integer_work.first, 0, call->integer_work.needed);
    }
    if (call->info)
        store_integer(call, call->info, 0, 0);
    return REASON_FASTEST;
}

call_reason computation_run(computation *c) {
    enum { MOST_KEPT_BYTES = 64 << 20 };
    const call_reason reason = screen_and_compute(c);
    device_release_owned(c->host, c);
    if (c->call->bytes > MOST_KEPT_BYTES)
        device_trim(c->host);
    return reason;
}
