#include "offload/engine/library.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/text.h"
#include "linalg/gemm/gemm.h"

/* Libraries use one thread for such a product, so a busy machine does not make them seem slow. */
enum { SIDE = 64, CBLAS_BY_COLUMNS = 102, CBLAS_AS_IT_IS = 111 };

static any_function *function_of(const intercepted_call *call, const char *name) {
    void *found = call->library ? dlsym(call->library, name) : NULL;
    dlerror();
    any_function *function = NULL;
    memcpy(&function, &found, sizeof found);
    return function;
}

/* Another routine of the same library and form, such as scipy_cblas_isamax64_. */
static any_function *sibling(const intercepted_call *call, const char *name) {
    const char *symbol = call->symbol->name;
    const char *own = routines[call->symbol->routine].name;
    const char *place = strstr(symbol, own);
    char wanted[64];
    TEXT_SET(wanted, "%.*s%s%s", (int)(place - symbol), symbol, name, place + strlen(own));
    return function_of(call, wanted);
}

static thread_query *query_of_openblas(const intercepted_call *call, const char *what) {
    char name[64];
    TEXT_SET(name, "%sopenblas_get_%s%s", strstr(call->symbol->name, "scipy_") ? "scipy_" : "",
             what, call->symbol->wide ? "64_" : "");
    return (thread_query *)function_of(call, name);
}

thread_query *library_thread_query(const intercepted_call *call) {
    thread_query *is_parallel = query_of_openblas(call, "parallel");
    return is_parallel && is_parallel() ? query_of_openblas(call, "num_threads") : NULL;
}

/* The second count is 3 in 32 bits. In 64 it is negative, for which there is no largest element. */
integer_width library_integer_width(const intercepted_call *call) {
    static const double x[] = {1, 2, 1};
    if (call->symbol->wide)
        return INTEGERS_64;
    any_function *iamax = sibling(call, "idamax");
    const int64_t counts[] = {3, 3 - (INT64_C(1) << 32)};
    bool found[2] = {false, false};
    for (size_t i = 0; iamax && i < COUNT_OF(counts); i++)
        found[i] = call->symbol->cblas
                       ? ((int32_t(*)(int64_t, const double *, int64_t))iamax)(counts[i], x, 1) == 1
                       : ((int32_t(*)(const int64_t *, const double *, const int64_t *))iamax)(
                             &counts[i], x, &(int64_t){1}) == 2;
    return !found[0] ? INTEGERS_UNKNOWN : found[1] ? INTEGERS_32 : INTEGERS_64;
}

/* A library with 32-bit integers reads the low halves. */
static void call_gemm(any_function *gemm, bool cblas, const double *a, double *c) {
    typedef void in_fortran(const char *, const char *, const int64_t *, const int64_t *,
                            const int64_t *, const double *, const double *, const int64_t *,
                            const double *, const int64_t *, const double *, double *,
                            const int64_t *, size_t, size_t);
    typedef void in_c(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, double, const double *,
                      int64_t, const double *, int64_t, double, double *, int64_t);
    const int64_t n = SIDE;
    if (cblas)
        ((in_c *)gemm)(CBLAS_BY_COLUMNS, CBLAS_AS_IT_IS, CBLAS_AS_IT_IS, n, n, n, 1, a, n, a, n, 0,
                       c, n);
    else
        ((in_fortran *)gemm)("N", "N", &n, &n, &n, &(double){1}, a, &n, a, &n, &(double){0}, c, &n,
                             1, 1);
}

product_rates library_time_products(const intercepted_call *call, be_device *serial) {
    enum { TRIES = 16, CELLS = SIDE * SIDE };
    const double flops = 2.0 * SIDE * CELLS;
    any_function *gemm = sibling(call, "dgemm");
    double *a = malloc(sizeof(double[2][CELLS]));
    product_rates rates = {0, 0};
    for (int i = 0; a && i < CELLS; i++)
        a[i] = 1 + i % 7;
    for (int i = 0; a && i < TRIES; i++) {
        const gemm_call product = {BE_F64,
                                   1,
                                   0,
                                   view_of(a, SIDE, SIDE),
                                   view_of(a, SIDE, SIDE),
                                   view_of(a + CELLS, SIDE, SIDE),
                                   false};
        be_error error;
        double start = clock_now();
        if (gemm_compute(&gemm_cpu_kernel, serial, &product, (be_block){0}, &error) == BE_OK)
            rates.one_core = fmax(rates.one_core, flops / (clock_now() - start));
        start = clock_now();
        if (gemm) {
            call_gemm(gemm, call->symbol->cblas, a, a + CELLS);
            rates.original = fmax(rates.original, flops / (clock_now() - start));
        }
    }
    free(a);
    return rates;
}
