#include "report/terminal.h"
#include "analysis/ceiling.h"

#include <string.h>

#include "analysis/tuning.h"
#include "report/numbers.h"
#include "report/rows.h"
#include "report/sentences.h"
#include "report/style.h"
#include "report/workload_view.h"

enum { MOST_WORKLOADS_IN_DETAIL = 2 };

static bool device_was_used(const record *r, const device_info *device) {
    LIST_EACH (const result, x, r->results)
        if (strcmp(x->device, device->id) == 0)
            return true;
    return false;
}

static void print_machine(FILE *file, const record *r) {
    char title[LABEL_BYTES + 32] = "Run";
    if (r->run.id > 0)
        TEXT_APPEND(title, " %lld", (long long)r->run.id);
    if (r->run.label[0])
        TEXT_APPEND(title, " \"%s\"", r->run.label);
    print_heading(file, "%s%s%s, %s%s", title, r->system.host[0] ? " on " : "", r->system.host,
                  r->run.started, r->run.complete ? "" : " (incomplete)");
    bool gpu = false;
    LIST_EACH (const device_info, device, r->system.devices) {
        gpu = gpu || device->kind == DEVICE_GPU;
        if (strcmp(device->id, "cpu") == 0 && device->usable_cores > 0)
            print_paragraph(file, 2, 12, "%-9s %s, %d core%s, %s", device->id, device->name,
                            device->usable_cores, device->usable_cores > 1 ? "s" : "", device->isa);
        else if (device_was_used(r, device))
            print_paragraph(file, 2, 12, "%-9s %s%s", device->id, device->name,
                            device->kind == DEVICE_CPU ? " (a CPU)" : "");
    }
    if (gpu)
        return;
    char why[1200] = "";
    LIST_EACH (const missing_part, part, r->system.missing)
        if (strcmp(part->name, "cuda") == 0 || strcmp(part->name, "opencl") == 0)
            TEXT_APPEND(why, " %s: %s.", part->name[0] == 'c' ? "CUDA" : "OpenCL", part->reason);
    print_paragraph(file, 2, 2, "No GPU was found.%s%s", why,
                    strstr(why, "OpenCL:") ? "" : " OpenCL lists none.");
}

/* False if the subject has no table of its own. */
static bool print_special_table(FILE *file, const record *r, const result *sample) {
    if (shapes_were_searched(r, sample))
        print_tuning(file, r, sample);
    else if (strcmp(r->run.preset, "julia-lab") == 0 && strcmp(sample->workload, "julia") == 0)
        print_julia_lab(file, r, sample);
    else if (strcmp(r->run.preset, "blas-vs-cuda") == 0 && strcmp(sample->workload, "gemm") == 0)
        print_blas_vs_cuda(file, r, sample);
    else
        return false;
    return true;
}

static void print_tables(FILE *file, const record *r, bool verbose) {
    int workloads = 0;
    bool timed = false;
    bool noisy = false;
    LIST_EACH (const result, x, r->results) {
        workloads += first_of_its_kind(r, x, same_workload);
        noisy = noisy || x->noisy;
    }
    const view_detail detail = verbose                                ? DETAIL_FULL
                               : workloads > MOST_WORKLOADS_IN_DETAIL ? DETAIL_BRIEF
                                                                      : DETAIL_NORMAL;
    LIST_EACH (const result, x, r->results) {
        if (!first_of_its_kind(r, x, same_subject))
            continue;
        const phrase params = params_phrase(x);
        fputc('\n', file);
        print_heading(file, "%s%s%s", x->workload, params.text[0] ? ": " : "", params.text);
        if (!verbose && print_special_table(file, r, x))
            continue;
        LIST_EACH (const result, other, r->results)
            timed = timed || (other->status == RESULT_OK && !x->probe && same_subject(other, x));
        (x->probe ? print_probe : print_workload)(file, r, x, detail);
        print_scaling(file, r, x, detail);
    }
    if (!timed)
        return;
    fputc('\n', file);
    print_paragraph(file, 2, 2,
                    "Times and speed-ups count the copies; the rate and its share of the "
                    "hardware's peak do not.%s%s",
                    noisy ? " ~ marks a noisy time." : "",
                    verbose ? "" : " --verbose shows every row.");
}

static void print_findings(FILE *file, const record *r) {
    if (r->findings.count == 0)
        return;
    fputc('\n', file);
    print_heading(file, "Findings");
    LIST_EACH (const finding, f, r->findings) {
        print_paragraph(file, 2, 4, "%s: %s%s%s %s", severity_names[f->severity], f->device,
                        f->device[0] ? ": " : "", f->message, f->evidence);
        if (f->advice[0])
            print_paragraph(file, 4, 4, "%s", f->advice);
    }
}

/* Without a GPU, the verdict is among the CPU's own variants. */
static void print_fastest_on_cpu(FILE *file, const record *r, const result *sample) {
    const result *largest = NULL;
    LIST_EACH (const result, x, r->results)
        if (same_series(x, sample) && x == cpu_baseline(r, x) &&
            (!largest || x->size > largest->size))
            largest = x;
    if (largest)
        print_paragraph(file, 2, 4, "%s %s: the fastest on the CPU is %s, with %s at %s.",
                        sample->workload, precision_names[sample->precision],
                        entrant_phrase(r, largest).text,
                        rate_text(largest->rate, largest->unit).text,
                        size_text(largest->size_name, "=", largest->size).text);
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

static void print_verdicts(FILE *file, const record *r, bool verbose) {
    enum { MOST_IN_DETAIL = 4 * DATA_KINDS };
    const bool detailed = verbose || r->verdicts.count <= MOST_IN_DETAIL;
    bool passed_over = false;
    bool any = r->verdicts.count > 0;
    bool jobs = false;
    LIST_EACH (const result, x, r->results) {
        jobs = jobs || (!x->probe && x->status == RESULT_OK);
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
            if (detailed)
                print_paragraph(file, 4, 4, "%s", verdict_details(&set).text);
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

void print_record(FILE *file, const record *r, bool verbose) {
    print_machine(file, r);
    if (r->results.count == 0)
        fputs("\nIt has no results.\n", file);
    print_tables(file, r, verbose);
    print_findings(file, r);
    print_verdicts(file, r, verbose);
}
