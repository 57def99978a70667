/* Predictions from data sheets, held against a real run and against published measurements. */
#include "analysis/card_forecast.h"
#include "analysis/verdict.h"
#include "cli/history/stored.h"
#include "results/cards.h"
#include "support/program.h"
#include "support/records.h"

static card named(const char *words) {
    const card_list cards = cards_built_in();
    const card *found = NULL;
    assert_ok(cards_find(&cards, words, &found, &error));
    const card copy = *found;
    free(cards.items);
    return copy;
}

static void names_match_loosely(void **state) {
    static const char *const pairs[][2] = {{"rtx4090", "RTX 4090"},
                                           {"GeForce RTX-4090", "RTX 4090"},
                                           {"4070", "RTX 4070"},
                                           {"4070ti", "RTX 4070 Ti"},
                                           {"h100", "H100"},
                                           {"NVIDIA H100 80GB HBM3", "H100"},
                                           {"h100-pcie", "H100 PCIe"},
                                           {"A100-SXM4-80GB", "A100"},
                                           {"a100 40gb", "A100 40GB PCIe"},
                                           {"a10", "A10"},
                                           {"l40", "L40"},
                                           {"Tesla T4", "T4"},
                                           {"v100", "V100 SXM2"},
                                           {"mi300x", "MI300X"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const card found = named(pairs[i][0]);
        assert_string_equal(card_short_name(found.name), pairs[i][1]);
    }
    const card_list cards = cards_built_in();
    const card *found = NULL;
    assert_fails(cards_find(&cards, "a100 pcie", &found, &error), BE_BAD_INPUT,
                 " or A100 80GB PCIe");
    assert_fails(cards_find(&cards, "rtx 409", &found, &error), BE_BAD_INPUT, "no card");
    assert_fails(cards_find(&cards, "rtx 4090 ti", &found, &error), BE_BAD_INPUT, "no card");
    assert_true(cards.count >= 40);
    LIST_EACH (const card, c, cards) {
        assert_ok(cards_find(&cards, c->name, &found, &error));
        REQUIRE(found == c && c->source[0] && c->url[0] && card_can_predict(c, BE_F64), "%s",
                c->name);
    }
    free(cards.items);
}

/* The job's counts, as `x` has them, on a card. */
static card_forecast forecast_for(const record *r, const result *x, const char *name,
                                  int64_t size) {
    const card c = named(name);
    const target on = target_of_card(&c);
    card_forecast f;
    assert_ok(forecast_on(&on, &(asked_job){r, x, size, .calls = 1}, &f, &error));
    return f;
}

static void the_model_fits_the_example_run(void **state) {
    stored_run run;
    assert_ok(stored_load_file(repository_path("examples/gpu-run.json"), &run, &error));
    const record *r = &run.record;
    int compared = 0;
    LIST_EACH (const result, x, r->results) {
        if (x->probe || x != fastest_result(r, x, "cuda:0", DATA_HOST) ||
            x->total.median < 250e-6 || (x->size < 1024 && strcmp(x->size_name, "n") == 0))
            continue;
        if (!(x->total.low > 0)) /* too few samples for an interval */
            continue;
        const card h200 = named("h200");
        const job_counts counts = {x->precision, (double)x->size, x->work,       x->flops,
                                   x->traffic,   x->copied_bytes, x->array_bytes};
        const call_cost cost = card_predict(&h200, gpu_model_of(x->workload), &counts).call;
        const double resident = fastest_result(r, x, "cuda:0", DATA_RESIDENT)->resident.median;
        assert_near(cost.resident / resident, 1, 0.3);
        assert_near(cost.total / x->total.median, 1, 0.3);
        compared++;
    }
    assert_true(compared > 25);
    stored_free(&run);
}

/* The example's sweeps of these end at n = 1024. The times at larger sizes are of other runs. */
static void a_sweep_is_extrapolated_to_large_sizes(void **state) {
    static const struct {
        const char *workload, *device;
        int64_t size;
        double total;
    } measured[] = {{"det", "cuda:0", 8192, 34.2e-3},      {"solve", "cuda:0", 8192, 27.6e-3},
                    {"cholesky", "cuda:0", 8192, 21.0e-3}, {"gemm", "cuda:0", 8192, 41.3e-3},
                    {"solve", "cpu", 4000, 70.4e-3},       {"cholesky", "cpu", 4000, 33.3e-3}};
    stored_run run;
    assert_ok(stored_load_file(repository_path("examples/gpu-run.json"), &run, &error));
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        const result *x = run.record.results.items;
        while (x->status != RESULT_OK || x->precision != BE_F64 ||
               strcmp(x->workload, measured[i].workload) != 0)
            x++;
        const forecast f = advise_device(&run.record, x, measured[i].device, measured[i].size, 1);
        assert_true(f.extrapolated);
        assert_near(f.total / measured[i].total, 1, 0.35);
    }
    stored_free(&run);
}

static record cpu_products(be_precision precision) {
    record r = made_up_record();
    for (int64_t n = 16; n <= 1024; n *= 2) {
        const double flops = 2 * pow((double)n, 3);
        result *x = made_up_result(&r, BE_OPENMP, "tuned", n, flops / 1e11, flops / 1e11, 0.01);
        x->precision = precision;
        x->work = x->flops = flops;
        x->traffic = x->array_bytes = x->copied_bytes =
            3.0 * (double)(n * n) * (double)precision_bytes(precision);
    }
    return r;
}

/* docs/predictions.md has the sources. */
static void published_products_are_within_the_range(void **state) {
    static const struct {
        const char *card;
        be_precision precision;
        int64_t n;
        double tflops;
    } published[] = {{"rtx4090", BE_F32, 2048, 51.6},
                     {"rtx4090", BE_F32, 8192, 50.2},
                     {"rtx4090", BE_F64, 4096, 1.2},
                     {"rtx3090", BE_F32, 8192, 30.1},
                     {"rtx3090", BE_F64, 6144, 0.56}};
    for (size_t i = 0; i < COUNT_OF(published); i++) {
        record r = cpu_products(published[i].precision);
        card native = named(published[i].card); /* these figures are without emulation */
        native.tensor_f16_tflops *= published[i].precision == BE_F32;
        const target on = target_of_card(&native);
        card_forecast f;
        assert_ok(forecast_on(&on, &(asked_job){&r, r.results.items, published[i].n, .calls = 1},
                              &f, &error));
        const double seconds = 2 * pow((double)published[i].n, 3) / (1e12 * published[i].tflops);
        assert_near(f.resident_seconds / seconds, 1, 0.25);
        record_free(&r);
    }
}

/* Published code reaches 18.8 TFLOP/s there, and the card's f64 units 0.84. */
static void emulation_counts_as_a_rough_prediction(void **state) {
    record r = cpu_products(BE_F64);
    const card_forecast f = forecast_for(&r, r.results.items, "rtx5080", 8192);
    assert_true(f.rough && f.emulated);
    assert_in_range(llround(2 * pow(8192, 3) / f.resident_seconds / 1e12), 5, 18);
    const card_forecast fitted = forecast_for(&r, r.results.items, "h100", 8192);
    assert_true(fitted.emulated && !fitted.rough);
    assert_false(forecast_for(&r, r.results.items, "a100", 8192).emulated);
    record_free(&r);
}

static void the_limit_that_binds_is_named(void **state) {
    record r = cpu_products(BE_F64);
    const card_forecast small = forecast_for(&r, r.results.items, "h100", 1000);
    assert_true(small.limit == LIMIT_START_UP && small.call_limit == LIMIT_COPIES);
    assert_true(small.speedup < 1 && small.call_speedup > 1 && small.low < small.seconds &&
                small.seconds < small.high);
    /* 0.3 s of the CPU's time, at 100 GFLOP/s. */
    assert_in_range(small.breakeven_size_with_startup, 2400, 2600);
    assert_in_range(small.breakeven_size, 100, 160);
    assert_in_range(small.repaying_calls, 15, 17);
    assert_int_equal(forecast_for(&r, r.results.items, "rtx4090", 16000).limit, LIMIT_ARITHMETIC);
    const card_forecast large = forecast_for(&r, r.results.items, "gtx1650", 16000);
    assert_true(!large.fits && isnan(large.speedup) && large.breakeven_size == 0);
    record_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_match_loosely),
                                       program_test(the_model_fits_the_example_run),
                                       program_test(a_sweep_is_extrapolated_to_large_sizes),
                                       cmocka_unit_test(published_products_are_within_the_range),
                                       cmocka_unit_test(emulation_counts_as_a_rough_prediction),
                                       cmocka_unit_test(the_limit_that_binds_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
