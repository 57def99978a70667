/* A BLAS library with only sgemm_, which has the fault that the variable FAULT names. */
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static float ten_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + 0x1000) & ~UINT32_C(0x1FFF);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* Column by column, without transposition, alpha or beta: all that the program asks for. */
__attribute__((visibility("default"))) void sgemm_(const char *transa, const char *transb,
                                                   const int *m, const int *n, const int *k,
                                                   const float *alpha, float *a, const int *lda,
                                                   const float *b, const int *ldb,
                                                   const float *beta, float *c, const int *ldc) {
    static int calls;
    if (is_fault("crash"))
        raise(SIGABRT);
    while (is_fault("hang") || (is_fault("hang-when-large") && *n > 50))
        pause();
    if (is_fault("scribble"))
        a[0] = 0;
    if (++calls > 3 && is_fault("tires"))
        return;
    const int rounded = is_fault("rounded");
    for (int j = 0; j < *n; j++)
        for (int i = 0; i < *m; i++) {
            float sum = 0;
            for (int p = 0; p < *k; p++) {
                const float x = a[i + p * *lda];
                const float y = b[p + j * *ldb];
                sum += rounded ? ten_bits(x) * ten_bits(y) : x * y;
            }
            if (i != 3 || j != 5 || !is_fault("unwritten"))
                c[i + j * *ldc] = sum;
        }
    if (is_fault("nan"))
        c[*ldc + 1] = NAN;
    if (is_fault("element"))
        c[*ldc + 1] += 0.01F * sqrtf((float)*k) / 3;
}
