/* The devices command, and findings as a user meets them. */
#include "core/text.h"
#include "devices/cpu/isa.h"
#include "devices/cpu/topology.h"
#include "support/program.h"

/* NULL if no item of the list has that text under `key`. */
static json_t *item_with(json_t *list, const char *key, const char *text) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(text_at(json_array_get(list, i), key), text) == 0)
            return json_array_get(list, i);
    return NULL;
}

static void devices_describes_the_cpu(void **state) {
    const program_output text = BREAKEVEN_OK("devices");
    assert_contains(text.out, "cpu: ");
    assert_contains(text.out, " physical, ");
    assert_contains(text.out, isa_names[isa_in_use()]);
    json_t *system = BREAKEVEN_OK("devices", "--json").json;
    assert_string_equal(text_at(system, "devices.0.id"), "cpu");
    assert_string_equal(text_at(system, "devices.0.best_isa"), isa_names[isa_best()]);
    assert_near(number_at(system, "devices.0.usable_cores"), cpu_topology_get()->info.usable_cores,
                0);
}

static void a_missing_back_end_says_why_and_what_to_do(void **state) {
    const char *before = getenv("CUDA_VISIBLE_DEVICES");
    char kept[256];
    TEXT_SET(kept, "%s", before ? before : "");
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    json_t *system = BREAKEVEN_OK("devices", "--json").json;
    const program_output text = BREAKEVEN_OK("devices");
    const program_output by_variant = BREAKEVEN("tune", "julia", "--variant", "cuda/plain");
    const program_output by_device = BREAKEVEN("run", "--device", "cuda:0");
    before ? setenv("CUDA_VISIBLE_DEVICES", kept, 1) : unsetenv("CUDA_VISIBLE_DEVICES");
    json_t *cuda = item_with(json_at(system, "missing"), "name", "cuda");
    assert_non_null(cuda);
    assert_true(text_at(cuda, "reason")[0] && text_at(cuda, "advice")[0]);
    assert_non_null(json_at(system, "settings.CUDA_VISIBLE_DEVICES"));
    assert_contains(text.out, "Missing");
    expect_refusal(text_at(cuda, "reason"), by_variant);
    expect_refusal(text_at(cuda, "reason"), by_device);
}

static void too_many_threads_fail_a_node(void **state) {
    char threads[16];
    TEXT_SET(threads, "%d", cpu_topology_get()->allowed + 1);
#define RUN                                                                                        \
    "run", "peak", "--backend", "openmp", "--precision", "f32", "--threads", threads, "--json"
    json_t *run = expect_status(1, BREAKEVEN(RUN, "--fail-on", "warning")).json;
    json_t *found = item_with(json_at(run, "findings"), "id", "too-many-threads");
    assert_non_null(found);
    assert_contains(text_at(found, "evidence"), threads);
    assert_true(number_at(run, "conditions.seconds") > 0);
    assert_non_null(item_with(json_at(BREAKEVEN_OK("show", "latest", "--json").json, "findings"),
                              "id", "too-many-threads"));
    BREAKEVEN_OK(RUN, "--fail-on", "error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(devices_describes_the_cpu),
        program_test(a_missing_back_end_says_why_and_what_to_do),
        program_test(too_many_threads_fail_a_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
