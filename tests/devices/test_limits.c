/* Devices and libraries that are smaller, older or slower than those at hand. */
#include <omp.h>

#include "devices/blas/blas.h"
#include "devices/watchdog.h"
#include "support/program.h"
#include "support/variants.h"

#if HAVE_CUDA
#include "devices/cuda/cuda.h"
#endif
#if HAVE_OPENCL
#include "devices/opencl/state.h"
#endif

static void bands_are_even_and_short(void **state) {
    device_info laptop = {.units = 14, .clock_hz = 1.5e9, .fma_lanes_f32 = 64, .fma_lanes_f64 = 2};
    row_work product = {8192, 128, BE_F64, 8192.0 * 8192};
    assert_int_equal(watchdog_band(&laptop, product), 8192);
    laptop.watchdog = true;
    assert_int_equal(watchdog_band(&laptop, product), 256);
    product.precision = BE_F32;
    assert_int_equal(watchdog_band(&laptop, product), 4096);
    assert_int_equal(watchdog_band(&laptop, (row_work){100, 128, BE_F64, 1e300}), 100);
    assert_int_equal(watchdog_band(&laptop, (row_work){100, 1, BE_F64, 0}), 100);
    assert_int_equal(watchdog_band(&laptop, (row_work){0, 1, BE_F64, 1}), 1);
    assert_int_equal(watchdog_band(&(device_info){.watchdog = true}, product), 128);
}

static void shapes_fit_each_limit(void **state) {
    const device_info info = {
        .max_block_threads = 24, .max_block_width = 64, .max_block_height = 2};
    assert_int_equal(device_fit_width(&info, 256), 16);
    const be_block fitted = device_fit_block(&info, (be_block){16, 16});
    assert_int_equal(fitted.width, 8);
    assert_int_equal(fitted.height, 2);
}

static void mkl_joins_our_openmp_runtime(void **state) {
    unsetenv("MKL_THREADING_LAYER");
    be_device *mkl = NULL;
    const device_address address = {BE_BLAS, .library = built_path("layered_blas.so")};
    assert_ok(device_open(&address, &mkl, &error));
    be_facts facts = {0};
    blas_identify(mkl, &facts);
    device_close(mkl);
#ifdef KMP_VERSION_MAJOR
    assert_string_equal(facts.items[0].value, "interface 0, threading 0");
#else
    assert_string_equal(facts.items[0].value, "interface 0, threading 3");
#endif
}

#if HAVE_CUDA
static void a_card_that_cannot_run_us_has_not_failed(void **state) {
    assert_fails(cuda_check(cudaErrorNoKernelImageForDevice, "k", &error), BE_UNAVAILABLE,
                 "CUDAARCHS");
    assert_fails(cuda_check(cudaErrorDevicesUnavailable, "f(x)", &error), BE_UNAVAILABLE,
                 "in f; another");
    assert_fails(cuda_check(cudaErrorLaunchTimeout, "k", &error), BE_FAILED, "watchdog");
    assert_fails(cuda_check(cudaErrorIllegalAddress, "k", &error), BE_FAILED, "illegal");
}
#endif

#if HAVE_OPENCL
/* These tests replace some of the driver's functions, and open a device of their own. */
static opencl_api driver;
static be_device *device;

static be_status reopen(be_error *error) {
    device_close(device);
    device = NULL;
    return device_open(&(device_address){.backend = BE_OPENCL}, &device, error);
}

static void start(void) {
    be_error reason;
    if (reopen(&reason) != BE_OK)
        SKIP(reason.message);
    driver = cl;
}

static int finish(void **state) {
    if (driver.clFinish)
        cl = driver;
    device_close(device);
    device = NULL;
    return 0;
}

static struct {
    cl_device_info question;
    const void *answer;
    size_t bytes;
} lie;

static cl_int tell_lie(cl_device_id id, cl_device_info question, size_t room, void *answer,
                       size_t *bytes) {
    const cl_int code = driver.clGetDeviceInfo(id, question, room, answer, bytes);
    if (question != lie.question)
        return code;
    memcpy(answer, lie.answer, lie.bytes);
    return CL_SUCCESS;
}

static be_status reopen_as(cl_device_info question, const void *answer, size_t bytes,
                           be_error *error) {
    lie.question = question;
    lie.answer = answer;
    lie.bytes = bytes;
    cl.clGetDeviceInfo = tell_lie;
    return reopen(error);
}

static void old_drivers_are_refused(void **state) {
    start();
    static const char version[] = "OpenCL 1.1 Mesa";
    static const char profile[] = "EMBEDDED_PROFILE";
    static const cl_bool no = CL_FALSE;
    assert_fails(reopen_as(CL_DEVICE_VERSION, version, sizeof version, &error), BE_UNAVAILABLE,
                 "1.2 is needed");
    assert_fails(reopen_as(CL_DEVICE_PROFILE, profile, sizeof profile, &error), BE_UNAVAILABLE,
                 "64-bit");
    assert_fails(reopen_as(CL_DEVICE_COMPILER_AVAILABLE, &no, sizeof no, &error), BE_UNAVAILABLE,
                 "no compiler");
}

static void other_makers_are_described(void **state) {
    enum { BOARD_NAME_AMD = 0x4038 };
    static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    static const char board[] = "Some Board";
    start();
    if (device->info.kind != DEVICE_CPU)
        SKIP("a GPU's driver would give itself away");
    assert_false(device->info.watchdog);
    assert_ok(reopen_as(CL_DEVICE_TYPE, &gpu, sizeof gpu, &error));
    assert_true(device->info.watchdog);
    assert_ok(reopen_as(BOARD_NAME_AMD, board, sizeof board, &error));
    assert_string_equal(device->info.name, board);
}

static void buffers_must_fit_together(void **state) {
    start();
    static const cl_ulong memory = 3 << 20;
    assert_ok(reopen_as(CL_DEVICE_GLOBAL_MEM_SIZE, &memory, sizeof memory, &error));
    void *first = NULL;
    void *second = NULL;
    assert_ok(device_allocate(device, 2 << 20, device, &first, &error));
    assert_fails(device_allocate(device, 2 << 20, device, &second, &error), BE_NO_MEMORY,
                 "it has 3 MiB");
    device_release_owned(device, device);
    assert_ok(device_allocate(device, 3 << 20, device, &second, &error));
}

static void shared_memory_must_be_free(void **state) {
    start();
    device->info.shares_host_memory = true;
    device->info.memory_bytes = device->info.largest_buffer_bytes = INT64_MAX;
    void *memory = NULL;
    assert_fails(device_allocate(device, (size_t)1 << 50, device, &memory, &error), BE_NO_MEMORY,
                 "is free");
}

static cl_int tell_no_time(cl_event event, cl_profiling_info question, size_t room, void *answer,
                           size_t *bytes) {
    return CL_PROFILING_INFO_NOT_AVAILABLE;
}

static void markers_need_no_times(void **state) {
    start();
    cl.clGetEventProfilingInfo = tell_no_time;
    trace_start(device, TRACE_PHASES);
    trace_leave(device, trace_enter(device, "nothing"));
    assert_ok(trace_finish(device, &error));
    assert_near(device->trace.spans[0].seconds, 0, 0);
}

static void local_memory_must_suffice(void **state) {
    static const char source[] = "__kernel void turn(__global int *x) { __local int held[512];"
                                 "  held[get_local_id(0)] = x[1]; barrier(CLK_LOCAL_MEM_FENCE);"
                                 "  x[0] = held[x[2]]; }";
    start();
    cl_kernel kernel = NULL;
    assert_ok(opencl_kernel(device, BE_F32, source, NULL, "turn", &kernel, &error));
    device->info.shared_bytes = 1024;
    assert_fails(opencl_kernel(device, BE_F32, source, NULL, "turn", &kernel, &error),
                 BE_UNAVAILABLE, "local memory");
}

/* The first part of a program is the line that enables f64, or an empty one. */
static cl_program create_without_f64(cl_context context, cl_uint count, const char **parts,
                                     const size_t *lengths, cl_int *code) {
    parts[0] = "#define double no_such_type\n";
    return driver.clCreateProgramWithSource(context, count, parts, lengths, code);
}

static void require_ready_or_skipped(const be_workload *workload, const be_variant *variant,
                                     const be_problem *problem) {
    be_job job;
    be_error error;
    const be_status status = job_open(&job, device, variant, problem, (be_block){0, 0}, &error);
    job_close(&job);
    REQUIRE(status == BE_OK ? problem->precision == BE_F32
                            : status == BE_UNAVAILABLE && strstr(error.message, "no f64"),
            "%s %s: %s", workload->name, variant->name, status == BE_OK ? "ready" : error.message);
}

/* As on most of Intel's recent GPUs. */
static void kernels_compile_without_f64(void **state) {
    start();
    cl.clCreateProgramWithSource = create_without_f64;
    device->info.f64 = false;
    device->info.kind = DEVICE_GPU;
    for (const be_workload *const *w = builtin_workloads; *w; w++)
        for (be_precision precision = BE_F32; precision <= BE_F64; precision++) {
            if ((*w)->flags & BE_ONLY_F32 && precision == BE_F64)
                continue;
            const be_request request = workload_request(*w, precision, (*w)->sizes.smallest);
            be_problem problem = problem_make(*w, &request);
            for (const be_variant *const *v = (*w)->variants; *v; v++)
                if ((*v)->backend == BE_OPENCL && !((*v)->flags & BE_SLOW_START))
                    require_ready_or_skipped(*w, *v, &problem);
            problem_free(&problem);
        }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_are_even_and_short),
        cmocka_unit_test(shapes_fit_each_limit),
        program_test(mkl_joins_our_openmp_runtime),
#if HAVE_CUDA
        cmocka_unit_test(a_card_that_cannot_run_us_has_not_failed),
#endif
#if HAVE_OPENCL
        cmocka_unit_test_teardown(old_drivers_are_refused, finish),
        cmocka_unit_test_teardown(other_makers_are_described, finish),
        cmocka_unit_test_teardown(buffers_must_fit_together, finish),
        cmocka_unit_test_teardown(shared_memory_must_be_free, finish),
        cmocka_unit_test_teardown(markers_need_no_times, finish),
        cmocka_unit_test_teardown(local_memory_must_suffice, finish),
        cmocka_unit_test_teardown(kernels_compile_without_f64, finish),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
