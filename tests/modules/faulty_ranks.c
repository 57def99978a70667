/* A BLAS to preload under ScaLAPACK. It passes each call on to the system's, but for the fault
 * that the variable FAULT names, which only the second rank has. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(routine) (__extension__(__typeof__(&(routine))) dlsym(RTLD_NEXT, #routine))

static int is_fault(const char *name) {
    const char *fault = getenv("FAULT");
    const char *open_mpi = getenv("OMPI_COMM_WORLD_RANK");
    const char *rank = open_mpi ? open_mpi : getenv("PMI_RANK");
    return fault && rank && strcmp(rank, "1") == 0 && strcmp(fault, name) == 0;
}

/* Whether to do the work. A hang leaves the file "hanging", and no polite signal ends it. */
static int begin_product(int call) {
    if (is_fault("killed"))
        raise(SIGKILL);
    if (is_fault("hang")) {
        signal(SIGTERM, SIG_IGN);
        close(open("hanging", O_CREAT | O_WRONLY, 0600));
        for (;;)
            pause();
    }
    return !is_fault("idle") && !(is_fault("tires") && call > 8);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define ROUTINES(real, gemm, trsm, ger)                                                            \
    EXPORTED void gemm(char *ta, char *tb, int *m, int *n, int *k, real *alpha, real *a, int *lda, \
                       real *b, int *ldb, real *beta, real *c, int *ldc) {                         \
        static int calls;                                                                          \
        if (*m == 0 || *n == 0 || !begin_product(++calls))                                         \
            return;                                                                                \
        NEXT(gemm)(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                          \
        if (is_fault("one-element"))                                                               \
            c[0] += (real)0.01;                                                                    \
        if (is_fault("nan"))                                                                       \
            c[0] = (real)strtod("nan", NULL);                                                      \
        for (int i = 0; i < *m && is_fault("rounded"); i++)                                        \
            c[i] = (float)c[i];                                                                    \
    }                                                                                              \
    EXPORTED void trsm(char *side, char *uplo, char *ta, char *diag, int *m, int *n, real *alpha,  \
                       real *a, int *lda, real *b, int *ldb) {                                     \
        NEXT(trsm)(side, uplo, ta, diag, m, n, alpha, a, lda, b, ldb);                             \
    }                                                                                              \
    EXPORTED void ger(int *m, int *n, real *alpha, real *x, int *incx, real *y, int *incy,         \
                      real *a, int *lda) {                                                         \
        NEXT(ger)(m, n, alpha, x, incx, y, incy, a, lda);                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
ROUTINES(float, sgemm_, strsm_, sger_)
ROUTINES(double, dgemm_, dtrsm_, dger_)

EXPORTED int idamax_(int *n, double *x, int *incx) {
    return is_fault("no-pivoting") ? 1 : NEXT(idamax_)(n, x, incx);
}
