#include "analysis/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

/* A contender that was this far behind where it last ran is not missed. */
static const double OUT_OF_THE_RACE = 1.25;

static double known_or_zero(double seconds) {
    return isnan(seconds) ? 0 : seconds;
}

static const timing *timing_for(const result *r, verdict_data data) {
    return data == DATA_RESIDENT ? &r->resident : &r->total;
}

static double added_seconds(const result *r, verdict_data data) {
    const startup *s = &r->startup;
    return data != DATA_ONE_SHOT
               ? 0
               : known_or_zero(s->context) + known_or_zero(s->first_use) + known_or_zero(s->setup);
}

double result_seconds(const result *r, verdict_data data) {
    return timing_for(r, data)->median + added_seconds(r, data);
}

const result *fastest_result(const record *r, const result *problem, const char *device,
                             verdict_data data) {
    const result *best = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && same_problem(other, problem) &&
            strcmp(other->device, device) == 0 &&
            (!best || result_seconds(other, data) < result_seconds(best, data)))
            best = other;
    return best;
}

static bool clearly_faster(const result *a, const result *b, verdict_data data) {
    return result_seconds(a, data) * LEAST_MARGIN <= result_seconds(b, data) &&
           timing_bounds(timing_for(a, data)).high + added_seconds(a, data) <
               timing_bounds(timing_for(b, data)).low + added_seconds(b, data);
}

standing device_standing(const record *r, const result *problem, const char *device,
                         verdict_data data) {
    const result *cpu = fastest_result(r, problem, "cpu", data);
    const result *other = fastest_result(r, problem, device, data);
    if (!cpu || !other)
        return STANDING_UNKNOWN;
    return clearly_faster(other, cpu, data)   ? STANDING_WIN
           : clearly_faster(cpu, other, data) ? STANDING_LOSS
                                              : STANDING_TIE;
}

/* A result of the series at the next size above `size`; NULL past the last. */
static const result *next_problem(const record *r, const result *sample, int64_t size) {
    const result *next = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->size > size && (!next || other->size < next->size) && same_series(other, sample))
            next = other;
    return next;
}

static bool was_out_of_the_race(const record *r, const result *absent, verdict_data data) {
    const result *last = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && other->size < absent->size &&
            (!last || other->size > last->size) && same_entrant(other, absent) &&
            same_series(other, absent))
            last = other;
    const result *best = last ? fastest_result(r, last, last->device, data) : NULL;
    return best && result_seconds(last, data) > OUT_OF_THE_RACE * result_seconds(best, data);
}

static bool takes_part(const verdict *v, const char *device) {
    return strcmp(device, "cpu") == 0 || strcmp(device, v->device) == 0;
}

static void mark_partial(const record *r, const result *sample, verdict *v) {
    static const char *const fates[] = {
        [RESULT_WRONG] = "was wrong", [RESULT_FAILED] = "failed", [RESULT_SKIPPED] = "was skipped"};
    LIST_EACH (const left_out, out, r->run.left_out)
        if (strcmp(out->workload, v->workload) == 0 && takes_part(v, out->device))
            TEXT_SET(v->partial_reason, "%s was left out", out->variant);
    LIST_EACH (const result, absent, r->results) {
        if (absent->status == RESULT_OK || !absent->contender || !takes_part(v, absent->device) ||
            !same_series(absent, sample))
            continue;
        /* A size that one side skipped altogether only ends the measured range. */
        if (absent->status == RESULT_SKIPPED &&
            (device_standing(r, absent, v->device, v->data) == STANDING_UNKNOWN ||
             was_out_of_the_race(r, absent, v->data)))
            continue;
        TEXT_SET(v->partial_reason, "%s %s", result_label(absent).text, fates[absent->status]);
    }
    v->partial = v->partial_reason[0] != '\0';
}

/* k calls take copies + k resident on the device, against k cpu. */
static void note_payback(const record *r, const result *problem, verdict *v) {
    if (device_standing(r, problem, v->device, DATA_RESIDENT) != STANDING_WIN ||
        device_standing(r, problem, v->device, DATA_HOST) == STANDING_WIN)
        return;
    const result *device = fastest_result(r, problem, v->device, DATA_RESIDENT);
    const result *cpu = fastest_result(r, problem, "cpu", DATA_RESIDENT);
    const double copies = device->total.median - device->resident.median;
    const double calls = ceil(copies / (cpu->resident.median - device->resident.median));
    v->payback_calls = (int64_t)fmin(fmax(calls, 2), 1e15);
    v->payback_size = problem->size;
}

static void name_the_fastest(const record *r, const result *problem, verdict *v) {
    const result *device = fastest_result(r, problem, v->device, v->data);
    const result *cpu = fastest_result(r, problem, "cpu", v->data);
    TEXT_SET(v->device_variant, "%s", result_label(device).text);
    TEXT_SET(v->cpu_variant, "%s", result_label(cpu).text);
    v->speedup = result_seconds(cpu, v->data) / result_seconds(device, v->data);
}

bool verdict_for(const record *r, const result *sample, const char *device, verdict_data data,
                 verdict *v) {
    *v = (verdict){.params = sample->params, .precision = sample->precision, .data = data};
    TEXT_SET(v->workload, "%s", sample->workload);
    TEXT_SET(v->device, "%s", device);
    const result *largest = NULL;
    standing last = STANDING_UNKNOWN;
    bool won = false;
    for (const result *p = next_problem(r, sample, -1); p; p = next_problem(r, sample, p->size)) {
        const standing now = device_standing(r, p, device, data);
        if (now == STANDING_UNKNOWN)
            continue;
        if (now != STANDING_WIN)
            v->between = (size_range){0, 0};
        else if (largest && last != STANDING_WIN)
            v->between = (size_range){largest->size, p->size};
        v->measured = (size_range){largest ? v->measured.low : p->size, p->size};
        if (data == DATA_RESIDENT)
            note_payback(r, p, v);
        won = won || now == STANDING_WIN;
        largest = p;
        last = now;
    }
    if (!largest)
        return false;
    if (last == STANDING_WIN)
        v->outcome = v->between.high ? OUTCOME_FROM : OUTCOME_ALWAYS;
    else
        v->outcome = last == STANDING_LOSS && !won ? OUTCOME_NEVER : OUTCOME_UNCLEAR;
    name_the_fastest(r, largest, v);
    mark_partial(r, sample, v);
    return true;
}

static bool opens_series_on_device(const record *r, const result *sample) {
    for (const result *earlier = r->results.items; earlier < sample; earlier++)
        if (strcmp(earlier->device, sample->device) == 0 && same_series(earlier, sample))
            return false;
    return true;
}

void verdicts_derive(record *r) {
    r->verdicts.count = 0;
    LIST_EACH (const result, sample, r->results) {
        if (sample->probe || strcmp(sample->device, "cpu") == 0 ||
            !opens_series_on_device(r, sample))
            continue;
        verdict v;
        for (verdict_data data = DATA_RESIDENT; data < DATA_KINDS; data++)
            if (verdict_for(r, sample, sample->device, data, &v))
                LIST_PUSH(r->verdicts, v);
    }
}
