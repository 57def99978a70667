/* breakeven los, as a user runs it. */
#include "support/program.h"

static void writes_a_mask_for_each_profile(void **state) {
    write_text("profiles.csv", "0,1,0,0,nan,3\nnan,1,2,3,4,5\n5,4,3,2,1,0\n");
    const program_output output =
        BREAKEVEN_OK("los", "profiles.csv", "--height", "1.5", "-o", "mask.csv", "--json");
    assert_string_equal(read_text("mask.csv"),
                        "1,1,0,1,255,1\n255,255,255,255,255,255\n1,1,1,1,1,1\n");
    assert_contains(output.err, "row 2");
    assert_near(number_at(output.json, "visible"), 10, 0);
    assert_near(number_at(output.json, "hidden"), 1, 0);
    assert_near(number_at(output.json, "nodata"), 7, 0);
    assert_string_equal(text_at(output.json, "precision"), "f32");
    assert_contains(BREAKEVEN_OK("los", "profiles.csv", "--height", "0", "--backend", "serial").out,
                    "Visible: 8 of 11 samples");
}

static void warns_of_surprises(void **state) {
    write_text("one.csv", "nan,1,2\n0,-9998,2\n");
    const program_output one = BREAKEVEN_OK("los", "one.csv");
    assert_contains(one.err, "row 1");
    assert_null(strstr(one.err, "more"));
    assert_null(strstr(one.err, "-9999"));
    write_text("two.csv", "nan,1,2\nnan,1,2\n0,-9999,2\n");
    const program_output two = BREAKEVEN_OK("los", "two.csv");
    assert_contains(two.err, "more");
    assert_contains(two.err, "-9999");
    expect_refusal("format", BREAKEVEN("los", "one.csv", "-o", "-"));
}

static void refuses_what_makes_no_sense(void **state) {
    write_text("profiles.csv", "4,1,2\n0,1,1e39\n");
    expect_refusal("row 2, column 3", BREAKEVEN("los", "profiles.csv"));
    expect_refusal("--height", BREAKEVEN("los", "profiles.csv", "--height", "-2"));
    expect_refusal("only in f32", BREAKEVEN("los", "profiles.csv", "--precision", "f64"));
    expect_refusal("profiles.csv", BREAKEVEN("los", "profiles.csv", "-o", "profiles.csv"));
    expect_refusal("--length", BREAKEVEN("run", "los", "--size", "64", "--length", "2.5"));
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(writes_a_mask_for_each_profile),
                                       program_test(warns_of_surprises),
                                       program_test(refuses_what_makes_no_sense)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
