/* libbreakeven, through its public header. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include <breakeven/breakeven.h>

#include "support/variants.h"

static be_context *open_on(const char *backend) {
    const be_options options = {.size = sizeof options, .backend = backend};
    be_context *context = NULL;
    be_error reason;
    const be_status status = be_open(&options, &context, &reason);
    if (status == BE_UNAVAILABLE)
        SKIP(reason.message);
    REQUIRE(status == BE_OK, "%s", reason.message);
    return context;
}

static void known_answers(void **state) {
    be_context *c = open_on(NULL);
    const float a[] = {4, -2, 1, 3, 6, -4, 2, 1, 8};
    float product[3];
    assert_ok(be_gemm(c, BE_F32, 3, 1, 3, a, (const float[]){1, 1, 1}, product, &error));
    assert_memory_equal(product, ((const float[]){3, 5, 11}), sizeof product);
    assert_contains(be_last_choice(c), "openmp/tuned on cpu: ");

    be_determinant d;
    assert_ok(be_det(c, BE_F32, 3, a, &d, &error));
    assert_true(d.sign == 1 && !d.singular && d.digits >= 5);
    assert_near(d.log_abs, log(263), 1e-5);

    uint8_t mask[5];
    const float ridge[] = {0, 2, 1, NAN, 9};
    const uint8_t seen[] = {BE_VISIBLE, BE_VISIBLE, BE_HIDDEN, BE_NODATA, BE_VISIBLE};
    assert_ok(be_los(c, 1, 5, ridge, 1, mask, &error));
    assert_memory_equal(mask, seen, sizeof seen);
    be_viewshed_options eye = {.size = sizeof eye, .eye_height = 1};
    assert_ok(be_viewshed(c, BE_F32, 1, 5, ridge, &eye, memset(mask, 7, sizeof mask), &error));
    assert_memory_equal(mask, seen, sizeof seen);
    eye.observer_column = 3;
    assert_fails(be_viewshed(c, BE_F32, 1, 5, ridge, &eye, mask, &error), BE_BAD_INPUT, "nodata");

    int32_t counts[3];
    assert_ok(be_julia(c, BE_F64, 3, 1, &(be_julia_options){.size = sizeof(be_julia_options)},
                       counts, &error));
    assert_memory_equal(counts, ((const int32_t[]){1, 200, 1}), sizeof counts);
    be_close(c);
}

/* Well conditioned, but the last two rows double at each step until they are nearly the same. */
static void an_unstable_elimination_is_not_trusted(void **state) {
    enum { N = 56 };
    double a[N][N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = i >= N - 2 ? 0.75 + sin(i * j) / 5 : i == j ? 1 : -0.99 * (j > i);
    be_context *c = open_on(NULL);
    be_determinant d;
    assert_ok(be_det(c, BE_F64, N, a, &d, &error));
    assert_int_equal(d.digits, 0);
    be_close(c);
}

static void data_stays_between_calls(const char *backend) {
    be_context *c = open_on(backend);
    be_matrix *step = NULL;
    be_matrix *powers[2] = {NULL, NULL};
    const double fibonacci[] = {1, 1, 1, 0};
    assert_ok(be_matrix_create(c, BE_F64, 2, 2, fibonacci, &step, &error));
    assert_ok(be_matrix_create(c, BE_F64, 2, 2, fibonacci, &powers[0], &error));
    assert_ok(be_matrix_create(c, BE_F64, 2, 2, NULL, &powers[1], &error));
    double values[4];
    assert_fails(be_matrix_read(powers[1], values, &error), BE_BAD_INPUT, "no values");
    assert_fails(be_matrix_multiply(step, step, step, &error), BE_BAD_INPUT, "its own");
    for (int i = 0; i < 10; i++)
        assert_ok(be_matrix_multiply(powers[i % 2], step, powers[1 - i % 2], &error));
    assert_ok(be_matrix_read(powers[0], values, &error));
    assert_memory_equal(values, ((const double[]){144, 89, 89, 55}), sizeof values);
    be_matrix_free(step);
    be_matrix_free(powers[0]);
    be_matrix_free(powers[1]);

    be_mesh *mesh = NULL;
    assert_fails(be_mesh_create(c, BE_F64, 3, 1, (const uint32_t[]){0, 1, 3}, &mesh, &error),
                 BE_BAD_INPUT, "3");
    assert_ok(be_mesh_create(c, BE_F64, 3, 1, (const uint32_t[]){0, 1, 2}, &mesh, &error));
    for (int leg = 1; leg <= 3; leg++) {
        double defects[3];
        double areas[3];
        assert_ok(be_curvature(mesh, (const double[]){0, 0, 0, 1, 0, 0, 0, leg, 0}, defects, areas,
                               &error));
        assert_near(defects[1], M_PI - atan(leg), 1e-14);
        assert_near(areas[2], leg / 6.0, 1e-14);
    }
    be_mesh_free(mesh);
    be_close(c);
}

static void data_stays_with_auto(void **state) {
    data_stays_between_calls("auto");
}

/* PoCL's compiler sets handlers of its own, which must not outlast a call. */
static void data_stays_on_opencl(void **state) {
    signal(SIGTERM, SIG_DFL);
    data_stays_between_calls("opencl");
    assert_true(signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

static void data_stays_on_cuda(void **state) {
    data_stays_between_calls("cuda");
}

static void the_last_choice_is_that_of_the_last_call(void **state) {
    be_context *c = open_on("serial");
    be_mesh *mesh = NULL;
    const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    double results[2][3];
    assert_ok(be_mesh_create(c, BE_F64, 3, 1, (const uint32_t[]){0, 1, 2}, &mesh, &error));
    for (int round = 0; round < 2; round++) {
        assert_ok(be_gemm(c, BE_F64, 1, 1, 1, corners, corners, results[0], &error));
        assert_string_equal(be_last_choice(c), "serial/tuned on cpu: as asked");
        assert_ok(be_curvature(mesh, corners, results[0], results[1], &error));
        assert_string_equal(be_last_choice(c), "serial/plain on cpu: as asked");
    }
    be_mesh_free(mesh);
    be_close(c);
}

static void bad_arguments_get_a_message(void **state) {
    be_context *c = NULL;
    assert_fails(be_open(&(be_options){.size = sizeof(be_options), .backend = "cuba"}, &c, &error),
                 BE_BAD_INPUT, "'cuda'");
    assert_fails(be_open(&(be_options){.backend = "serial"}, &c, &error), BE_BAD_INPUT, "size");
    assert_null(c);
    c = open_on("serial");
    double x[4] = {1, 2, 3, NAN};
    double y[4];
    assert_fails(be_gemm(c, BE_F64, 2, 2, 2, x, NULL, y, &error), BE_BAD_INPUT, "`b` is NULL");
    assert_fails(be_gemm(c, BE_F64, 2, -2, 2, x, x, y, &error), BE_BAD_INPUT, "empty");
    assert_fails(be_gemm(c, BE_F64, INT64_MAX, 2, 2, x, x, y, &error), BE_BAD_INPUT, "too large");
    assert_fails(be_gemm(c, (be_precision)7, 2, 2, 2, x, x, y, &error), BE_BAD_INPUT, "precision");
    assert_fails(be_gemm(c, BE_F64, 2, 2, 2, x, x, x, &error), BE_BAD_INPUT, "overlaps");
    assert_fails(be_det(c, BE_F64, 2, x, &(be_determinant){0}, &error), BE_BAD_INPUT, "row 2");
    assert_fails(be_julia(c, BE_F64, 1, 1,
                          &(be_julia_options){sizeof(be_julia_options), .iterations = -1},
                          &(int32_t){0}, &error),
                 BE_BAD_INPUT, "iterations");
    assert_int_equal(be_gemm(NULL, BE_F64, 2, 2, 2, x, x, y, NULL), BE_BAD_INPUT);
    be_close(c);
}

static void options_of_other_versions(void **state) {
    struct {
        be_options known;
        int64_t added;
    } later = {{.size = sizeof later, .backend = "serial"}, 0};
    be_context *c = NULL;
    assert_ok(be_open(&later.known, &c, &error));
    be_close(c);
    later.added = 1;
    assert_fails(be_open(&later.known, &c, &error), BE_UNAVAILABLE, "does not have");
    assert_ok(
        be_open(&(be_options){offsetof(be_options, device), "serial", .device = "past the end"}, &c,
                &error));
    be_close(c);
}

typedef struct caller {
    const char *backend;
    float value;
    bool right;
} caller;

/* Large enough for threads, and for staged copies. */
static void *multiply_often(void *argument) {
    enum { N = 600 };
    caller *self = argument;
    float *a = malloc(2 * sizeof(float[N][N]));
    be_context *c = NULL;
    self->right = a && be_open(&(be_options){sizeof(be_options), .backend = self->backend}, &c,
                               NULL) == BE_OK;
    for (int i = 0; a && i < N * N; i++)
        a[i] = self->value;
    for (int call = 0; call < 3 && self->right; call++) {
        self->right = be_gemm(c, BE_F32, N, N, N, a, a, a + N * N, NULL) == BE_OK;
        for (int i = 0; i < N * N; i++)
            self->right = self->right && a[N * N + i] == N * self->value * self->value;
    }
    be_close(c);
    free(a);
    return NULL;
}

static void contexts_work_side_by_side(const char *backend) {
    be_close(open_on(backend));
    cpu_set_t before;
    cpu_set_t after;
    struct sigaction handler;
    sched_getaffinity(0, sizeof before, &before);
    caller callers[] = {{backend, 1, false}, {backend, 2, false}, {backend, 3, false}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, multiply_often, &callers[i]), 0);
    multiply_often(&callers[2]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_true(callers[0].right && callers[1].right && callers[2].right);
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after));
    sigaction(SIGUSR2, NULL, &handler);
    assert_true(handler.sa_handler == SIG_DFL);
}

static void threads_on_the_cpu(void **state) {
    contexts_work_side_by_side("openmp");
}

static void threads_on_cuda(void **state) {
    contexts_work_side_by_side("cuda");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(an_unstable_elimination_is_not_trusted),
        cmocka_unit_test(data_stays_with_auto),
        cmocka_unit_test(data_stays_on_cuda),
        cmocka_unit_test(bad_arguments_get_a_message),
        cmocka_unit_test(options_of_other_versions),
        cmocka_unit_test(threads_on_the_cpu),
        cmocka_unit_test(threads_on_cuda),
        cmocka_unit_test(data_stays_on_opencl),
        cmocka_unit_test(the_last_choice_is_that_of_the_last_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
