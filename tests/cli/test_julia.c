/* The command `julia`, and the preset julia-lab. */
#include <unistd.h>

#include "support/program.h"

/* With c = 0 the orbit is z, z^2, z^4, ... The pixels have x = 0.5, 1.5, 2.5 and y = 1, 0. */
static void writes_counts_with_row_0_on_top(void **state) {
    (void)state;
    json_t *json = BREAKEVEN_OK("julia", "--c", "0", "--size", "3x2", "--window", "0,3,-0.5,1.5",
                                "--backend", "serial", "-o", "counts.csv", "--json")
                       .json;
    assert_string_equal(read_text("counts.csv"), "3,1,0\n200,1,0\n");
    assert_near(number_at(json, "steps"), 205, 0);
    assert_near(number_at(json, "inside"), 1, 0);
    assert_string_equal(text_at(json, "backend"), "serial");
    assert_string_equal(text_at(json, "precision"), "f64");
}

static void one_number_is_a_square(void **state) {
    (void)state;
    BREAKEVEN_OK("julia", "--size", "5", "--c", "-0.8+0.156i", "-o", "counts.npy");
    const char *header = read_text("counts.npy") + 10;
    assert_contains(header, "'<i4'");
    assert_contains(header, "(5, 5)");
}

static void draws_a_picture(void **state) {
    (void)state;
    assert_contains(BREAKEVEN_OK("julia", "--size", "48x30", "-o", "a.png").out, "48x30 picture");
    assert_memory_equal(read_text("a.png") + 12, "IHDR\0\0\0\x30\0\0\0\x1e", 12);
}

static void refuses_bad_usage(void **state) {
    (void)state;
    expect_refusal("-o FILE", BREAKEVEN("julia"));
    expect_refusal(".png", BREAKEVEN("julia", "-o", "a.jpg"));
    expect_refusal("--size", BREAKEVEN("julia", "--size", "5x", "-o", "a.png"));
    expect_refusal("out of range", BREAKEVEN("julia", "--size", "99999", "-o", "a.png"));
    expect_refusal("--c", BREAKEVEN("julia", "--c", "1+2", "-o", "a.png"));
    expect_refusal("--window", BREAKEVEN("run", "julia", "--window", "1,0,0,1"));
    assert_int_not_equal(access("a.png", F_OK), 0);
}

static void the_lab_has_its_own_table(void **state) {
    (void)state;
    const char *out = BREAKEVEN_OK("run", "--preset", "julia-lab", "--size", "24", "--precision",
                                   "f32", "--iterations", "50", "--backend", "serial")
                          .out;
    assert_contains(out, "one CPU thread");
    assert_contains(BREAKEVEN_OK("show", "latest").out, "one CPU thread");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(writes_counts_with_row_0_on_top),
        program_test(one_number_is_a_square),
        program_test(draws_a_picture),
        program_test(refuses_bad_usage),
        program_test(the_lab_has_its_own_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
