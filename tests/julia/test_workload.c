/* julia's options, its reference counts and its check. */
#include "devices/cpu/isa.h"
#include "support/variants.h"
#include "workloads/julia/picture.h"

static be_status describe_with(int option, const char *value, int64_t size, julia_shape *shape,
                               be_error *error) {
    be_request request = workload_request(&julia_workload, BE_F32, size);
    request.options[option] = value;
    be_problem problem = {.precision = BE_F32, .size = size, .shape = shape};
    return julia_workload.describe(&request, &problem, error);
}

static void reads_constants(void **state) {
    (void)state;
    const struct {
        const char *text;
        double real, imaginary;
    } constants[] = {
        {"-0.8+0.156i", -0.8, 0.156},
        {"0.3 - 0.5j", 0.3, -0.5},
        {"-2", -2, 0},
        {"i", 0, 1},
        {"-.5i", 0, -0.5},
        {"1e-2+1e+1i", 0.01, 10},
        {"1-i", 1, -1},
    };
    julia_shape shape;
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        assert_ok(describe_with(JULIA_C, constants[i].text, 8, &shape, &error));
        assert_near(shape.c_real, constants[i].real, 0);
        assert_near(shape.c_imaginary, constants[i].imaginary, 0);
    }
}

static void reads_the_window(void **state) {
    (void)state;
    julia_shape shape;
    assert_ok(describe_with(JULIA_WINDOW, "-1, 2,3e-1,4", 8, &shape, &error));
    assert_true(shape.x_min == -1 && shape.x_max == 2 && shape.y_min == 0.3 && shape.y_max == 4);
}

static void refuses_bad_options(void **state) {
    (void)state;
    const struct {
        int option;
        const char *text, *message;
    } bad[] = {
        {JULIA_C, "", "--c takes"},
        {JULIA_C, "0.3+0.5", "not '0.3+0.5'"},
        {JULIA_C, "0.3 0.5i", "--c takes"},
        {JULIA_C, "1i+2i", "--c takes"},
        {JULIA_C, "1+-2i", "--c takes"},
        {JULIA_C, "nan", "--c takes"},
        {JULIA_C, "inf", "--c takes"},
        {JULIA_C, "1e999", "--c takes"},
        {JULIA_C, "1e39i", "--c is too large for f32"},
        {JULIA_ITERATIONS, "0", "from 1 to"},
        {JULIA_ITERATIONS, "2.5", "whole number"},
        {JULIA_ITERATIONS, "4294967297", "from 1 to"},
        {JULIA_ITERATIONS, "10k", "not '10k'"},
        {JULIA_WINDOW, "0,1,0", "four numbers"},
        {JULIA_WINDOW, "0,1,0,1,2", "four numbers"},
        {JULIA_WINDOW, "0,1,1,1", "is empty"},
        {JULIA_WINDOW, "-3e38,3e38,0,1", "--window is too large for f32"},
    };
    julia_shape shape;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_fails(describe_with(bad[i].option, bad[i].text, 8, &shape, &error), BE_BAD_INPUT,
                     bad[i].message);
    assert_fails(describe_with(JULIA_C, "0", 46341, &shape, &error), BE_BAD_INPUT, "2^31 pixels");
    assert_fails(describe_with(JULIA_C, "0", INT64_MAX, &shape, &error), BE_BAD_INPUT, "range");
}

/* With c = 0 the orbit is z, z^2, z^4, ... The pixels have x = 0.5, 1.5, 2.5 and y = 2, 1, 0. */
static void reference_has_known_counts(void **state) {
    (void)state;
    for (cpu_isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++) {
        if (!isa_supported(isa))
            continue;
        isa_force(isa);
        be_request request = workload_request(&julia_workload, BE_F64, 3);
        request.options[JULIA_C] = "0";
        request.options[JULIA_ITERATIONS] = "50";
        request.options[JULIA_WINDOW] = "0,3,-0.5,2.5";
        be_problem problem = problem_make(&julia_workload, &request);
        const int32_t want[] = {0, 0, 0, 3, 1, 0, 50, 1, 0};
        assert_memory_equal(problem.arrays[JULIA_REFERENCE].input, want, sizeof want);
        assert_near(problem.work, 55, 0);
        assert_near(problem.flops, 8 * 55, 0);
        problem_free(&problem);
    }
    isa_force(isa_best());
}

static void check_catches_faults(void **state) {
    (void)state;
    be_request request = workload_request(&julia_workload, BE_F64, 50);
    request.options[JULIA_C] = "-0.8+0.156i";
    be_problem problem = problem_make(&julia_workload, &request);
    const size_t bytes = problem.arrays[JULIA_COUNTS].bytes;
    int32_t *counts = problem.arrays[JULIA_COUNTS].output;
    const be_job job = {.problem = &problem};
    be_check check = {0};
    memcpy(counts, problem.arrays[JULIA_REFERENCE].input, bytes);
    assert_ok(julia_workload.check(&job, &check, &error));

    counts[50 * 50 - 2]++;
    assert_fails(julia_workload.check(&job, &check, &error), BE_WRONG, "column 48, row 49");
    assert_near(check.error, 1.0 / 2500, 0);

    request.precision = BE_F32;
    be_problem lower = problem_make(&julia_workload, &request);
    memcpy(counts, lower.arrays[JULIA_REFERENCE].input, bytes);
    assert_fails(julia_workload.check(&job, &check, &error), BE_WRONG, "pixels differ");
    problem_free(&lower);
    problem_free(&problem);
}

/* Counts rise towards the unit circle, which is the set for c = 0. */
static void colours_follow_the_counts(void **state) {
    (void)state;
    be_request request = workload_request(&julia_workload, BE_F64, 64);
    request.options[JULIA_C] = "0";
    request.options[JULIA_ITERATIONS] = "50";
    request.options[JULIA_WINDOW] = "0.5,4.5,-2,2";
    be_problem problem = problem_make(&julia_workload, &request);
    uint8_t pixels[64][64][3];
    julia_colour(problem.shape, problem.arrays[JULIA_REFERENCE].input, pixels[0][0]);
    assert_memory_equal(pixels[32][0], "\0\0\0", 3);
    for (int i = 18; i < 30; i += 2) /* no bands, although these counts are only 0 and 1 */
        assert_true(pixels[32][i][2] > pixels[32][i + 2][2]);
    assert_true(pixels[32][63][2] > 0);
    problem_free(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_constants),      cmocka_unit_test(reads_the_window),
        cmocka_unit_test(refuses_bad_options),  cmocka_unit_test(reference_has_known_counts),
        cmocka_unit_test(check_catches_faults), cmocka_unit_test(colours_follow_the_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
