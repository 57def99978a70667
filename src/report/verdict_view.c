#include "report/verdict_view.h"

#include <string.h>

#include "analysis/ceiling.h"
#include "analysis/tuning.h"
#include "report/numbers.h"
#include "report/rows.h"
#include "report/sentences.h"
#include "report/style.h"

static bool has_rival_on_cpu(const record *r, const result *x) {
    LIST_EACH (const result, other, r->results)
        if (other != x && other->status == RESULT_OK && backend_on_host(other->backend) &&
            same_problem(other, x))
            return true;
    return false;
}

/* Without a GPU, the verdict is among the CPU's own variants, at the largest size where any met. */
static void print_fastest_on_cpu(FILE *file, const record *r, const result *sample) {
    const result *named = NULL;
    bool rivalled = false;
    LIST_EACH (const result, x, r->results) {
        if (!same_series(x, sample) || x != cpu_baseline(r, x))
            continue;
        const bool has_rival = has_rival_on_cpu(r, x);
        if (!named || (has_rival == rivalled ? x->size > named->size : has_rival)) {
            named = x;
            rivalled = has_rival;
        }
    }
    if (named)
        print_paragraph(file, 2, 4, "%s%s%s %s: %s %s, with %s at %s.", named->workload,
                        named->input[0] ? " of " : "", named->input,
                        precision_names[named->precision],
                        rivalled ? "the fastest measured on the CPU is"
                                 : "the only variant measured on the CPU is",
                        entrant_phrase(r, named).text, rate_text(named->rate, named->unit).text,
                        size_text(named->size_name, "=", named->size).text);
}

/* As a card under OpenCL is, once it has been under CUDA. */
static bool card_is_judged_earlier(const record *r, const verdict *v) {
    const device_info *device = system_device(&r->system, v->device);
    for (const verdict *earlier = r->verdicts.items; device && earlier < v; earlier++) {
        const device_info *other = system_device(&r->system, earlier->device);
        if (other && other != device && same_hardware(device, other) &&
            earlier->precision == v->precision && strcmp(earlier->workload, v->workload) == 0)
            return true;
    }
    return false;
}

void print_verdicts(FILE *file, const record *r, bool verbose) {
    enum { MOST_IN_DETAIL = 4 * DATA_KINDS };
    const bool detailed = verbose || r->verdicts.count <= MOST_IN_DETAIL;
    bool passed_over = false;
    bool any = r->verdicts.count > 0;
    bool jobs = false;
    LIST_EACH (const result, x, r->results) {
        jobs = jobs || (!x->probe && x->status == RESULT_OK && !shapes_were_searched(r, x));
        any = any || (!x->probe && x->status == RESULT_OK && backend_on_host(x->backend));
    }
    if (jobs && !any)
        fputs("\nThere is no verdict, since the CPU was not measured.\n", file);
    if (!any)
        return;
    fputc('\n', file);
    print_heading(file, "Verdict");
    LIST_EACH (const result, x, r->results) {
        if (x->probe || !first_of_its_kind(r, x, same_series))
            continue;
        bool judged = false;
        LIST_EACH (const verdict, v, r->verdicts) {
            verdict_set set;
            if (v->precision != x->precision || !verdict_set_at(r, v, &set) ||
                !same_subject(set.sample, x))
                continue;
            if (!detailed && card_is_judged_earlier(r, v)) {
                passed_over = true;
                continue;
            }
            print_paragraph(file, 2, 4, "%s%s%s %s: %s%s.", v->workload, x->input[0] ? " of " : "",
                            x->input, precision_names[v->precision], verdict_headline(r, &set).text,
                            v->partial && !detailed ? " (partial)" : "");
            const phrase details = verdict_details(&set);
            if (detailed && details.text[0])
                print_paragraph(file, 4, 4, "%s", details.text);
            const device_info *device = system_device(&r->system, v->device);
            judged = judged || !device || device->kind != DEVICE_CPU;
        }
        if (!judged)
            print_fastest_on_cpu(file, r, x);
    }
    if (!detailed)
        print_paragraph(file, 2, 2, "--verbose and the report have the details%s.",
                        passed_over ? ", and the verdicts under OpenCL" : "");
}
