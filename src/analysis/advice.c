#include "analysis/advice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/ceiling.h"
#include "analysis/device_card.h"
#include "dispatch/cost_model.h"
#include "results/search.h"
#include "results/words.h"

static bool next_right(result_search *s) {
    while (search_next_result(s))
        if (s->found->status == RESULT_OK)
            return true;
    return false;
}

/* Three right results of a series. */
typedef struct landmarks {
    const result *least, *most, *nearest;
} landmarks;

static landmarks landmarks_of(const record *r, const result *sample, int64_t size) {
    landmarks l = {sample, sample, sample};
    for (result_search s = search_results(r, sample, SAME_SERIES); next_right(&s);) {
        const result *x = s.found;
        l.least = x->size < l.least->size ? x : l.least;
        l.most = x->size > l.most->size ? x : l.most;
        if (fabs(log((double)x->size / (double)size)) <
            fabs(log((double)l.nearest->size / (double)size)))
            l.nearest = x;
    }
    return l;
}

/* How a count grows with the size, as 3 for the work of a matrix product. */
static double exponent_of(landmarks l, double least, double most, double otherwise) {
    const double exponent = log(most / least) / log((double)l.most->size / (double)l.least->size);
    return isfinite(exponent) ? exponent : otherwise;
}

/* With one size, work = constant * size^exponent for a constant near 1 is the best guess. */
static double work_exponent(landmarks l) {
    const double guess = round(log(l.most->work) / log((double)MAX(l.most->size, 2)));
    return fmax(exponent_of(l, l.least->work, l.most->work, fmin(guess, 3)), 1);
}

/* A released run has only the traffic, which is as large for most workloads. */
static job_counts counts_of(const result *x) {
    const double traffic = result_bytes(x);
    return (job_counts){x->precision,
                        (double)x->size,
                        x->work,
                        result_flops(x),
                        traffic > 0 ? traffic : fmax(x->array_bytes, 0),
                        x->copied_bytes > 0 ? x->copied_bytes : traffic,
                        x->array_bytes > 0 ? x->array_bytes : traffic};
}

job_counts counts_at(const record *r, const result *sample, int64_t size) {
    const landmarks l = landmarks_of(r, sample, size);
    const job_counts least = counts_of(l.least);
    const job_counts most = counts_of(l.most);
    const double ratio = (double)size / (double)l.nearest->size;
    const double growth = work_exponent(l);
    const double area = fmin(growth, 2);
    job_counts c = counts_of(l.nearest);
    c.size = (double)size;
    c.work *= pow(ratio, growth);
    c.flops *= pow(ratio, growth);
    c.traffic *= pow(ratio, exponent_of(l, least.traffic, most.traffic, area));
    c.copied_bytes *= pow(ratio, exponent_of(l, least.copied_bytes, most.copied_bytes, area));
    /* Vectors beside a matrix make its growth look less than it is, and a job seem to fit. */
    const double room = exponent_of(l, least.array_bytes, most.array_bytes, area);
    c.array_bytes =
        ceil(c.array_bytes * pow(ratio, ratio > 1 && ceil(room) - room < 0.25 ? ceil(room) : room));
    return c;
}

/* The cost model needs work and bytes only up to a constant factor. */
static call_cost scale_of(int64_t size, double growth) {
    return (call_cost){.work = pow((double)size, growth),
                       .bytes = pow((double)size, fmin(growth, 2))};
}

/* A curve has room for only so many points, so those near `size` go first. */
static cost_curve curve_of(const record *r, const result *candidate, int64_t size, double growth) {
    cost_curve curve = {0};
    for (int far = 0; far <= 1; far++)
        for (result_search s = search_results(r, candidate, SAME_CANDIDATE); next_right(&s);) {
            const result *x = s.found;
            if ((x->size < size / 2 || x->size / 2 > size) == far) {
                call_cost point = scale_of(x->size, growth);
                point.total = x->total.median;
                point.resident = x->resident.median;
                point.setup = fmax(x->startup.setup, 0);
                cost_curve_add(&curve, point);
            }
        }
    return curve;
}

/* Our blocked kernels of linear algebra reach their rate only at sizes beyond those of a sweep. */
static bool gains_with_size(const result *x) {
    const gpu_model *model = gpu_model_of(x->workload);
    return model->fitted && model->on_tensor_cores &&
           (x->backend == BE_CUDA || x->backend == BE_OPENMP) &&
           words_contain("tuned,tensor,emulated", x->variant);
}

/* Such a kernel's time grows as the card model's does. On the CPU, the added work runs at this
 * share of the peak or faster. Without those figures, `f` stays as it is. */
static void grow_from_last(const record *r, call_cost last, int64_t size, forecast *f) {
    static const double SHARE_OF_CPU_PEAK = 0.5;
    const result *x = f->candidate;
    const device_info *device = system_device(&r->system, x->device);
    if (!device)
        return;
    const card c = card_of_device(r, device);
    if (!card_can_predict(&c, x->precision))
        return;
    const job_counts from = counts_at(r, x, f->measured.high);
    const job_counts to = counts_at(r, x, size);
    if (x->backend == BE_CUDA) {
        const call_cost small = card_predict(&c, gpu_model_of(x->workload), &from).call;
        const call_cost large = card_predict(&c, gpu_model_of(x->workload), &to).call;
        f->resident = fmin(f->resident, last.resident * large.resident / small.resident);
        f->total = fmax(fmin(f->total, last.total * large.total / small.total), f->resident);
        return;
    }
    const double peak = 1e12 * (x->precision == BE_F32 ? c.f32_tflops : c.f64_tflops);
    const double saved =
        fmax(f->resident - last.resident - (to.flops - from.flops) / (SHARE_OF_CPU_PEAK * peak), 0);
    f->resident -= saved;
    f->total -= saved;
}

static forecast forecast_for(const record *r, const result *candidate, double growth, int64_t size,
                             int64_t calls) {
    forecast f = {.candidate = candidate, .measured = {INT64_MAX, 0}};
    for (result_search s = search_results(r, candidate, SAME_CANDIDATE); next_right(&s);)
        f.measured =
            (size_range){MIN(f.measured.low, s.found->size), MAX(f.measured.high, s.found->size)};
    const cost_curve curve = curve_of(r, candidate, size, growth);
    const call_cost scale = scale_of(size, growth);
    const call_cost cost =
        cost_predict(&curve, backend_on_host(candidate->backend), scale.work, scale.bytes);
    f.resident = cost.resident;
    f.total = cost.total;
    if (size > f.measured.high && gains_with_size(candidate)) {
        const call_cost end = scale_of(f.measured.high, growth);
        grow_from_last(
            r, cost_predict(&curve, backend_on_host(candidate->backend), end.work, end.bytes), size,
            &f);
    }
    f.startup =
        fmax(candidate->startup.context, 0) + fmax(candidate->startup.first_use, 0) + cost.setup;
    f.seconds = f.startup + f.total + (double)(calls - 1) * f.resident;
    f.copying_seconds = f.startup + (double)calls * f.total;
    f.extrapolated = size < f.measured.low || size > f.measured.high;
    return f;
}

/* A baseline that ran only at a small size, in cache, must not outbid one that ran around or
 * near `size`. */
static bool is_better(const forecast *a, const forecast *b, int64_t size) {
    static const double FAR = 2.5;
    const double a_reach = fmax((double)size / (double)a->measured.high,
                                fmax((double)a->measured.low / (double)size, 1));
    const double b_reach = fmax((double)size / (double)b->measured.high,
                                fmax((double)b->measured.low / (double)size, 1));
    if (a->extrapolated != b->extrapolated || a_reach > FAR * b_reach || b_reach > FAR * a_reach)
        return a_reach < b_reach;
    const bool a_swept = a->measured.low < a->measured.high;
    const bool b_swept = b->measured.low < b->measured.high;
    return a->extrapolated && a_swept != b_swept ? a_swept : a->seconds < b->seconds;
}

static int fastest_first(const void *a, const void *b) {
    const double x = ((const forecast *)a)->seconds;
    const double y = ((const forecast *)b)->seconds;
    return (x > y) - (x < y);
}

forecasts advise_calls(const record *r, const result *sample, int64_t size, int64_t calls) {
    forecasts best = {0};
    const double growth = work_exponent(landmarks_of(r, sample, size));
    const double bytes = counts_at(r, sample, size).array_bytes;
    result_list seen = {0};
    const result_list series = results_like(r, sample, SAME_SERIES);
    LIST_EACH (const result *const, row, series) {
        const result *x = *row;
        const device_info *device = system_device(&r->system, x->device);
        bool passed_over = x->status != RESULT_OK || (device && device->memory_bytes > 0 &&
                                                      bytes > (double)device->memory_bytes);
        LIST_EACH (const result *const, earlier, seen)
            passed_over = passed_over || same_candidate(*earlier, x);
        if (passed_over)
            continue;
        LIST_PUSH(seen, x);
        const forecast f = forecast_for(r, x, growth, size, calls);
        forecast *place = NULL;
        LIST_EACH (forecast, other, best)
            if (strcmp(other->candidate->device, x->device) == 0)
                place = other;
        if (!place)
            LIST_PUSH(best, f);
        else if (is_better(&f, place, size))
            *place = f;
    }
    free(series.items);
    free(seen.items);
    if (best.items)
        qsort(best.items, best.count, sizeof *best.items, fastest_first);
    return best;
}

forecast advise_device(const record *r, const result *sample, const char *device, int64_t size,
                       int64_t calls) {
    forecast found = {0};
    const forecasts best = advise_calls(r, sample, size, calls);
    LIST_EACH (const forecast, f, best)
        if (strcmp(f->candidate->device, device) == 0)
            found = *f;
    free(best.items);
    return found;
}
