/* Times the back end `auto` against fixed choices, from the caller's arrays back to them.
 * Do a `breakeven run` first, so that `auto` knows the machine. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <breakeven/breakeven.h>

enum { LARGEST = 3000, ROUNDS = 15 };

typedef enum job { GEMM_F32, GEMM_F64, DET_F64, JOBS } job;
static const char *const job_names[JOBS] = {"gemm f32", "gemm f64", "det f64"};

typedef struct choice {
    const char *backend, *variant;
    be_context *context; /* NULL where this machine lacks the back end */
} choice;

static choice choices[] = {
    {"auto", NULL, NULL},     {"openmp", "tuned", NULL}, {"cuda", "tuned", NULL},
    {"cuda", "tensor", NULL}, {"cuda", "cublas", NULL},  {"cuda", "cusolver", NULL},
};
enum { CHOICES = sizeof choices / sizeof *choices };

static float floats[2][LARGEST * LARGEST];
static double doubles[2][LARGEST * LARGEST];
static double product[LARGEST * LARGEST];

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static be_status call(be_context *context, job j, int n) {
    be_determinant determinant;
    if (j == GEMM_F32)
        return be_gemm(context, BE_F32, n, n, n, floats[0], floats[1], product, NULL);
    if (j == GEMM_F64)
        return be_gemm(context, BE_F64, n, n, n, doubles[0], doubles[1], product, NULL);
    return be_det(context, BE_F64, n, doubles[0], &determinant, NULL);
}

/* The mean of the calls that fill `seconds`; infinite for a choice that lacks the job. */
static double time_calls(be_context *context, job j, int n, double seconds) {
    const double start = now();
    int calls = 0;
    do {
        if (!context || call(context, j, n) != BE_OK)
            return INFINITY;
        calls++;
    } while (now() - start < seconds);
    return (now() - start) / calls;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The choices take turns, and each first waits out the threads that the last one left spinning. */
static void compare(job j, int n) {
    double seconds[CHOICES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < CHOICES; i++) {
            time_calls(choices[i].context, j, n, 0.01);
            seconds[i][round] = time_calls(choices[i].context, j, n, 0.01);
        }
    int best = 1;
    for (int i = 0; i < CHOICES; i++) {
        qsort(seconds[i], ROUNDS, sizeof(double), ascending);
        if (i > 0 && seconds[i][ROUNDS / 2] < seconds[best][ROUNDS / 2])
            best = i;
    }
    const char *chosen = be_last_choice(choices[0].context);
    printf("%-8s %5d  %-13.*s %9.1f  %6s/%-8s %9.1f  %.2f\n", job_names[j], n,
           (int)strcspn(chosen, " "), chosen, 1e6 * seconds[0][ROUNDS / 2], choices[best].backend,
           choices[best].variant, 1e6 * seconds[best][ROUNDS / 2],
           seconds[0][ROUNDS / 2] / seconds[best][ROUNDS / 2]);
}

int main(void) {
    for (int i = 0; i < CHOICES; i++) {
        const be_options options = {.size = sizeof options,
                                    .backend = choices[i].backend,
                                    .variant = choices[i].variant,
                                    .use_profile = true};
        be_error error;
        if (be_open(&options, &choices[i].context, &error) != BE_OK)
            fprintf(stderr, "%s\n", error.message);
    }
    if (!choices[0].context)
        return 1;
    uint64_t bits = 1;
    for (int matrix = 0; matrix < 2; matrix++)
        for (int i = 0; i < LARGEST * LARGEST; i++) {
            bits = bits * 6364136223846793005U + 1;
            doubles[matrix][i] = floats[matrix][i] = (float)(bits >> 40) * 0x1p-23F - 1;
        }

    static const int sizes[] = {LARGEST, 1500, 1000, 700, 500, 400, 300, 200, 100, 50};
    puts("job          n  auto                 us  the best fixed         us  ratio");
    for (job j = 0; j < JOBS; j++) {
        time_calls(choices[0].context, j, LARGEST, 1); /* long enough to pay for a GPU's start */
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            compare(j, sizes[i]);
    }
    for (int i = 0; i < CHOICES; i++)
        be_close(choices[i].context);
    return 0;
}
