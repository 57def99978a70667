/* Checks C = A B in quadratic time, by comparing C x with A (B x) for random vectors x whose
 * elements have magnitudes in [1, 2), so that no element of C can hide. The sums are compensated
 * doubles, and share nothing with any variant.
 *
 * Row i's residual is divided by the size that (C x)_i typically has,
 *     typical_i = 1.5 |row i of A|_2 |B|_F / sqrt(k).
 * On signed random input, rounding errors add like a random walk, and the quotient has a standard
 * deviation of about 0.3 sqrt(k) u. The tolerance is (12 + 3 sqrt(k)) u. One element off by 1%
 * gives 0.007 / sqrt(n) or more, which is over the f32 tolerance up to n = 32768.
 *
 * A user's matrices may be anything, so they get the rigorous bound
 *     gamma_k (|A| |B| |x|)_i, where gamma_k = k u / (1 - k u),
 * plus what underflow can lose. */
#include "workloads/gemm/check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/reals.h"

enum { PROBES = 2, WORTH_THREADS = 1 << 16 };

/* One element of each probe vector, or of its image under a matrix. */
typedef struct probe {
    double value[PROBES];
    double bound; /* the same sum over absolute values */
    double norm;  /* of the matrix's row */
} probe;

typedef struct reference {
    probe *x, *bx, *abx;
} reference;

size_t gemm_reference_bytes(const gemm_shape *shape) {
    return memory_bytes(shape->n + shape->k + shape->m, 1, sizeof(probe));
}

static reference reference_of(const be_problem *problem) {
    const gemm_shape *shape = problem->shape;
    probe *x = problem->arrays[GEMM_REFERENCE].input;
    return (reference){x, x + shape->n, x + shape->n + shape->k};
}

/* Knuth's two-sum keeps what each addition rounds off. */
static probe multiply_row(const void *matrix, be_precision precision, int64_t row, int64_t columns,
                          const probe *x) {
    probe image = {0};
    double lost[PROBES] = {0};
    for (int64_t j = 0; j < columns; j++) {
        const double element = reals_get(matrix, precision, (size_t)(row * columns + j));
        for (int p = 0; p < PROBES; p++) {
            const double term = element * x[j].value[p];
            const double sum = image.value[p] + term;
            const double taken = sum - image.value[p];
            lost[p] += (image.value[p] - (sum - taken)) + (term - taken);
            image.value[p] = sum;
        }
        image.bound += fabs(element) * x[j].bound;
        image.norm += element * element;
    }
    for (int p = 0; p < PROBES; p++)
        image.value[p] += lost[p];
    image.norm = sqrt(image.norm);
    return image;
}

static void multiply(const void *matrix, be_precision precision, int64_t rows, int64_t columns,
                     const probe *x, probe *image) {
#pragma omp parallel for schedule(static) if (rows * columns > WORTH_THREADS)
    for (int64_t i = 0; i < rows; i++)
        image[i] = multiply_row(matrix, precision, i, columns, x);
}

void gemm_make_reference(const be_problem *problem, uint64_t seed) {
    const gemm_shape *shape = problem->shape;
    const reference r = reference_of(problem);
    for (int64_t j = 0; j < shape->n; j++) {
        r.x[j] = (probe){.bound = 2};
        for (int p = 0; p < PROBES; p++) {
            const double draw = random_signed(seed, (uint64_t)(j * PROBES + p));
            r.x[j].value[p] = draw + copysign(1, draw);
        }
    }
    multiply(problem->arrays[GEMM_B].input, problem->precision, shape->k, shape->n, r.x, r.bx);
    multiply(problem->arrays[GEMM_A].input, problem->precision, shape->m, shape->k, r.bx, r.abx);
}

be_status gemm_require_checkable(const be_problem *problem, be_error *error) {
    const gemm_shape *shape = problem->shape;
    const double largest = problem->precision == BE_F32 ? (double)FLT_MAX : DBL_MAX;
    for (int64_t i = 0; i < shape->m; i++)
        if (!(reference_of(problem).abx[i].bound <= largest))
            return BE_FAIL(error, BE_UNAVAILABLE,
                           "row %" PRId64
                           " of the product may overflow %s, so it cannot be checked",
                           i + 1, precision_names[problem->precision]);
    return BE_OK;
}

static double rigorous_tolerance(const be_problem *problem, const probe *expected) {
    const gemm_shape *shape = problem->shape;
    const double k = (double)shape->k;
    const double ku = fmin(k * precision_roundoff(problem->precision), 0.5);
    const double tiny = problem->precision == BE_F32 ? (double)FLT_MIN : DBL_MIN;
    return (ku / (1 - ku) + 4 * DBL_EPSILON) * expected->bound + 2 * k * (double)shape->n * tiny;
}

be_status gemm_check(const be_job *job, be_check *check, be_error *error) {
    const be_problem *problem = job->problem;
    const gemm_shape *shape = problem->shape;
    const reference r = reference_of(problem);
    const double root_k = sqrt((double)shape->k);
    const double tight = (12 + 3 * root_k) * precision_roundoff(problem->precision);
    double b_norm = 0;
    for (int64_t p = 0; p < shape->k; p++)
        b_norm = hypot(b_norm, r.bx[p].norm);

    double worst = 0;
    int64_t first_wrong = shape->m;
#pragma omp parallel for schedule(static) reduction(max                                            \
                                                    : worst)                                       \
    reduction(min                                                                                  \
              : first_wrong) if (shape->m * shape->n > WORTH_THREADS)
    for (int64_t i = 0; i < shape->m; i++) {
        const probe got =
            multiply_row(problem->arrays[GEMM_C].output, problem->precision, i, shape->n, r.x);
        const double typical = 1.5 * r.abx[i].norm * b_norm / root_k;
        const double tolerance =
            shape->generated ? tight * typical : rigorous_tolerance(problem, &r.abx[i]);
        for (int p = 0; p < PROBES; p++) {
            const double residual = fabs(got.value[p] - r.abx[i].value[p]);
            if (!(residual <= tolerance))
                first_wrong = MIN(first_wrong, i);
            if (residual != 0)
                worst = fmax(worst, isnan(residual) ? (double)INFINITY : residual / typical);
        }
    }
    check->error = worst;
    if (first_wrong == shape->m)
        return BE_OK;
    if (isinf(worst))
        return BE_FAIL(error, BE_WRONG,
                       "row %" PRId64 " of the product is not finite or not written",
                       first_wrong + 1);
    return BE_FAIL(error, BE_WRONG, "row %" PRId64 " of the product is wrong (error %.2g)",
                   first_wrong + 1, worst);
}
