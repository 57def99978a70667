/* How `auto` chooses, by a made-up profile. OpenCL stands for the GPU where choices are only
 * predicted; one that is carried out finds that the profile's GPU is not there. */
#include "analysis/advice.h"
#include "api/gemm.h"
#include "bench/learn.h"
#include "core/text.h"
#include "devices/cpu/topology.h"
#include "dispatch/context.h"
#include "dispatch/predictions.h"
#include "support/program.h"
#include "support/records.h"
#include "support/variants.h"

/* The CPU takes (n / 1000)^3 * 0.1 s. The GPU takes a hundredth of that and 10 ms of copies, and
 * 0.25 s to start. */
static void learn_machine(const char *id, const char *name, int64_t smallest) {
    record r = made_up_record();
    TEXT_SET(r.system.devices.items[1].id, "%s", id);
    TEXT_SET(r.system.devices.items[1].name, "%s", name);
    for (int64_t n = smallest; n <= 2000; n *= 2) {
        const double seconds = 0.1 * pow((double)n / 1000, 3);
        made_up_result(&r, BE_OPENMP, "tuned", n, seconds, seconds, 0);
        made_up_result(&r, BE_OPENMP, "tuned", n, 1e-6, 1e-6, 0)->threads = 3;
        TEXT_SET(made_up_result(&r, BE_OPENCL, "tuned", n, seconds / 100, seconds / 100 + 0.01, 0)
                     ->device,
                 "%s", id);
    }
    assert_ok(profile_learn(&r, &error));
    record_free(&r);
}

static dispatch_key square(int64_t n, usage how) {
    return gemm_key(BE_F32, &(gemm_shape){.m = n, .n = n, .k = n}, how);
}

static void the_profile_gives_times_between_and_beyond_its_sizes(void **state) {
    learn_machine("opencl:7", "A card", 250);
    profile p;
    profile_load(&p);
    speed_table *table = speeds_load(&p, &gemm_workload, BE_F32);
    REQUIRE(table, "out of memory");
    for (int64_t n = 700; n < 4000; n += 2300) {
        const dispatch_key key = square(n, USED_ONCE);
        const predictions all = predictions_for(table, &key, 0);
        assert_true(all.measured);
        assert_int_equal(all.count, 2);
        assert_near(all.items[0].at.total, 0.1 * pow((double)n / 1000, 3), 1e-5);
        assert_near(all.items[1].at.resident, 0.001 * pow((double)n / 1000, 3), 1e-6);
        assert_near(all.items[1].context, 0.25, 1e-9);
    }
    free(table);
    profile_free(&p);
}

static int points_after_storing(profile *p, int revision, double work) {
    be_workload workload = gemm_workload;
    workload.revision = revision;
    const speed_curve curve = {.backend = BE_OPENMP,
                               .variant = workload_variant(&workload, BE_OPENMP, "tuned"),
                               .gpu = "",
                               .costs = {.count = 1, .points = {{work, 1, 1, 1, 1}}}};
    assert_ok(speeds_store(p, &workload, BE_F32, &curve, &error));
    speed_table *table = speeds_load(p, &workload, BE_F32);
    REQUIRE(table && table->count == 1, "the profile has no single curve");
    const int count = table->curves[0].costs.count;
    free(table);
    return count;
}

static void times_of_a_new_revision_replace_the_old_ones(void **state) {
    profile p = {0};
    assert_int_equal(points_after_storing(&p, 1, 100), 1);
    assert_int_equal(points_after_storing(&p, 1, 200), 2);
    assert_int_equal(points_after_storing(&p, 2, 300), 1);
    assert_ok(profile_save(&p, &error));
    profile_free(&p);
    profile_load(&p);
    assert_int_equal(points_after_storing(&p, 2, 400), 2);
    profile_free(&p);
}

static void one_disturbed_size_does_not_mislead(void **state) {
    learn_machine("opencl:7", "A card", 250);
    record r = made_up_record();
    made_up_result(&r, BE_OPENMP, "tuned", 700, 0.1, 0.1, 0);
    assert_ok(profile_learn(&r, &error));
    record_free(&r);
    profile p;
    profile_load(&p);
    speed_table *table = speeds_load(&p, &gemm_workload, BE_F32);
    REQUIRE(table, "out of memory");
    assert_int_equal(table->curves[0].costs.count, 5);
    const dispatch_key key = square(800, USED_ONCE);
    assert_near(predictions_for(table, &key, 0).items[0].at.total, 0.0512, 1e-5);
    free(table);
    profile_free(&p);
}

static void a_skinny_product_pays_for_its_bytes(void **state) {
    learn_machine("opencl:7", "A card", 250);
    profile p;
    profile_load(&p);
    speed_table *table = speeds_load(&p, &gemm_workload, BE_F32);
    REQUIRE(table, "out of memory");
    dispatch_key key =
        gemm_key(BE_F32, &(gemm_shape){.m = 25000, .n = 1, .k = 40000}, USED_RESIDENT);
    const predictions all = predictions_for(table, &key, 0);
    /* The work of n = 1000, and 83 times the bytes of n = 2000. */
    assert_near(all.items[0].at.total, 0.1, 1e-5);
    assert_near(all.items[1].at.total, 0.83, 0.01);
    free(table);
    profile_free(&p);
}

/* A card for games has two f64 lanes to 128 in f32. */
static void the_model_gives_way_to_a_slower_card(void **state) {
    speed_table *table = speeds_load(&(profile){0}, &gemm_workload, BE_F64);
    REQUIRE(table, "out of memory");
    device_info card = {.units = 25, .clock_hz = 2e9, .fma_lanes_f32 = 128};
    assert_false(predictions_limit_card(table, &card));
    card.fma_lanes_f64 = 2;
    assert_true(predictions_limit_card(table, &card));
    assert_false(predictions_limit_card(table, &card));
    dispatch_key key =
        gemm_key(BE_F64, &(gemm_shape){.m = 10000, .n = 10000, .k = 10000}, USED_RESIDENT);
    const predictions all = predictions_for(table, &key, 0);
    free(table);
    if (all.count == 1)
        SKIP("this build has no CUDA");
    assert_true(all.items[1].at.resident > key.flops / 200e9);
}

static void a_large_card_wins_sooner(void **state) {
    speed_table *table = speeds_load(&(profile){0}, &gemm_workload, BE_F64);
    REQUIRE(table, "out of memory");
    const device_info card = {.name = "NVIDIA H200",
                              .units = 132,
                              .clock_hz = 2e9,
                              .capability = 90,
                              .fma_lanes_f64 = 64};
    assert_true(predictions_limit_card(table, &card));
    assert_false(predictions_limit_card(table, &card));
    const dispatch_key key =
        gemm_key(BE_F64, &(gemm_shape){.m = 2048, .n = 2048, .k = 2048}, USED_ONCE);
    const predictions all = predictions_for(table, &key, 0);
    free(table);
    if (all.count == 1)
        SKIP("this build has no CUDA");
    assert_near(all.items[1].at.total, 6e-3, 2e-3);
}

static void a_card_with_few_f64_units_emulates(void **state) {
    speed_table *table = speeds_load(&(profile){0}, &gemm_workload, BE_F64);
    REQUIRE(table, "out of memory");
    const device_info card = {
        .units = 128, .clock_hz = 2.5e9, .capability = 89, .fma_lanes_f64 = 2};
    assert_true(predictions_limit_card(table, &card));
    assert_false(predictions_limit_card(table, &card));
    const dispatch_key key =
        gemm_key(BE_F64, &(gemm_shape){.m = 9000, .n = 9000, .k = 9000}, USED_ONCE);
    const predictions all = predictions_for(table, &key, 0);
    free(table);
    if (all.count == 1)
        SKIP("this build has no CUDA");
    assert_string_equal(all.items[1].variant->name, "emulated");
}

/* The number of the first of such calls that tries the GPU, or 0. */
static int first_call_on_gpu(int64_t n, usage how, bool use_profile) {
    be_context context;
    const dispatch_key key = square(n, how);
    assert_ok(context_begin(&context, &(be_options){.use_profile = use_profile}, &error));
    int first = 0;
    for (int call = 1; call <= 20 && first == 0; call++) {
        method m;
        assert_ok(context_choose(&context, &key, &m, &error));
        if (strstr(context_choice(&context), "opencl cannot run here")) {
            assert_int_equal(m.variant->backend, BE_OPENMP);
            first = call;
        }
    }
    context_end(&context);
    return first;
}

static void start_up_counts_until_savings_would_have_paid_it(void **state) {
    learn_machine("opencl:7", "A card", 250);
    assert_int_equal(first_call_on_gpu(300, USED_ONCE, true), 0);
    assert_int_equal(first_call_on_gpu(1000, USED_ONCE, true), 3);
    assert_int_equal(first_call_on_gpu(2000, USED_ONCE, true), 1);
    assert_int_equal(first_call_on_gpu(300, USED_OFTEN, true), 0);
    assert_int_equal(first_call_on_gpu(300, USED_RESIDENT, true), 1);
    assert_int_equal(first_call_on_gpu(2000, USED_ONCE, false), 0);
}

static void a_profile_of_large_sizes_sends_no_small_one_to_the_gpu(void **state) {
    learn_machine("opencl:7", "A card", 2000);
    assert_int_equal(first_call_on_gpu(2000, USED_ONCE, true), 1);
    assert_int_equal(first_call_on_gpu(8, USED_ONCE, true), 0);
    assert_int_equal(first_call_on_gpu(8, USED_RESIDENT, true), 0);
}

static void a_small_product_does_not_fetch_a_matrix_from_the_gpu(void **state) {
    learn_machine("opencl:0", test_device(BE_OPENCL)->info.name, 250);
    dispatch_key key = gemm_key(BE_F32, &(gemm_shape){.m = 200, .n = 1, .k = 200}, USED_RESIDENT);
    be_context context;
    assert_ok(context_begin(&context, &(be_options){.use_profile = true}, &error));
    for (int on_gpu = 0; on_gpu <= 1; on_gpu++) {
        method m;
        key.bytes_on_gpu = on_gpu * 200.0 * 200 * sizeof(float);
        assert_ok(context_choose(&context, &key, &m, &error));
        assert_int_equal(m.variant->backend == BE_OPENCL, on_gpu);
    }
    context_end(&context);
}

/* Nodes that share a home folder may have the same CPU and different cards. */
static void the_times_of_another_gpu_are_not_used(void **state) {
    const char *name = test_device(BE_OPENCL)->info.name;
    const dispatch_key key = square(2000, USED_OFTEN);
    for (int own = 0; own <= 1; own++) {
        learn_machine("opencl:0", own ? name : "Another card", 250);
        be_context context;
        method m;
        assert_ok(context_begin(&context, &(be_options){.use_profile = true}, &error));
        assert_ok(context_choose(&context, &key, &m, &error));
        assert_int_equal(m.variant->backend == BE_OPENCL, own);
        context_end(&context);
    }
}

static void a_gpu_without_room_gives_way_to_the_cpu(void **state) {
    be_context context;
    be_device gpu = {.backend = BE_CUDA, .info.id = "cuda:0"};
    method m = {.device = &gpu};
    const dispatch_key key = square(100, USED_ONCE);
    assert_ok(context_begin(&context, &(be_options){0}, &error));
    assert_false(context_falls_back(&context, &key, BE_BAD_INPUT, &m));
    assert_true(context_falls_back(&context, &key, BE_NO_MEMORY, &m));
    assert_string_equal(context_choice(&context),
                        "openmp/tuned on cpu: the data does not fit cuda:0");
    assert_false(context_falls_back(&context, &key, BE_NO_MEMORY, &m));
    context_end(&context);
}

/* More shapes than there is room for take turns, and each keeps its own answer. */
static void kept_decisions_belong_to_their_problems(void **state) {
    learn_machine("opencl:0", test_device(BE_OPENCL)->info.name, 250);
    be_context context;
    assert_ok(context_begin(&context, &(be_options){.use_profile = true}, &error));
    for (int64_t i = 0; i < 8 * KEPT_DECISIONS; i++) {
        const dispatch_key key = square((i % 2 ? 1500 : 20) + i / 2 % KEPT_DECISIONS, USED_OFTEN);
        method m;
        assert_ok(context_choose(&context, &key, &m, &error));
        assert_int_equal(m.variant->backend, i % 2 ? BE_OPENCL : BE_OPENMP);
        assert_contains(context_choice(&context), i % 2 ? "opencl/" : "openmp/");
    }
    context_end(&context);
}

static void advice_and_auto_predict_the_same_times(void **state) {
    record r = made_up_record();
    for (int64_t n = 100; n <= 1600; n *= 2) {
        const double seconds = 1e-4 * pow((double)n / 100, 2.6) * (n == 400 ? 2 : 1);
        made_up_result(&r, BE_OPENMP, "tuned", n, seconds, seconds, 0);
        made_up_result(&r, BE_OPENCL, "tuned", n, seconds / 9, seconds / 9 + 1e-6 * (double)n, 0);
    }
    assert_ok(profile_learn(&r, &error));
    profile p;
    profile_load(&p);
    speed_table *table = speeds_load(&p, &gemm_workload, BE_F32);
    REQUIRE(table, "out of memory");
    for (int64_t n = 50; n < 4000; n *= 3) {
        const dispatch_key key = square(n, USED_OFTEN);
        const predictions all = predictions_for(table, &key, 0);
        const forecasts advised = advise_calls(&r, r.results.items, n, 1);
        assert_int_equal(advised.count, 2);
        LIST_EACH (const forecast, f, advised)
            assert_near(f->total / all.items[f->candidate->backend == BE_OPENCL].at.total, 1, 1e-3);
        free(advised.items);
    }
    free(table);
    profile_free(&p);
    record_free(&r);
}

static void a_damaged_profile_is_passed_over(void **state) {
    char line[512];
    const device_info *cpu = &cpu_topology_get()->info;
    TEXT_SET(line, "nonsense\ntimes | %s x %d | gemm f64 | openmp/tuned 0 = 1 x\n", cpu->name,
             cpu->usable_cores);
    write_text("history.db.profile", line);
    write_text("a.csv", "2\n");
    assert_contains(
        text_at(BREAKEVEN_OK("gemm", "a.csv", "a.csv", "-o", "c.csv", "--json").json, "chosen"),
        "built-in");
    /* A real run would teach nothing on a busy machine. */
    record r = made_up_record();
    made_up_result(&r, BE_OPENMP, "tuned", 16, 1e-6, 1e-6, 0)->precision = BE_F64;
    assert_ok(profile_learn(&r, &error));
    record_free(&r);
    assert_contains(
        text_at(BREAKEVEN_OK("gemm", "a.csv", "a.csv", "-o", "c.csv", "--json").json, "chosen"),
        "profile");
}

/* The loader names each library that is asked for, whether it is there or not. */
static void a_small_determinant_loads_no_driver(void **state) {
    write_text("a.csv", "4,-2,1\n3,6,-4\n2,1,8\n");
    setenv("LD_DEBUG", "files", 1);
    const pid_t child = PROGRAM_START("det", "a.csv");
    unsetenv("LD_DEBUG");
    const program_output output = expect_status(0, program_finish(child));
    assert_contains(output.out, "det = 263");
    assert_contains(output.err, "libm.so");
    assert_null(strstr(output.err, "libcuda"));
    assert_null(strstr(output.err, "libOpenCL"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(the_profile_gives_times_between_and_beyond_its_sizes),
        program_test(start_up_counts_until_savings_would_have_paid_it),
        program_test(a_profile_of_large_sizes_sends_no_small_one_to_the_gpu),
        program_test(the_times_of_another_gpu_are_not_used),
        program_test(a_small_product_does_not_fetch_a_matrix_from_the_gpu),
        cmocka_unit_test(the_model_gives_way_to_a_slower_card),
        cmocka_unit_test(a_card_with_few_f64_units_emulates),
        cmocka_unit_test(a_large_card_wins_sooner),
        program_test(times_of_a_new_revision_replace_the_old_ones),
        program_test(one_disturbed_size_does_not_mislead),
        program_test(a_skinny_product_pays_for_its_bytes),
        program_test(a_gpu_without_room_gives_way_to_the_cpu),
        program_test(a_small_determinant_loads_no_driver),
        program_test(kept_decisions_belong_to_their_problems),
        program_test(advice_and_auto_predict_the_same_times),
        program_test(a_damaged_profile_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
