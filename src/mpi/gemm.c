/* C = A B by pgemm. It is checked as workloads/gemm/check.c does it, from the other side: y C
 * against (y A) B, within (12 + 3 sqrt(n)) u of the size that such a sum typically has. */
#include <math.h>

#include "core/names.h"
#include "mpi/operation.h"
#include "workloads/gemm/gemm.h"

enum { LEFT, RIGHT, PRODUCT };

/* Matrices here are the transposes of the other back ends', so the factors change places. */
enum { LEFT_SEED = 4, RIGHT_SEED = 3 };

/* ScaLAPACK's own answer, 32, makes products too thin for a tuned BLAS to reach its speed. */
int pilaenv_(const int *context, const char *precision) {
    (void)context;
    (void)precision;
    return 2 * MATRIX_BLOCK;
}

static void generate(const share *s) {
    const layout *l = &s->layout;
    matrix_generate(l, s->matrices[LEFT], LEFT_SEED);
    matrix_generate(l, s->matrices[RIGHT], RIGHT_SEED);
    probes_draw(s->y, l->n);
    probes_multiply(s->y, l, s->matrices[LEFT], PART_WHOLE, s->middle);
    probes_multiply(s->middle, l, s->matrices[RIGHT], PART_WHOLE, s->wanted);
}

static void reset(const share *s) {
    matrix_poison(&s->layout, s->matrices[PRODUCT]);
}

static void run(const share *s) {
    const int *n = &s->layout.n;
    const descriptor *d = &s->layout.descriptor;
    void *const *m = s->matrices;
    const int first = 1;
    if (s->layout.precision == BE_F32)
        psgemm_("N", "N", n, n, n, &(const float){1}, m[LEFT], &first, &first, d, m[RIGHT], &first,
                &first, d, &(const float){0}, m[PRODUCT], &first, &first, d);
    else
        pdgemm_("N", "N", n, n, n, &(const double){1}, m[LEFT], &first, &first, d, m[RIGHT], &first,
                &first, d, &(const double){0}, m[PRODUCT], &first, &first, d);
}

static be_status check_product(const share *s, be_check *check, be_error *error) {
    const layout *l = &s->layout;
    const double tolerance = (12 + 3 * sqrt(l->n)) * precision_roundoff(l->precision);
    probes_multiply(s->y, l, s->matrices[PRODUCT], PART_WHOLE, s->got);
    return probes_compare(s->wanted, s->got, l->n, tolerance, "the product", &check->error, error);
}

const operation gemm_operation = {&gemm_workload, PRODUCT + 1, generate, reset, run, check_product};
