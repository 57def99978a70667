#include <stdlib.h>
#include <string.h>

#include "analysis/compare.h"
#include "cli/commands.h"
#include "cli/stored.h"
#include "report/numbers.h"
#include "report/sentences.h"
#include "report/style.h"
#include "report/table.h"
#include "results/document.h"

static const double DEFAULT_THRESHOLD = 0.1;
enum { MOST_ROWS_OF_ALL_KINDS = 60 };

/* "10%" and "10" are the same; "0.1" could mean either that or a thousandth. */
static be_status read_threshold(const char *text, double *threshold, be_error *error) {
    *threshold = DEFAULT_THRESHOLD;
    if (!text)
        return BE_OK;
    char *end = NULL;
    const double number = strtod(text, &end);
    const bool percent = *end == '%';
    if (end == text || end[percent] || !(number >= 0 && number <= 1e6))
        return BE_FAIL(error, BE_BAD_INPUT, "--threshold: '%s' is not a change such as 10%%", text);
    if (!percent && number > 0 && number < 1)
        return BE_FAIL(error, BE_BAD_INPUT, "--threshold %s is ambiguous: write %g%% or %g%%", text,
                       100 * number, number);
    *threshold = number / 100;
    return BE_OK;
}

static double seconds_of(const result *x, bool total) {
    return total ? x->total.median : x->kernel.median;
}

static json_t *case_json(const compared_case *x) {
    static const char *const identity[] = {"workload", "params",  "size",    "precision", "backend",
                                           "device",   "variant", "threads", "ranks",     "block"};
    json_t *whole = fields_to_json(result_fields, x->before);
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(identity); i++)
        json_object_set(json, identity[i], json_object_get(whole, identity[i]));
    json_decref(whole);
    json_object_update_new(
        json,
        json_pack("{ss so so so so so ss}", "time", x->total ? "total" : "kernel", "before",
                  json_number_or_null(seconds_of(x->before, x->total)), "after",
                  json_number_or_null(seconds_of(x->after, x->total)), "ratio",
                  json_number_or_null(x->ratio), "low", json_number_or_null(x->bounds.low), "high",
                  json_number_or_null(x->bounds.high), "change", change_names[x->change]));
    return json;
}

static void print_json(const comparison *c, double threshold) {
    json_t *cases = json_array();
    json_t *differences = json_array();
    LIST_EACH (const compared_case, x, c->cases)
        json_array_append_new(cases, case_json(x));
    LIST_EACH (const difference, d, c->differences)
        json_array_append_new(differences,
                              json_pack("{so so so}", "what", json_text(d->what), "before",
                                        json_text(d->before), "after", json_text(d->after)));
    json_print_new(
        stdout,
        json_pack("{sb sf so sI sI so so}", "regression",
                  c->counts[CHANGE_SLOWER] + c->counts[CHANGE_BROKEN] > 0 || c->lost_device,
                  "threshold", threshold, "geometric_mean", json_number_or_null(c->geometric_mean),
                  "only_before", (json_int_t)c->only_before, "only_after",
                  (json_int_t)c->only_after, "cases", cases, "differences", differences));
}

static void print_cases(const comparison *c, const record *after, bool all) {
    table t = table_with("lrrrrl", "|before|after|ratio|interval|");
    const result *last = NULL;
    LIST_EACH (const compared_case, x, c->cases) {
        if (!all && x->change <= CHANGE_UNCLEAR)
            continue;
        if (!last || !same_problem(last, x->after))
            table_span(&t, "%s %s, %s", x->after->workload, precision_names[x->after->precision],
                       size_text(x->after->size_name, "=", x->after->size).text);
        last = x->after;
        table_add(&t, " %s%s", entrant_phrase(after, x->after).text, x->total ? " + copies" : "");
        table_text(&t, seconds_text(seconds_of(x->before, x->total)).text);
        if (x->change == CHANGE_BROKEN) {
            table_span(&t, "%s: %s", result_status_names[x->after->status], x->after->reason);
            continue;
        }
        table_text(&t, seconds_text(seconds_of(x->after, x->total)).text);
        table_text(&t, ratio_text(x->ratio).text);
        table_add(&t, "%s-%s", digits_text(x->bounds.low).text, digits_text(x->bounds.high).text);
        table_text(&t, change_names[x->change]);
    }
    table_print(&t, stdout);
    if (last)
        putchar('\n');
}

static void print_text(const comparison *c, const record *after, double threshold, bool verbose) {
    const bool all = verbose || c->cases.count <= MOST_ROWS_OF_ALL_KINDS;
    print_cases(c, after, all);
    print_paragraph(
        stdout, 0, 0,
        "Of %zu times, %zu are slower, %zu faster, %zu the same within %s and %zu unclear.%s",
        c->cases.count - c->counts[CHANGE_BROKEN], c->counts[CHANGE_SLOWER],
        c->counts[CHANGE_FASTER], c->counts[CHANGE_SAME], percent_text(threshold).text,
        c->counts[CHANGE_UNCLEAR], all ? "" : " --verbose shows them all.");
    if (c->geometric_mean > 0)
        printf("The geometric mean of the ratios is %s.\n", digits_text(c->geometric_mean).text);
    if (c->only_before + c->only_after > 0)
        printf("Cases without a match: %zu in the first run, %zu in the second.\n", c->only_before,
               c->only_after);
    putchar('\n');
    print_heading(stdout, "%s",
                  c->differences.count ? "The systems differ" : "The systems do not differ.");
    LIST_EACH (const difference, d, c->differences)
        print_paragraph(stdout, 2, 4, "%s: %s → %s", d->what, d->before, d->after);
}

static be_status report(const arguments *given, const record *before, const record *after,
                        double threshold, be_error *error) {
    comparison c = compare_records(before, after, threshold);
    be_status status = BE_OK;
    if (c.cases.count == 0)
        status = BE_FAIL(error, BE_BAD_INPUT,
                         "the two runs have no case in common; give both the same --size list");
    else if (given->json)
        print_json(&c, threshold);
    else
        print_text(&c, after, threshold, argument(given, "verbose") != NULL);
    if (c.counts[CHANGE_SLOWER] + c.counts[CHANGE_BROKEN] > 0)
        status = BE_FAIL(error, BE_FAILED, "regression: %zu slower, %zu no longer right",
                         c.counts[CHANGE_SLOWER], c.counts[CHANGE_BROKEN]);
    if (c.lost_device)
        status = BE_FAIL(error, BE_FAILED, "regression: %s is gone", c.lost_device);
    if (!before->run.complete || !after->run.complete)
        print_warning("the %s run is incomplete", before->run.complete ? "second" : "first");
    comparison_free(&c);
    return status;
}

static be_status run(const arguments *given, be_error *error) {
    double threshold = 0;
    TRY(read_threshold(argument(given, "threshold"), &threshold, error));
    stored_run before = {0};
    stored_run after = {0};
    be_status status = stored_load(given->words.items[0], &before, error);
    if (status == BE_OK)
        status = stored_load(given->words.items[1], &after, error);
    if (status == BE_OK)
        status = report(given, &before.record, &after.record, threshold, error);
    stored_free(&before);
    stored_free(&after);
    return status;
}

const command compare_command = {
    .name = "compare",
    .usage = "BEFORE AFTER [OPTIONS]",
    .summary = "Say what became slower or faster between two runs",
    .details = "Each is an id, a label, latest, or an exported file. A ratio is the second's time "
               "over the first's. The exit status is 1 if a case is slower, or no longer right.",
    .examples = "compare old-driver latest\ncompare baseline.json latest --threshold 25%",
    .flags = {(const flag[]){{"threshold", "PERCENT", .help = "the least change that counts (10%)"},
                             {"verbose", .help = "show every case of a long run"},
                             {0}}},
    .least_words = 2,
    .most_words = 2,
    .run = run,
};
