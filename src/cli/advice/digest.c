#include "cli/advice/digest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "analysis/analyse.h"
#include "analysis/disturbance.h"
#include "bench/run.h"
#include "cli/history/stored.h"
#include "core/text.h"
#include "devices/cpu/topology.h"
#include "report/terminal/style.h"
#include "results/functions.h"

/* Older runs add little, and may be from before a change of the machine. */
enum { MOST_RUNS = 20 };

static bool is_wanted(const history_digest *k, const result *x) {
    if (x->status != RESULT_OK || x->probe || strcmp(x->workload, k->workload) != 0 ||
        x->precision != k->precision || x->input[0] || !result_has_usual_options(x))
        return false;
    LIST_EACH (const result, newer, k->basis.merged.results)
        if (!same_series(newer, x) || (newer->size == x->size && same_candidate(newer, x)))
            return false;
    return true;
}

/* The place of a run's device among the machine's present ones, if its times may be used. */
static bool find_usable(history_digest *k, const record *r, const char *id, size_t *place) {
    const system_info *system = &k->basis.merged.system;
    const device_info *then = system_device(&r->system, id);
    const device_info *now = system_device(system, id);
    if (!then || !now || strcmp(then->name, now->name) != 0)
        return false;
    *place = (size_t)(now - system->devices.items);
    const finding *cause = device_disturbance(r, id);
    if (cause)
        TEXT_SET(k->basis.devices.items[*place].disturbance, "%s", cause->id);
    return !cause || k->basis.disturbed;
}

/* The samples stay with the run that is about to be freed. The peaks are for extrapolating. */
static void learn_times(history_digest *k, const record *r) {
    record *merged = &k->basis.merged;
    for (size_t i = 0, place = 0; i < r->probes.count + r->results.count; i++) {
        const result *x = record_any_result(r, i);
        const bool is_peak = x->probe && strcmp(x->workload, "peak") == 0;
        if (!(is_peak || is_wanted(k, x)) || !find_usable(k, r, x->device, &place))
            continue;
        result *kept = is_peak ? LIST_ADD(merged->probes) : LIST_ADD(merged->results);
        *kept = *x;
        kept->kernel = (timing){.median = x->kernel.median};
        kept->resident = (timing){.median = x->resident.median};
        kept->total = (timing){.median = x->total.median};
    }
}

static void learn_rates(history_digest *k, const record *r) {
    size_t place = 0;
    LIST_EACH (const device_info, device, r->system.devices)
        if (find_usable(k, r, device->id, &place))
            best_rates_add(&k->basis.devices.items[place].rates, r, device);
}

static void learn_from(history_digest *k, record *r) {
    const device_info *cpu = system_device(&r->system, "cpu");
    if (!cpu || system_is_held_back(&r->system) ||
        strcmp(cpu->name, cpu_topology_get()->info.name) != 0)
        return;
    if (k->basis.devices.count == 0)
        LIST_EACH (const device_info, device, r->system.devices) {
            LIST_PUSH(k->basis.merged.system.devices, *device);
            LIST_PUSH(k->basis.devices, (advised_device){.rates = best_rates_unknown()});
        }
    reject_impossible_rates(r); /* an earlier release stored them as right */
    (k->workload ? learn_times : learn_rates)(k, r);
}

static be_status read_history(history_digest *k, be_error *error) {
    history *h = NULL;
    TRY(history_open(HISTORY_EXISTING, &h, error));
    struct utsname names = {0};
    uname(&names);
    run_summaries runs = {0};
    be_status status = history_list(h, &runs, error);
    for (size_t i = runs.count, used = 0; i-- > 0 && used < MOST_RUNS && status == BE_OK;) {
        const run_summary *s = &runs.items[i];
        /* A run of Python functions has no rates, and does not list the machine's devices. */
        if (strstr(s->workloads, FUNCTION_PREFIX) ||
            (s->imported && strcmp(s->host, names.nodename) != 0) ||
            (k->workload && !words_contain(s->workloads, k->workload)))
            continue;
        k->ever_run = true;
        stored_run run;
        status = stored_load_id(h, s->id, &run, error);
        if (status == BE_OK)
            learn_from(k, &run.record);
        stored_free(&run);
        used++;
    }
    free(runs.items);
    history_close(h);
    return status;
}

bool digest_knows_anything(const history_digest *k) {
    LIST_EACH (const advised_device, device, k->basis.devices)
        if (!isnan(device->rates.flops[k->precision] + device->rates.memory))
            return true;
    return k->basis.merged.results.count > 0;
}

/* On a machine that is never quiet, times that are called too long are better than none. */
be_status digest_gather(history_digest *k, be_error *error) {
    k->basis.disturbed = false;
    TRY(read_history(k, error));
    k->basis.disturbed = !digest_knows_anything(k);
    return k->basis.disturbed ? read_history(k, error) : BE_OK;
}

void digest_free(history_digest *k) {
    record_free(&k->basis.merged);
    free(k->basis.devices.items);
}

static void ignore_begun(const run_listener *self) {
    (void)self;
}

static void ignore_starting(const run_listener *self, const result *next) {
    (void)self, (void)next;
}

be_status digest_measure_cpu(history_digest *k, be_error *error) {
    static const preset brief = {"advise", .seconds = 5, .case_seconds = 0.1, .slowest_call = 1,
                                 .starts = 1};
    const run_options options = {.preset = &brief,
                                 .workloads = k->workload,
                                 .devices = "cpu",
                                 .variants = "openmp/tuned",
                                 .precisions = precision_names[k->precision],
                                 .warn = print_warning,
                                 .note_input = print_notice};
    fprintf(stderr, "The history has no %s on the CPU, so it is timed now for a few seconds.\n",
            k->workload);
    record r = {0};
    const be_status status = run_benchmark(
        &options, &(run_listener){NULL, ignore_begun, ignore_starting, NULL}, &r, error);
    const bool earlier = k->basis.disturbed && digest_knows_anything(k);
    k->basis.disturbed = earlier || device_disturbance(&r, "cpu");
    if (status == BE_OK)
        learn_from(k, &r);
    record_free(&r);
    return status;
}
