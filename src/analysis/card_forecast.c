#include "analysis/card_forecast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/ceiling.h"
#include "analysis/device_card.h"
#include "core/text.h"
#include "results/search.h"

const char *const forecast_source_names[] = {"measured", "run", "data sheet", NULL};

/* What a time may really be, as factors. */
static const interval OF_RUN = {0.85, 1.2}, OF_FITTED_MODEL = {0.75, 1.5},
                      OF_ROUGH_MODEL = {0.6, 3}, OF_START_UP = {0.7, 1.5};
/* The step of a search for a break-even size. */
static const double STEP = 1.04;

target target_of_card(const card *c) {
    return (target){FROM_DATA_SHEET, *c, NULL, "", ""};
}

target target_of_run(const record *r) {
    target best = {FROM_RUN, .run = r, .device = "cpu"};
    bool gpu = false;
    LIST_EACH (const device_info, device, r->system.devices) {
        const bool is_cpu = device->kind == DEVICE_CPU;
        if (is_cpu ? gpu || strcmp(device->id, "cpu") != 0 : !record_has_results_on(r, device->id))
            continue;
        const card c = card_of_device(r, device);
        if (!gpu || c.f32_tflops > best.card.f32_tflops) {
            best.card = c;
            TEXT_SET(best.device, "%s", device->id);
        }
        gpu = !is_cpu;
    }
    return best;
}

typedef struct predictor {
    const target *on;
    const asked_job *job;
    const result *theirs; /* a right result of the job's series on the target, or NULL */
    const gpu_model *model;
} predictor;

/* NaN where the job does not fit. */
typedef struct job_times {
    double startup, total, resident;
    cost_limit limit; /* of `resident` */
    bool extrapolated;
    bool is_emulated; /* by the model */
} job_times;

static double whole_seconds(job_times t, int64_t calls) {
    return t.startup + t.total + (double)(calls - 1) * t.resident;
}

static job_times times_of_forecast(forecast f) {
    if (!f.candidate)
        return (job_times){NAN, NAN, NAN, LIMIT_ARITHMETIC, .extrapolated = true};
    return (job_times){f.startup, f.total, f.resident, LIMIT_ARITHMETIC,
                       .extrapolated = f.extrapolated};
}

static job_counts counts_of_job(const asked_job *job, int64_t size) {
    return job->sample ? counts_at(job->local, job->sample, size) : job->counts;
}

static job_times on_cpu(const asked_job *job, int64_t size) {
    if (!job->sample)
        return (job_times){0, job->cpu_seconds, job->cpu_seconds, .limit = LIMIT_ARITHMETIC};
    return times_of_forecast(advise_device(job->local, job->sample, "cpu", size, job->calls));
}

static job_times on_target(const predictor *p, int64_t size) {
    const job_counts counts = counts_of_job(p->job, size);
    job_times t = {.limit = LIMIT_ARITHMETIC};
    if (p->theirs)
        t = times_of_forecast(
            advise_device(p->on->run, p->theirs, p->on->device, size, p->job->calls));
    if (!card_can_predict(&p->on->card, counts.precision))
        return t;
    const card_cost cost = card_predict(&p->on->card, p->model, &counts);
    if (!p->theirs || isnan(t.total))
        t = (job_times){CARD_START_SECONDS + cost.call.setup,
                        cost.call.total,
                        cost.call.resident,
                        cost.limit,
                        t.extrapolated,
                        cost.is_emulated};
    t.limit = cost.limit;
    return t;
}

static int64_t next_size(int64_t size) {
    return MAX(llround((double)size * STEP), size + 1);
}

static int64_t to_two_digits(int64_t size) {
    const double unit = pow(10, fmax(floor(log10((double)size)) - 1, 0));
    return llround(unit * round((double)size / unit));
}

static bool wins_at(const predictor *p, int64_t size, bool with_startup) {
    const job_times cpu = on_cpu(p->job, size);
    const job_times there = on_target(p, size);
    return with_startup ? whole_seconds(there, p->job->calls) < whole_seconds(cpu, p->job->calls)
                        : there.total < cpu.total;
}

/* Goes down by halves from the largest size that fits, to the last loss. */
static int64_t find_breakeven(const predictor *p, double memory_bytes, bool with_startup) {
    int64_t wins = INT64_C(1) << 40;
    while (wins > 1 && (counts_of_job(p->job, wins).array_bytes > memory_bytes ||
                        isnan(on_cpu(p->job, wins).total)))
        wins /= 2;
    wins = MAX(wins,
               counts_of_job(p->job, p->job->size).array_bytes <= memory_bytes ? p->job->size : 1);
    if (!wins_at(p, wins, with_startup))
        return 0;
    while (wins > 1 && wins_at(p, wins / 2, with_startup))
        wins /= 2;
    for (int64_t loses = wins / 2; loses > 0 && next_size(loses) < wins;) {
        const int64_t middle = (loses + wins) / 2;
        *(wins_at(p, middle, with_startup) ? &wins : &loses) = middle;
    }
    return to_two_digits(wins);
}

int64_t calls_to_repay(double once, double saving) {
    return saving > 0 ? (int64_t)fmin(fmax(ceil(once / saving), 1), 1e15) : 0;
}

static const result *series_on_target(const target *on, const result *sample) {
    if (!on->run || !sample)
        return NULL;
    for (result_search s = search_results(on->run, sample, SAME_SERIES); search_next_result(&s);)
        if (s.found->status == RESULT_OK && strcmp(s.found->device, on->device) == 0)
            return s.found;
    return NULL;
}

size_t target_count_faults(const target *on, const char *workload) {
    size_t count = 0;
    for (size_t i = 0; on->run && i < on->run->probes.count + on->run->results.count; i++) {
        const result *x = record_any_result(on->run, i);
        count += result_is_faulty(x) && !strcmp(x->device, on->device) &&
                 (!workload || !strcmp(x->workload, workload));
    }
    return count;
}

static be_status require_figures(const predictor *p, const job_counts *counts, be_error *error) {
    const char *name = p->on->card.name;
    const result *x = p->job->sample;
    if (p->theirs)
        return BE_OK;
    if (x && target_count_faults(p->on, x->workload) > 0)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "the %s has wrong or failed results of %s, and no right one for this job",
                       name, x->workload);
    if (p->on->run && strcmp(p->on->device, "cpu") == 0)
        return BE_FAIL(error, BE_BAD_INPUT, "the run on the %s measured neither this job nor a GPU",
                       name);
    if (!card_can_predict(&p->on->card, counts->precision))
        return BE_FAIL(error, BE_BAD_INPUT, "the %s rate of the %s is not known",
                       precision_names[counts->precision], name);
    if (x && !p->model->fitted && !(result_flops(x) + result_bytes(x) > 0))
        return BE_FAIL(error, BE_BAD_INPUT,
                       "%s gives no `flops` and no `traffic`, which a prediction needs",
                       x->workload);
    return BE_OK;
}

static void find_limits(job_times t, int64_t calls, bool copies, card_forecast *p) {
    const double copying = copies ? t.total - t.resident : 0;
    const double computing = (double)calls * t.resident;
    p->call_limit = copying > t.resident ? LIMIT_COPIES : t.limit;
    p->limit = t.startup > fmax(copying, computing) ? LIMIT_START_UP
               : copying > computing                ? LIMIT_COPIES
                                                    : t.limit;
}

be_status forecast_on(const target *on, const asked_job *job, card_forecast *p, be_error *error) {
    const predictor self = {on, job, series_on_target(on, job->sample),
                            gpu_model_of(job->sample ? job->sample->workload : "")};
    const job_counts counts = counts_of_job(job, job->size);
    if (require_figures(&self, &counts, error) != BE_OK) {
        if (on->run_name[0])
            error_prefix(error, "--on %s", on->run_name);
        return BE_BAD_INPUT;
    }
    const job_times there = on_target(&self, job->size);
    const job_times cpu = on_cpu(job, job->size);
    *p = (card_forecast){.source = on->source,
                         .modelled = !self.theirs,
                         .rough = !self.theirs &&
                                  !(self.model->fitted &&
                                    (!there.is_emulated || card_is_hopper(&on->card)) &&
                                    card_runs_cuda(&on->card) && on->card.bandwidth_gb_s > 0),
                         .emulated = there.is_emulated,
                         .extrapolated = there.extrapolated,
                         .seconds = whole_seconds(there, job->calls),
                         .startup_seconds = there.startup,
                         .total_seconds = there.total,
                         .resident_seconds = there.resident,
                         .bytes = counts.array_bytes,
                         .memory_bytes = card_usable_bytes(&on->card)};
    TEXT_SET(p->on, "%s", on->card.name);
    TEXT_SET(p->run_name, "%s", on->run_name);
    const interval range = p->rough                         ? OF_ROUGH_MODEL
                           : p->modelled || p->extrapolated ? OF_FITTED_MODEL
                                                            : OF_RUN;
    p->low = OF_START_UP.low * there.startup + range.low * (p->seconds - there.startup);
    p->high = OF_START_UP.high * there.startup + range.high * (p->seconds - there.startup);
    p->fits = p->bytes <= p->memory_bytes;
    p->speedup = p->fits ? whole_seconds(cpu, job->calls) / p->seconds : (double)NAN;
    p->call_speedup = p->fits ? cpu.total / there.total : (double)NAN;
    if (p->fits)
        p->repaying_calls = calls_to_repay(there.startup - cpu.startup, cpu.total - there.total);
    find_limits(there, job->calls, strcmp(on->device, "cpu") != 0, p);
    if (job->sample) {
        p->breakeven_size = find_breakeven(&self, p->memory_bytes, false);
        p->breakeven_size_with_startup = find_breakeven(&self, p->memory_bytes, true);
    }
    return BE_OK;
}

int64_t forecast_single_call_size(const record *r, const result *sample, const verdict *v) {
    const double reach = 100; /* in work */
    const double last_work = counts_at(r, sample, v->measured.high).work;
    if (v->measured.low == v->measured.high)
        return 0;
    for (int64_t size = next_size(v->measured.high);
         counts_at(r, sample, size).work < reach * last_work; size = next_size(size)) {
        const forecast cpu = advise_device(r, sample, "cpu", size, 1);
        const forecast there = advise_device(r, sample, v->device, size, 1);
        if (!cpu.candidate || !there.candidate)
            break;
        if (there.seconds < cpu.seconds)
            return to_two_digits(size);
    }
    return 0;
}
