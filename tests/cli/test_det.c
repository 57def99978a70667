/* The command det, as a user runs it. */
#include "support/program.h"

static void prints_any_magnitude(void **state) {
    write_text("a.txt", "2e300 1 0\n0 -3e300 0\n0 7 1e200\n");
    assert_contains(BREAKEVEN_OK("det", "a.txt").out, "det = -6e+800\n");
    json_t *found = BREAKEVEN_OK("det", "a.txt", "--precision", "f32", "--json").json;
    assert_near(number_at(found, "n"), 3, 0);
    assert_near(number_at(found, "sign"), -1, 0);
    assert_near(number_at(found, "log_abs_det"), log(6) + 800 * log(10), 1e-6);
    assert_in_range(number_at(found, "digits"), 5, 6);
    assert_true(json_is_false(json_at(found, "singular")));
}

static void names_what_ran(void **state) {
    write_text("a.csv", "0,2\n3,0\n");
    json_t *found = BREAKEVEN_OK("det", "a.csv", "--backend", "serial", "--json").json;
    assert_string_equal(text_at(found, "det"), "-6");
    assert_string_equal(text_at(found, "backend"), "serial");
    assert_string_equal(text_at(found, "variant"), "plain");
}

static void marks_singular_matrices(void **state) {
    write_text("noise.txt", "0.1 0.2 0.3\n0.4 0.5 0.6\n0.7 0.8 0.9\n");
    const char *text = BREAKEVEN_OK("det", "noise.txt").out;
    assert_contains(text, "not to be trusted");
    assert_contains(text, "singular to working precision");

    write_text("zero.txt", "1 2\n2 4\n");
    json_t *found = BREAKEVEN_OK("det", "zero.txt", "--json").json;
    assert_true(json_is_true(json_at(found, "singular")));
    assert_true(json_is_null(json_at(found, "log_abs_det")));
    assert_near(number_at(found, "sign"), 0, 0);
}

static void refuses_bad_matrices(void **state) {
    write_text("wide.txt", "1 2 3\n4 5 6\n");
    expect_refusal("wide.txt is 2x3", BREAKEVEN("det", "wide.txt"));
    expect_refusal("square", BREAKEVEN("run", "det", "--input", "wide.txt", "--no-save"));
    write_text("nan.txt", "1 2\n3 nan\n");
    expect_refusal("row 2, column 2", BREAKEVEN("det", "nan.txt"));
}

static void benchmarks_a_singular_file(void **state) {
    write_text("zero.txt", "1 2\n2 4\n");
    json_t *run = BREAKEVEN_OK("run", "det", "--input", "zero.txt", "--backend", "serial",
                               "--precision", "f64", "--preset", "quick", "--no-save", "--json")
                      .json;
    assert_string_equal(text_at(run, "results.0.status"), "ok");
}

static void keeps_to_one_thread_under_a_memory_limit(void **state) {
#ifdef SANITIZED
    skip();
#endif
    write_text("a.csv", "0,2\n3,0\n");
    const char *const words[] = {
        "-c",
        "ulimit -v 200000 && exec \"$0\" det a.csv --backend openmp --variant plain --threads 500",
        built_path("../breakeven"), NULL};
    const program_output output =
        expect_status(0, program_finish(program_start_other("sh", words)));
    assert_contains(output.out, "det = -6\n");
    assert_contains(output.err, "using one thread");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(prints_any_magnitude),
        program_test(names_what_ran),
        program_test(marks_singular_matrices),
        program_test(refuses_bad_matrices),
        program_test(benchmarks_a_singular_file),
        program_test(keeps_to_one_thread_under_a_memory_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
