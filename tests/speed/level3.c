/* Times every form of gemm, syrk and trsm on CUDA against cuBLAS, and compares their results.
 * Usage: speed.level3 f32|f64 N... */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/reals.h"
#include "devices/cuda/cublas.h"
#include "devices/libraries.h"
#include "linalg/syrk/syrk.h"
#include "linalg/trsm/trsm.h"
#include "results/timing.h"

enum { SAMPLES = 7 };

typedef enum routine { GEMM, SYRK, TRSM } routine;

/* BLAS's letters, for matrices that are stored by columns. */
static const struct form {
    routine routine;
    const char *letters;
} forms[] = {{GEMM, "NN"},  {GEMM, "NT"},  {GEMM, "TN"},  {GEMM, "TT"},
             {SYRK, "LN"},  {SYRK, "LT"},  {SYRK, "UN"},  {SYRK, "UT"},
             {TRSM, "LLN"}, {TRSM, "LLT"}, {TRSM, "LUN"}, {TRSM, "LUT"},
             {TRSM, "RLN"}, {TRSM, "RLT"}, {TRSM, "RUN"}, {TRSM, "RUT"}};

typedef int gemm_peer(struct cublasContext *, int, int, int, int, int, const void *, const void *,
                      int, const void *, int, const void *, void *, int);
typedef int syrk_peer(struct cublasContext *, int, int, int, int, const void *, const void *, int,
                      const void *, void *, int);
typedef int trsm_peer(struct cublasContext *, int, int, int, int, int, int, const void *,
                      const void *, int, void *, int);

typedef struct bench {
    be_device *device;
    const cublas_library *cublas;
    module *library;
    be_precision precision;
    int n;
    size_t bytes;
    void *a, *b, *results[2]; /* on the device; ours, and that of cuBLAS */
    void *on_host[2];
} bench;

static const char *const names[] = {[GEMM] = "gemm", [SYRK] = "syrk", [TRSM] = "trsm"};

static matrix_view operand(const bench *on, void *memory, char letter) {
    const matrix_view by_rows = view_of(memory, on->n, on->n);
    return letter == 'T' ? by_rows : view_transpose(by_rows);
}

static be_status run_ours(const bench *on, struct form form, be_error *error) {
    const char *letters = form.letters;
    const matrix_view c = operand(on, on->results[0], 'N');
    if (form.routine == GEMM) {
        const gemm_call call = {on->precision, .alpha = 1, .a = operand(on, on->a, letters[0]),
                                .b = operand(on, on->b, letters[1]), .c = c};
        return gemm_compute(&gemm_cuda_kernel, on->device, &call, (be_block){0}, error);
    }
    if (form.routine == SYRK) {
        const syrk_call call = {on->precision, .alpha = 1, .a = operand(on, on->a, letters[1]),
                                .c = c,
                                .triangle = letters[0] == 'L' ? LOWER_TRIANGLE : UPPER_TRIANGLE};
        return syrk_compute(&syrk_cuda_kernel, on->device, &call, error);
    }
    trsm_call call = {on->precision, .alpha = 1, .t = operand(on, on->a, 'N'), .b = c,
                      .triangle = letters[1] == 'L' ? LOWER_TRIANGLE : UPPER_TRIANGLE};
    call = letters[2] == 'T' ? trsm_transposed(call) : call;
    call = letters[0] == 'R' ? trsm_on_the_right(call) : call;
    return trsm_compute(&trsm_cuda_kernel, on->device, &call, error);
}

static be_status run_cublas(const bench *on, struct form form, be_error *error) {
    char name[32];
    snprintf(name, sizeof name, "cublas%c%s_v2", on->precision == BE_F32 ? 'S' : 'D',
             names[form.routine]);
    any_function *peer = module_function(on->library, name);
    struct cublasContext *handle = on->cublas->handle;
    const char *letters = form.letters;
    const int n = on->n;
    const double zero = 0;
    double one = 0;
    reals_set(&one, on->precision, 0, 1);
    void *c = on->results[1];
    const int code = form.routine == GEMM
                         ? ((gemm_peer *)peer)(handle, letters[0] == 'T', letters[1] == 'T', n, n,
                                               n, &one, on->a, n, on->b, n, &zero, c, n)
                     : form.routine == SYRK
                         ? ((syrk_peer *)peer)(handle, letters[0] == 'U', letters[1] == 'T', n, n,
                                               &one, on->a, n, &zero, c, n)
                         : ((trsm_peer *)peer)(handle, letters[0] == 'R', letters[1] == 'U',
                                               letters[2] == 'T', 0, n, n, &one, on->a, n, c, n);
    return cublas_check(on->cublas, code, name, error);
}

/* The largest difference between the two results, over the largest element. */
static be_status compare(const bench *on, double *difference, be_error *error) {
    for (int side = 0; side < 2; side++)
        TRY(device_download(on->device, on->on_host[side], on->results[side], 0, on->bytes, error));
    double largest = 0;
    double worst = 0;
    for (size_t i = 0; i < (size_t)on->n * (size_t)on->n; i++) {
        const double theirs = reals_get(on->on_host[1], on->precision, i);
        const double apart = fabs(reals_get(on->on_host[0], on->precision, i) - theirs);
        largest = MAX(largest, fabs(theirs));
        worst = isnan(apart) ? INFINITY : MAX(worst, apart);
    }
    *difference = worst / largest;
    return BE_OK;
}

/* The two take turns. Each call is timed from the host, from an idle card until it is idle again.
 */
static be_status time_form(const bench *on, struct form form, be_error *error) {
    double seconds[2][SAMPLES];
    for (int sample = -1; sample < SAMPLES; sample++)
        for (int side = 0; side < 2; side++) {
            CUDA_TRY(cudaMemcpyAsync(on->results[side], on->b, on->bytes, cudaMemcpyDeviceToDevice,
                                     on->device->stream));
            TRY(device_wait(on->device, error));
            const double start = clock_now();
            TRY((side == 0 ? run_ours : run_cublas)(on, form, error));
            TRY(device_wait(on->device, error));
            seconds[side][MAX(sample, 0)] = clock_now() - start;
        }
    double difference = 0;
    TRY(compare(on, &difference, error));
    const double ours = median_of(seconds[0], SAMPLES), theirs = median_of(seconds[1], SAMPLES);
    printf("%6d  %s %-3s %9.3f %10.3f %6.2fx %11.1e\n", on->n, names[form.routine], form.letters,
           1e3 * ours, 1e3 * theirs, theirs / ours, difference);
    if (difference > (on->precision == BE_F32 ? 1e-4 : 1e-13))
        return BE_FAIL(error, BE_FAILED, "the results differ");
    return BE_OK;
}

/* A's diagonal makes its triangles well conditioned. */
static be_status time_size(bench *on, be_error *error) {
    const size_t n = (size_t)on->n;
    void **buffers[] = {&on->a, &on->b, &on->results[0], &on->results[1]};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        TRY(device_allocate(on->device, on->bytes, on, buffers[i], error));
    for (int side = 0; side < 2; side++)
        reals_fill_random(on->on_host[side], on->precision, n * n, (uint64_t)side + 1);
    for (size_t i = 0; i < n; i++)
        reals_set(on->on_host[0], on->precision, i * n + i, sqrt((double)n));
    TRY(device_upload(on->device, on->a, 0, on->on_host[0], on->bytes, error));
    TRY(device_upload(on->device, on->b, 0, on->on_host[1], on->bytes, error));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        TRY(time_form(on, forms[i], error));
    return BE_OK;
}

static be_status time_sizes(bench *on, char **sizes, be_error *error) {
    TRY(device_open(&(device_address){.backend = BE_CUDA}, &on->device, error));
    TRY(cublas_open(on->device, CUBLAS_NATIVE, &on->cublas, error));
    TRY(gpu_library_load("cublas", &on->library, error));
    puts("     n  form      ours, ms  cuBLAS, ms   ratio  difference");
    be_status status = BE_OK;
    for (; *sizes && status == BE_OK; sizes++) {
        on->n = (int)MAX(strtol(*sizes, NULL, 10), 1);
        on->bytes = (size_t)on->n * (size_t)on->n * precision_bytes(on->precision);
        on->on_host[0] = malloc(on->bytes);
        on->on_host[1] = malloc(on->bytes);
        status = on->on_host[0] && on->on_host[1] ? time_size(on, error)
                                                  : BE_FAIL(error, BE_NO_MEMORY, "out of memory");
        free(on->on_host[0]);
        free(on->on_host[1]);
        device_release_owned(on->device, on);
    }
    return status;
}

int main(int count, char **words) {
    if (count < 3) {
        fputs("usage: speed.level3 f32|f64 N...\n", stderr);
        return 2;
    }
    bench on = {.precision = strcmp(words[1], "f32") == 0 ? BE_F32 : BE_F64};
    be_error error = {""};
    const be_status status = time_sizes(&on, words + 2, &error);
    if (status != BE_OK)
        fprintf(stderr, "%s\n", error.message);
    if (on.device)
        device_close(on.device);
    return status != BE_OK;
}
