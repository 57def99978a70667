/* The product by CLBlast, which is loaded at run time. */
#include <pthread.h>

#include "devices/libraries.h"
#include "workloads/gemm/bands.h"
#include "workloads/gemm/variants.h"

/* From the C interface of CLBlast. */
enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };
enum {
    ALLOCATION_FAILURE = -4,
    OUT_OF_HOST_MEMORY = -6,
    INVALID_BUFFER_SIZE = -61,
    TOO_MANY_ITEMS = -54,
    TOO_MANY_ITEMS_ON_A_SIDE = -55,
    TOO_MUCH_LOCAL_MEMORY = -2046
};

#define GEMM_FUNCTION(name, real)                                                                  \
    int (*(name))(int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k,      \
                  real alpha, const void *a, size_t a_offset, size_t lda, const void *b,           \
                  size_t b_offset, size_t ldb, real beta, void *c, size_t c_offset, size_t ldc,    \
                  struct _cl_command_queue **queue, struct _cl_event **event)

typedef struct clblast_api {
    GEMM_FUNCTION(CLBlastSgemm, float);
    GEMM_FUNCTION(CLBlastDgemm, double);
} clblast_api;

static struct {
    be_status status;
    be_error error;
    clblast_api api;
} clblast;

static void load(void) {
    static const module_binding bindings[] = {MODULE_BINDING(clblast_api, CLBlastSgemm),
                                              MODULE_BINDING(clblast_api, CLBlastDgemm)};
    module *library = NULL;
    clblast.status = gpu_library_load("clblast", &library, &clblast.error);
    if (clblast.status == BE_OK)
        clblast.status =
            module_bind(library, bindings, COUNT_OF(bindings), &clblast.api, &clblast.error);
}

static be_status check(const be_job *job, int code, be_error *error) {
    if (code == ALLOCATION_FAILURE || code == OUT_OF_HOST_MEMORY || code == INVALID_BUFFER_SIZE)
        return BE_FAIL(error, BE_NO_MEMORY, "CLBlast is out of memory");
    if (code == TOO_MANY_ITEMS || code == TOO_MANY_ITEMS_ON_A_SIDE || code == TOO_MUCH_LOCAL_MEMORY)
        return BE_FAIL(error, BE_UNAVAILABLE, "CLBlast's work-groups are too large for %s",
                       job->device->info.id);
    return code == 0 ? BE_OK : BE_FAIL(error, BE_FAILED, "CLBlast fails with code %d", code);
}

static be_status multiply(be_job *job, const gemm_call *call, be_error *error) {
    const size_t band = (size_t)gemm_band(job->device, call, GEMM_NEAR_PEAK);
    const size_t n = (size_t)call->n, k = (size_t)call->k;
    for (size_t top = 0; top < (size_t)call->m; top += band) {
        const size_t m = MIN(band, (size_t)call->m - top);
        const size_t open = trace_open_call(job->device, "clblast_gemm");
        const int code =
            call->precision == BE_F32
                ? clblast.api.CLBlastSgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k, 1,
                                           call->a, top * k, k, call->b, 0, n, 0, call->c, top * n,
                                           n, &job->queue, NULL)
                : clblast.api.CLBlastDgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k, 1,
                                           call->a, top * k, k, call->b, 0, n, 0, call->c, top * n,
                                           n, &job->queue, NULL);
        trace_close(job->device, open, NULL);
        TRY(check(job, code, error));
    }
    return BE_OK;
}

/* CLBlast compiles its kernels in its first call, so a product of one element is made here,
 * where the time counts as set-up. */
static be_status prepare(be_job *job, be_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (clblast.status != BE_OK)
        return BE_FAIL(error, clblast.status, "%s", clblast.error.message);
    if (job->problem->precision == BE_F64 && !job->device->info.f64)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has no f64, only f32", job->device->info.id);
    const gemm_shape *shape = job->problem->shape;
    if (MAX(shape->m * shape->n, shape->k * MAX(shape->m, shape->n)) > INT32_MAX)
        return BE_FAIL(error, BE_UNAVAILABLE, "CLBlast indexes matrices with 32 bits");
    const double zero = 0;
    void *factor = NULL;
    gemm_call call = {.precision = job->problem->precision, .m = 1, .n = 1, .k = 1};
    TRY(job_allocate(job, sizeof zero, &zero, &factor, error));
    TRY(job_allocate(job, sizeof zero, &zero, &call.c, error));
    call.a = call.b = factor;
    TRY(multiply(job, &call, error));
    return device_wait(job->device, error);
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    return multiply(job, &call, error);
}

const be_variant gemm_opencl_clblast = {
    .backend = BE_OPENCL,
    .name = "clblast",
    .summary = "the CLBlast library",
    .source = __FILE__,
    .flags = BE_CONTENDER | BE_SLOW_START,
    .prepare = prepare,
    .run = run,
};
