/* The functions that factorise a square matrix. */
#include <math.h>

#include "api/arguments.h"
#include "api/call_scope.h"
#include "core/reals.h"
#include "workloads/cholesky/cholesky.h"
#include "workloads/linear_system.h"
#include "workloads/solve/residual.h"
#include "workloads/solve/solve.h"

static dispatch_key det_key(be_precision precision, int64_t n) {
    be_problem problem = {.precision = precision};
    det_shape shape = {.n = n};
    det_define(&problem, &shape);
    return dispatch_key_of(&det_workload, &problem, USED_ONCE);
}

static det_method det_method_of(const method *m, be_precision precision) {
    return (det_method){m->device, m->host, m->variant, m->block, precision};
}

be_status be_det(be_context *context, be_precision precision, int64_t n, const void *a,
                 be_determinant *determinant, be_error *error) {
    ALLOW_NULL_ERROR;
    BEGIN_CALL(scope);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(determinant);
    TRY(require_shape(precision, n, n, error));
    const dispatch_key key = det_key(precision, n);
    call_scope_start_team(&scope, context, key.work);
    method m;
    TRY(context_choose(context, &key, &m, error));
    det_result found;
    be_status status = BE_OK;
    do {
        const det_method how = det_method_of(&m, precision);
        status = det_compute(&how, &(det_matrix){precision, n, a}, &found, error);
    } while (context_falls_back(context, &key, status, &m));
    TRY(status);
    *determinant = (be_determinant){det_sign(found.value), found.digits, found.singular,
                                    det_log_abs(found.value), found.condition};
    return BE_OK;
}

static be_status solve_with_care(be_context *context, const linear_system *system,
                                 be_solution *solution, be_error *error) {
    const dispatch_key key = det_key(system->precision, system->n);
    method m;
    TRY(context_choose(context, &key, &m, error));
    system_accuracy found;
    be_status status = BE_OK;
    do {
        const det_method how = det_method_of(&m, system->precision);
        status = linear_system_solve(&how, system, &found, error);
    } while (context_falls_back(context, &key, status, &m));
    if (status == BE_OK && solution)
        *solution = (be_solution){found.digits, found.residual, found.condition};
    return status;
}

/* `to` gets the transpose of `from`, which has that many rows and columns. False if a value is not
 * finite. */
static bool transpose(void *to, const void *from, be_precision precision, int64_t rows,
                      int64_t columns) {
    enum { BAND = 16 };
    bool finite = true;
#pragma omp parallel for schedule(static) if (rows * columns > 1 << 16) reduction(&& : finite)
    for (int64_t top = 0; top < rows; top += BAND)
        for (int64_t j = 0; j < columns; j++)
            for (int64_t i = top; i < MIN(top + BAND, rows); i++) {
                const double value = reals_get(from, precision, (size_t)(i * columns + j));
                reals_set(to, precision, (size_t)(j * rows + i), value);
                finite = finite && isfinite(value);
            }
    return finite;
}

/* Pivots of very different sizes come from a singular matrix, bad scales or growth. */
static bool has_even_pivots(const be_problem *problem) {
    double least = INFINITY;
    double most = 0;
    for (int64_t j = 0; j < problem->size; j++) {
        const double size =
            fabs(reals_get(problem->arrays[SOLVE_PIVOTS].output, problem->precision, (size_t)j));
        if (!isnormal(size))
            return false;
        least = MIN(least, size);
        most = MAX(most, size);
    }
    return least / most > (problem->precision == BE_F32 ? 1e-4 : 1e-6);
}

/* The workload's right-hand sides lie one after another. */
static be_status solve_plainly(const method *m, be_problem *problem, const linear_system *system,
                               bool *sound, be_error *error) {
    for (be_array *array = problem->arrays; array <= problem->arrays + SOLVE_PIVOTS; array++)
        TRY(device_allocate(m->host, array->bytes, problem, &array->output, error));
    be_array *vectors = &problem->arrays[SOLVE_VECTORS];
    problem->arrays[SOLVE_MATRIX].input = as_input(system->a);
    vectors->input = vectors->output;
    if (!transpose(vectors->input, system->b, system->precision, system->n, system->rhs))
        return BE_OK;
    TRY(job_compute(m->device, m->variant, problem, m->block, error));
    if (!has_even_pivots(problem) ||
        !transpose(system->x, vectors->output, system->precision, system->rhs, system->n))
        return BE_OK;
    return solve_fits_equations(m->host, system, sound, error);
}

be_status be_solve(be_context *context, be_precision precision, int64_t n, int64_t rhs,
                   const void *a, const void *b, void *x, be_solution *solution, be_error *error) {
    ALLOW_NULL_ERROR;
    BEGIN_CALL(scope);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    REQUIRE_GIVEN(x);
    TRY(require_shape(precision, n, n, error));
    TRY(require_shape(precision, n, rhs, error));
    be_problem problem = {.precision = precision};
    solve_shape shape = {.n = n, .rhs = rhs};
    solve_define(&problem, &shape);
    const size_t bytes = problem.arrays[SOLVE_VECTORS].bytes;
    TRY(require_no_overlap(x, bytes, a, problem.arrays[SOLVE_MATRIX].bytes, error));
    TRY(require_no_overlap(x, bytes, b, bytes, error));
    call_scope_start_team(&scope, context, problem.work);

    const linear_system system = {precision, n, rhs, a, b, x};
    bool sound = false;
    if (!solution && context->options.backend != BE_OPENCL) {
        const dispatch_key key = dispatch_key_of(&solve_workload, &problem, USED_ONCE);
        method m;
        TRY(context_choose(context, &key, &m, error));
        be_status status = BE_OK;
        do {
            status = solve_plainly(&m, &problem, &system, &sound, error);
            device_release_owned(m.host, &problem);
        } while (context_falls_back(context, &key, status, &m));
        TRY(status);
    }
    return sound ? BE_OK : solve_with_care(context, &system, solution, error);
}

be_status be_cholesky(be_context *context, be_precision precision, int64_t n, const void *a,
                      void *l, be_error *error) {
    ALLOW_NULL_ERROR;
    BEGIN_CALL(scope);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(l);
    TRY(require_shape(precision, n, n, error));
    be_problem problem = {.precision = precision};
    cholesky_shape shape = {.n = n, .triangle = UPPER_TRIANGLE};
    int32_t info = 0;
    cholesky_define(&problem, &shape);
    be_array *matrix = &problem.arrays[CHOLESKY_MATRIX];
    TRY(require_no_overlap(l, matrix->bytes, a, matrix->bytes, error));
    matrix->input = as_input(a);
    matrix->output = l;
    problem.arrays[CHOLESKY_INFO].output = &info;
    call_scope_start_team(&scope, context, problem.work);
    TRY(context_compute(context, &cholesky_workload, &problem, error));
    /* A value that is not finite reaches the diagonal of its row. */
    for (int64_t j = 0; j < n && info == 0; j++)
        if (!isfinite(reals_get(l, precision, (size_t)(j * (n + 1)))))
            info = (int32_t)j + 1;
    if (info == 0)
        return BE_OK;
    return BE_FAIL(
        error, BE_BAD_INPUT,
        "the first %" PRId32 " rows and columns are not positive definite, or not finite", info);
}
