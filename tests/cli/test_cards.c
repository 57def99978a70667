/* `cards` and `advise --on`, as a user runs them. */
#include "support/program.h"

static void predicts_without_any_history(void **state) {
    const program_output first =
        BREAKEVEN_OK("advise", "gemm", "--size", "4096", "--on", "RTX 4090,h200", "--json");
    assert_contains(first.err, "timed now");
    assert_string_equal(text_at(first.json, "forecasts.0.on"), "NVIDIA GeForce RTX 4090");
    assert_string_equal(text_at(first.json, "forecasts.0.call_limit"), "f64 rate");
    assert_string_equal(text_at(first.json, "forecasts.1.source"), "data sheet");
    assert_near(number_at(first.json, "forecasts.1.resident_seconds"), 0.0023, 0.0003);
    assert_near(number_at(first.json, "forecasts.1.speedup") *
                    number_at(first.json, "forecasts.1.seconds"),
                number_at(first.json, "seconds"), 1e-6);
    assert_int_equal(json_array_size(json_at(BREAKEVEN_OK("history", "--json").json, "runs")), 0);
}

static void neither_memory_nor_a_model_is_guessed(void **state) {
    json_t *found = BREAKEVEN_OK("advise", "det", "--size", "57000", "--on", "4090", "--json").json;
    assert_true(json_is_false(json_at(found, "forecasts.0.fits")));
    assert_true(number_at(found, "forecasts.0.bytes") >= 8 * 57000.0 * 57000);
    static const char *const absent[] = {"rtx 2080", "mi250", "A100-SXM4-40GB"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        expect_refusal("no card", BREAKEVEN("advise", "--bytes", "1", "--on", absent[i]));
    expect_refusal("RTX A6000, RTX 6000 Ada or",
                   BREAKEVEN("advise", "--bytes", "1", "--on", "6000"));
    static const char *const sisters[][2] = {
        {"mi300", "MI300X"}, {"mi250", "MI250X"}, {"2080", "2080 Ti"}, {"rtx 2080", "2080 Ti"}};
    for (size_t i = 0; i < sizeof sisters / sizeof *sisters; i++) {
        expect_refusal(sisters[i][1], BREAKEVEN("advise", "--bytes", "1", "--on", sisters[i][0]));
        assert_contains(BREAKEVEN_OK("cards", sisters[i][0]).out, sisters[i][1]);
    }
}

static void predicts_from_another_machines_run(void **state) {
    const char *example = repository_path("examples/gpu-run.json");
    BREAKEVEN_OK("run", "gemm", "solve", "--size", "64,128", "--variant", "openmp/tuned",
                 "--precision", "f64", "--preset", "quick");
    BREAKEVEN_OK("import", example);
    BREAKEVEN_OK("label", "2", "h100");
    json_t *found = BREAKEVEN_OK("advise", "gemm", "--size", "2048", "--calls", "101", "--on",
                                 "h100,2,1", "--json")
                        .json;
    assert_string_equal(text_at(found, "forecasts.0.on"), "NVIDIA H200");
    assert_string_equal(text_at(found, "forecasts.1.source"), "run");
    assert_string_equal(text_at(found, "forecasts.1.run"), "2");
    assert_near(number_at(found, "forecasts.0.seconds"), 0.3112 + 0.0030 + 100 * 0.0003, 0.01);
    assert_near(number_at(found, "forecasts.2.call_speedup"), 1, 1e-9);
    json_t *without_solve = json_load_file(example, 0, NULL);
    json_t *results = json_object_get(without_solve, "results");
    for (size_t i = json_array_size(results); i-- > 0;)
        if (strcmp(text_at(json_array_get(results, i), "workload"), "solve") == 0)
            json_array_remove(results, i);
    assert_int_equal(json_dump_file(without_solve, "gpu-run.json", 0), 0);
    json_decref(without_solve);
    const char *text =
        BREAKEVEN_OK("advise", "solve", "--size", "9000", "--on", "gpu-run.json").out;
    assert_contains(text, "Predicted, not measured");
    assert_contains(text, "H200 (gpu-run.json), from the probes of its run");
    /* A warning may come first, if other programs disturbed that run. */
    const program_output refused = BREAKEVEN("advise", "--bytes", "1", "--flops", "1", "--on", "1");
    assert_int_equal(refused.status, 2);
    assert_contains(refused.err, "--on 1: ");
    assert_contains(refused.err, "neither this job nor a GPU");
}

static void the_cpus_start_up_is_named(void **state) {
    BREAKEVEN_OK("run", "gemm", "--size", "8", "--variant", "openmp/tuned", "--preset", "quick");
    assert_contains(BREAKEVEN_OK("advise", "gemm", "--size", "8", "--on", "h100").out,
                    "start-up, and");
}

static void predicts_for_a_users_own_code(void **state) {
    json_t *found = BREAKEVEN_OK("advise", "--bytes", "2e10", "--flops", "1e9", "--cpu-seconds",
                                 "3", "--on", "rtx4090,t4", "--json")
                        .json;
    assert_string_equal(text_at(found, "forecasts.0.limit"), "copies");
    assert_near(number_at(found, "forecasts.0.total_seconds"), 2e10 / 22e9, 0.1);
    assert_true(json_is_false(json_at(found, "forecasts.1.fits")));
    assert_true(json_is_null(json_at(found, "forecasts.1.speedup")));

    BREAKEVEN_OK("run", "--plugin", built_path("heat.so"), "--size", "64,128", "--backend",
                 "serial", "--preset", "quick");
    found = BREAKEVEN_OK("advise", "heat", "--size", "4096", "--on", "a100", "--json").json;
    assert_true(json_is_true(json_at(found, "forecasts.0.rough")));
    assert_true(number_at(found, "forecasts.0.call_speedup") > 1);
}

static void users_add_and_correct_cards(void **state) {
    setenv("BREAKEVEN_CARDS", "mine.json", 1);
    expect_refusal("mine.json", BREAKEVEN("cards"));
    write_text("mine.json", "\xEF\xBB\xBF[{\"name\": \"Lab <card> 7\", \"f32_tflops\": 10, "
                            "\"bandwidth_gb_s\": 400},\r\n"
                            " {\"name\": \"t4\", \"f32_tflops\": 1, \"source\": \"ours\"}]\r\n");
    assert_contains(BREAKEVEN_OK("cards").out, "Lab <card> 7");
    assert_string_equal(text_at(BREAKEVEN_OK("cards", "T4", "--json").json, "cards.0.source"),
                        "ours");
    BREAKEVEN_OK("advise", "--bytes", "1e9", "--flops", "1e12", "--precision", "f32", "--on",
                 "lab-card7,lab card 7");
    expect_refusal("f64 rate",
                   BREAKEVEN("advise", "--bytes", "1e9", "--flops", "1e12", "--on", "lab card 7"));
    write_text("mine.json", "[{\"name\": \"x\", \"f32_tflop\": 10}]");
    expect_refusal("did you mean 'f32_tflops'", BREAKEVEN("cards"));
    write_text("mine.json", "[{\"name\": \"x\", \"f32_tflops\": 1e13}]");
    expect_refusal("card 1: f32_tflops must be", BREAKEVEN("cards"));
    unsetenv("BREAKEVEN_CARDS");
    assert_contains(BREAKEVEN_OK("cards", "rtx", "4090").out, "white paper");
    expect_refusal("no card 'rtx9999'",
                   BREAKEVEN("advise", "gemm", "--size", "9", "--on", "h100,rtx9999"));
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(predicts_without_any_history),
                                       program_test(neither_memory_nor_a_model_is_guessed),
                                       program_test(predicts_from_another_machines_run),
                                       program_test(the_cpus_start_up_is_named),
                                       program_test(predicts_for_a_users_own_code),
                                       program_test(users_add_and_correct_cards)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
