/* Checks P M = L U in quadratic time, by comparing (y L) U with (y P) M for random row vectors y
 * whose elements have magnitudes in [1, 2). The sums are compensated doubles, and share nothing
 * with any variant. L must be bounded as pivoting bounds it, and the answer must be U's diagonal.
 *
 * Column j's residual is divided by the size that a random walk over its terms l_ik u_kj has,
 *     typical_j = 1.5 sqrt(sum over k of |column k of L|_2^2 u_kj^2).
 * On signed random input each rounding error is about u times one such term, so the quotient is a
 * few u at any n. One element of L or U that is off by 1% gives about 0.01 / n or more, which is
 * over the f32 tolerance up to n = 8192.
 *
 * A user's matrix may be anything, so it gets the rigorous bound gamma_n (|y| |L| |U|)_j, where
 * gamma_n = n u / (1 - n u), plus what underflow can lose. */
#include "workloads/det/check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/reals.h"
#include "workloads/det/growth.h"

enum { PROBES = 3, WORTH_THREADS = 256, TOLERANCE = 16 };

/* One element of each probe vector, or of its product with a matrix. */
typedef struct probe {
    double value[PROBES];
    double bound;   /* the same sum over absolute values */
    double squares; /* and over squares */
    double largest; /* of the matrix's elements that went into it */
} probe;

/* start + sum of y_i column_i over [first, end). Knuth's two-sum keeps what additions round off. */
static probe multiply(probe start, const probe *y, const det_call *call, const void *matrix,
                      int64_t column, int64_t first, int64_t end) {
    probe image = start;
    double lost[PROBES] = {0};
    for (int64_t i = first; i < end; i++) {
        const double element = reals_get(matrix, call->precision, (size_t)(i + column * call->n));
        for (int p = 0; p < PROBES; p++) {
            const double term = element * y[i].value[p];
            const double sum = image.value[p] + term;
            const double taken = sum - image.value[p];
            lost[p] += (image.value[p] - (sum - taken)) + (term - taken);
            image.value[p] = sum;
        }
        image.bound += fabs(element) * y[i].bound;
        image.squares += element * element * y[i].squares;
        image.largest = MAX(image.largest, fabs(element));
    }
    for (int p = 0; p < PROBES; p++)
        image.value[p] += lost[p];
    return image;
}

static be_status check_answer(const det_call *factors, be_error *error) {
    for (int64_t j = 0; j < factors->n; j++) {
        if (factors->pivots[j] <= j || factors->pivots[j] > factors->n)
            return BE_FAIL(error, BE_WRONG, "pivot %" PRId64 " is out of range or not written",
                           j + 1);
        if (reals_get(factors->diagonal, factors->precision, (size_t)j) !=
            reals_get(factors->matrix, factors->precision, (size_t)(j + j * factors->n)))
            return BE_FAIL(error, BE_WRONG,
                           "element %" PRId64 " of the diagonal is not finite or not U's", j + 1);
    }
    return BE_OK;
}

/* Makes y P, and y from it by the same exchanges that turn M into P M. */
static void make_probes(const det_call *factors, probe *yp, probe *y) {
    for (int64_t i = 0; i < factors->n; i++) {
        yp[i] = (probe){.bound = 2, .squares = 1.5 * 1.5};
        for (int p = 0; p < PROBES; p++) {
            const double draw = random_signed(0xDE7, (uint64_t)(i * PROBES + p));
            yp[i].value[p] = draw + copysign(1, draw);
        }
        y[i] = yp[i];
    }
    for (int64_t j = 0; j < factors->n; j++) {
        const probe held = y[j];
        y[j] = y[factors->pivots[j] - 1];
        y[factors->pivots[j] - 1] = held;
    }
}

static be_status multiply_by_l(const det_call *factors, const probe *y, probe *yl,
                               be_error *error) {
    const int64_t n = factors->n;
#pragma omp parallel for schedule(static, 16) if (n > WORTH_THREADS)
    for (int64_t k = 0; k < n; k++)
        yl[k] = multiply(y[k], y, factors, factors->matrix, k, k + 1, n);
    for (int64_t k = 0; k < n; k++)
        if (yl[k].largest > DET_LARGEST_MULTIPLIER)
            return BE_FAIL(error, BE_WRONG, "pivot %" PRId64 " is not the largest of its column",
                           k + 1);
    return BE_OK;
}

static double rigorous_tolerance(const det_call *factors, const probe *got) {
    const double n = (double)factors->n;
    const double nu = fmin((n + 1) * precision_roundoff(factors->precision), 0.5);
    const double tiny = factors->precision == BE_F32 ? (double)FLT_MIN : DBL_MIN;
    return (nu / (1 - nu) + 4 * DBL_EPSILON) * got->bound + 2 * n * tiny * (n + got->largest);
}

static be_status compare_columns(const be_problem *problem, const probe *yp, const probe *yl,
                                 be_check *check, be_error *error) {
    const det_shape *shape = problem->shape;
    const det_call factors = det_outputs_of(problem);
    const void *input = problem->arrays[DET_MATRIX].input;
    const double tight = TOLERANCE * precision_roundoff(problem->precision);
    const int64_t n = shape->n;
    double worst = 0;
    int64_t first_wrong = n;
    /* clang-format off */
#pragma omp parallel for schedule(static, 16) if (n > WORTH_THREADS) \
    reduction(max : worst) reduction(min : first_wrong)
    /* clang-format on */
    for (int64_t j = 0; j < n; j++) {
        const probe got = multiply((probe){0}, yl, &factors, factors.matrix, j, 0, j + 1);
        const probe want = multiply((probe){0}, yp, &factors, input, j, 0, n);
        const double size = shape->generated ? sqrt(got.squares) : got.bound;
        const double tolerance =
            shape->generated ? tight * size : rigorous_tolerance(&factors, &got);
        for (int p = 0; p < PROBES; p++) {
            const double residual = fabs(got.value[p] - want.value[p]);
            if (!(residual <= tolerance && isfinite(tolerance)))
                first_wrong = MIN(first_wrong, j);
            if (residual != 0)
                worst = fmax(worst, isfinite(residual) ? residual / size : (double)INFINITY);
        }
    }
    check->error = worst;
    if (first_wrong == n)
        return BE_OK;
    if (isinf(worst))
        return BE_FAIL(error, BE_WRONG, "the factors are not finite, from column %" PRId64,
                       first_wrong + 1);
    return BE_FAIL(error, BE_WRONG,
                   "column %" PRId64 " of the factors' product is not the matrix's (error %.2g)",
                   first_wrong + 1, worst);
}

static be_status check_factors(const be_job *job, be_check *check, be_error *error) {
    const det_call factors = det_outputs_of(job->problem);
    check->error = INFINITY;
    TRY(check_answer(&factors, error));
    probe *yp = memory_allocate(memory_bytes(3, factors.n, sizeof *yp), "the check", error);
    if (!yp)
        return BE_NO_MEMORY;
    probe *y = yp + factors.n;
    probe *yl = y + factors.n;
    make_probes(&factors, yp, y);
    be_status status = multiply_by_l(&factors, y, yl, error);
    if (status == BE_OK)
        status = compare_columns(job->problem, yp, yl, check, error);
    free(yp);
    TRY(status);

    const det_value value = det_value_of(&factors);
    be_add_fact(&check->metrics, "sign", "%d", det_sign(value));
    if (det_sign(value) != 0)
        be_add_fact(&check->metrics, "log_abs_det", "%.17g", det_log_abs(value));
    return BE_OK;
}

/* A variant is not to blame where right elimination overflows too. Finding that out takes cubic
 * time, so it is done only for a file that has failed. */
be_status det_check(const be_job *job, be_check *check, be_error *error) {
    const det_shape *shape = job->problem->shape;
    const be_status status = check_factors(job, check, error);
    be_error excuse;
    if (status == BE_WRONG && !shape->generated &&
        det_require_modest_growth(job->problem, &excuse) == BE_UNAVAILABLE)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", excuse.message);
    return status;
}
