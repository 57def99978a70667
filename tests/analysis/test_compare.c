#include "analysis/compare.h"
#include "core/random.h"
#include "core/text.h"
#include "support/records.h"

enum { CASES = 100 };

static double normal(uint64_t seed, uint64_t index) {
    return sqrt(-2 * log(1 - random_unit(seed, 2 * index))) *
           cos(2 * M_PI * random_unit(seed, 2 * index + 1));
}

/* Tight samples around a time that moves by 5% from run to run, which no one run can show. */
static record noisy_run(uint64_t seed, int slowed, double factor) {
    record r = made_up_record();
    for (int i = 0; i < CASES; i++) {
        const double seconds =
            exp(0.05 * normal(seed, (uint64_t)i)) * (slowed == i || slowed == CASES ? factor : 1);
        made_up_result(&r, BE_OPENMP, "tuned", i + 1, seconds, seconds, 0.005);
    }
    return r;
}

/* Frees both. */
static size_t count_changes(record before, record after, double threshold, change kind) {
    comparison c = compare_records(&before, &after, threshold);
    const size_t count = c.counts[kind];
    comparison_free(&c);
    record_free(&before);
    record_free(&after);
    return count;
}

static void an_unchanged_machine_rarely_raises_an_alarm(void **state) {
    int alarms = 0;
    for (uint64_t pair = 0; pair < 60; pair++)
        alarms += count_changes(noisy_run(2 * pair, -1, 1), noisy_run(2 * pair + 1, -1, 1), 0.1,
                                CHANGE_SLOWER) > 0;
    assert_in_range(alarms, 0, 2);
}

static void twice_as_slow_is_caught(void **state) {
    for (int pair = 0; pair < 20; pair++)
        assert_int_equal(count_changes(noisy_run(100, -1, 1), noisy_run((uint64_t)pair, pair, 2),
                                       0.1, CHANGE_SLOWER),
                         1);
    assert_int_equal(count_changes(noisy_run(1, -1, 1), noisy_run(2, CASES, 2), 0.1, CHANGE_SLOWER),
                     CASES);
    assert_int_equal(count_changes(noisy_run(1, 5, 2), noisy_run(2, -1, 1), 0.1, CHANGE_FASTER), 1);
}

static void the_threshold_sets_what_counts(void **state) {
    assert_int_equal(count_changes(noisy_run(1, -1, 1), noisy_run(1, 3, 2), 1.5, CHANGE_SAME),
                     CASES);
    assert_int_equal(count_changes(noisy_run(1, -1, 1), noisy_run(1, -1, 1), 0.1, CHANGE_SAME),
                     CASES);
}

static void copies_do_not_hide_a_slower_kernel(void **state) {
    record before = made_up_record();
    record after = made_up_record();
    made_up_result(&before, BE_CUDA, "tuned", 1, 1, 100, 0.01);
    made_up_result(&after, BE_CUDA, "tuned", 1, 2, 101, 0.01);
    assert_int_equal(count_changes(before, after, 0.1, CHANGE_SLOWER), 1);
}

static void only_like_cases_meet_and_differences_are_named(void **state) {
    record before = made_up_record();
    record after = made_up_record();
    for (int64_t size = 1; size <= 4; size++) {
        be_add_fact(&made_up_result(&before, BE_BLAS, "openblas", size, 1, 1, 0.01)->settings,
                    "kernel", "SkylakeX");
        be_add_fact(&made_up_result(&after, BE_BLAS, "openblas", size, 3, 3, 0.01)->settings,
                    "kernel", "Haswell");
    }
    after.results.items[0].threads = 1;
    after.results.items[1].revision = 2;
    spoil_result(&after.results.items[2], RESULT_WRONG);
    TEXT_SET(after.system.devices.items[1].driver, "590.2");
    comparison c = compare_records(&before, &after, 0.1);
    assert_int_equal(c.cases.count, 2);
    assert_int_equal(c.counts[CHANGE_BROKEN], 1);
    assert_int_equal(c.only_before, 2);
    assert_int_equal(c.only_after, 2);
    assert_near(c.geometric_mean, 3, 1e-9);
    REQUIRE(c.differences.count == 2, "%zu differences", c.differences.count);
    assert_contains(c.differences.items[0].what, "cuda:0 driver");
    assert_string_equal(c.differences.items[0].after, "590.2");
    assert_string_equal(c.differences.items[1].what, "blas/openblas kernel");
    comparison_free(&c);
    record_free(&before);
    record_free(&after);
}

static void a_lost_device_is_a_regression(void **state) {
    record before = made_up_record();
    record after = made_up_record();
    made_up_result(&before, BE_CUDA, "tuned", 1, 1, 1, 0.01);
    after.system.devices.count = 1;
    comparison c = compare_records(&before, &after, 0.1);
    assert_string_equal(c.lost_device, "cuda:0");
    comparison_free(&c);
    record_free(&before);
    record_free(&after);
}

static void a_device_that_was_never_listed_is_not_lost(void **state) {
    record r = made_up_record();
    made_up_result(&r, BE_CUDA, "tuned", 1, 1, 1, 0.01);
    r.system.devices.count = 1;
    comparison c = compare_records(&r, &r, 0.1);
    assert_null(c.lost_device);
    comparison_free(&c);
    record_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_device_is_a_regression),
        cmocka_unit_test(a_device_that_was_never_listed_is_not_lost),
        cmocka_unit_test(an_unchanged_machine_rarely_raises_an_alarm),
        cmocka_unit_test(twice_as_slow_is_caught),
        cmocka_unit_test(the_threshold_sets_what_counts),
        cmocka_unit_test(copies_do_not_hide_a_slower_kernel),
        cmocka_unit_test(only_like_cases_meet_and_differences_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
