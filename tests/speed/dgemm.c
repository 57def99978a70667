/* A program that only calls its library's dgemm, for comparing what can be preloaded into it.
 * Usage: dgemm N... */
#include <stdio.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/random.h"

enum { FIRST_CALLS = 40, MOST_FIRST_SECONDS = 2, SAMPLES = 7 };

void dgemm_(const char *of_a, const char *of_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc);

static double time_call(int n, double *matrices) {
    const size_t area = (size_t)n * (size_t)n;
    const double one = 1;
    const double zero = 0;
    const double start = clock_now();
    dgemm_("N", "N", &n, &n, &n, &one, matrices, &n, matrices + area, &n, &zero,
           matrices + 2 * area, &n);
    return clock_now() - start;
}

static int ascending(const void *x, const void *y) {
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

int main(int count, char **words) {
    for (int word = 1; word < count; word++) {
        const int n = (int)strtol(words[word], NULL, 10);
        const size_t elements = 3 * (size_t)n * (size_t)n;
        double *matrices = malloc(elements * sizeof *matrices);
        if (!matrices)
            return 1;
        for (size_t i = 0; i < elements; i++)
            matrices[i] = random_signed(1, i);
        double spent = 0;
        for (int call = 0; call < FIRST_CALLS && spent < MOST_FIRST_SECONDS; call++)
            spent += time_call(n, matrices);
        double seconds[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++)
            seconds[sample] = time_call(n, matrices);
        qsort(seconds, SAMPLES, sizeof *seconds, ascending);
        printf("n = %d: %.2f ms\n", n, 1e3 * seconds[SAMPLES / 2]);
        free(matrices);
    }
    return 0;
}
