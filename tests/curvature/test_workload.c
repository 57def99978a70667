/* The generated problem, and faults that the check must catch. */
#include "core/reals.h"
#include "core/text.h"
#include "support/surfaces.h"
#include "workloads/curvature/variants.h"

static be_status describe(const be_request *request, be_problem *problem, be_error *error) {
    static curvature_shape shape;
    *problem = (be_problem){.precision = request->precision, .shape = &shape};
    return curvature_workload.describe(request, problem, error);
}

static void sizes_are_met_as_nearly_as_can_be(void **state) {
    (void)state;
    const int64_t exact[] = {18, 400, 49728, 199362, 799236, 3198732, 32000000};
    be_problem problem;
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        const be_request request = workload_request(&curvature_workload, BE_F64, exact[i]);
        assert_ok(describe(&request, &problem, &error));
        assert_int_equal(problem.size, exact[i]);
        assert_near(problem.traffic, (double)exact[i] / 2 * (28 + 5 * 8), 0);
    }
    for (int64_t size = 18; size < 100000000; size += 1 + size / 7) {
        be_request request = workload_request(&curvature_workload, BE_F32, size);
        assert_ok(describe(&request, &problem, &error));
        assert_near((double)problem.size, (double)size, sqrt((double)size) / 2 + 1);
    }
}

static void refuses_bad_requests(void **state) {
    (void)state;
    be_problem problem;
    be_request request = workload_request(&curvature_workload, BE_F32, INT64_MAX);
    assert_fails(describe(&request, &problem, &error), BE_BAD_INPUT, "1000000000 triangles");
    request.size = 400;
    request.options[0] = "sorted";
    assert_fails(describe(&request, &problem, &error), BE_BAD_INPUT, "'sorted'");
    const double positions[] = {0, 0, 0, 1, 1e39, 0, NAN, 0, 0};
    assert_fails(curvature_check_positions(positions, 3, BE_F32, &error), BE_BAD_INPUT,
                 "vertex 1: the coordinate 1e+39 is too large for f32");
    assert_fails(curvature_check_positions(positions, 3, BE_F64, &error), BE_BAD_INPUT, "vertex 2");
}

static be_problem solved_torus(be_precision precision, const char *order) {
    be_request request = workload_request(&curvature_workload, precision, 49728);
    request.options[0] = order;
    be_problem problem = problem_make(&curvature_workload, &request);
    const variant_case plain = {&curvature_workload, &curvature_serial_plain, precision,
                                test_device(BE_SERIAL)};
    variant_compute(&plain, &problem);
    return problem;
}

static be_status check(const be_problem *problem, be_check *figures, be_error *error) {
    *figures = (be_check){0};
    return curvature_workload.check(&(be_job){.problem = problem}, figures, error);
}

static void shuffling_scatters_the_same_surface(void **state) {
    (void)state;
    be_problem given = solved_torus(BE_F64, "given");
    be_problem shuffled = solved_torus(BE_F64, "shuffled");
    const uint32_t *before = given.arrays[CURVATURE_TRIANGLES].input;
    const uint32_t *after = shuffled.arrays[CURVATURE_TRIANGLES].input;
    int64_t close = 0;
    for (int64_t i = 0; i < 3 * given.size; i += 3) {
        assert_near(solved_defect(&shuffled, after[i]), solved_defect(&given, before[i]), 0);
        close += llabs((int64_t)after[i] - after[i + 1]) < 200;
    }
    assert_true(close < given.size / 20);
    problem_free(&given);
    problem_free(&shuffled);
}

static void check_catches_one_wrong_value(void **state) {
    (void)state;
    for (be_precision precision = BE_F32; precision <= BE_F64; precision++) {
        be_problem problem = solved_torus(precision, "given");
        be_check figures;
        for (int array = CURVATURE_DEFECTS; array <= CURVATURE_AREAS; array++) {
            void *values = problem.arrays[array].output;
            const double right = reals_get(values, precision, 0);
            const double faults[] = {1.01 * right, NAN, INFINITY, 0, right + 2 * M_PI};
            for (size_t i = 0; i < COUNT_OF(faults); i++) {
                reals_set(values, precision, 0, faults[i]);
                assert_fails(check(&problem, &figures, &error), BE_WRONG,
                             array == CURVATURE_AREAS ? "area of vertex 0" : "defect of vertex 0");
            }
            reals_set(values, precision, 0, right);
        }
        assert_ok(check(&problem, &figures, &error));
        const double u = precision_roundoff(precision);
        assert_true(figures.error > u / 4 && figures.error < 20 * u);
        const char *residual = facts_find(&figures.metrics, "gauss_bonnet_residual");
        REQUIRE(residual, "no residual");
        assert_near(strtod(residual, NULL), 0, 49728 * u);
        problem_free(&problem);
    }
}

static void check_catches_a_lower_precision(void **state) {
    (void)state;
    be_problem problem = solved_torus(BE_F64, "given");
    be_check figures;
    for (int array = CURVATURE_AREAS; array >= CURVATURE_DEFECTS; array--) {
        double *values = problem.arrays[array].output;
        for (int64_t v = 0; v < problem.size / 2; v++)
            values[v] = (double)(float)values[v];
        assert_fails(check(&problem, &figures, &error), BE_WRONG,
                     array == CURVATURE_AREAS ? "area" : "defect");
    }
    problem_free(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_met_as_nearly_as_can_be),
        cmocka_unit_test(refuses_bad_requests),
        cmocka_unit_test(shuffling_scatters_the_same_surface),
        cmocka_unit_test(check_catches_one_wrong_value),
        cmocka_unit_test(check_catches_a_lower_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
