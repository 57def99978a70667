/* A profile's line holds whole numbers, which read alike in every locale:
 *   times | CPU x CORES | WORKLOAD PRECISION | BACKEND/VARIANT INDEX = CONTEXT FIRST_USE POINT...
 * where a POINT is WORK TOTAL RESIDENT SETUP, and times are nanoseconds. */
#include "api/speeds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/curve.h"
#include "core/names.h"
#include "core/text.h"
#include "devices/cpu/topology.h"
#include "workloads/list.h"

/* The model, for a machine that has not been measured: a core with AVX2, a mid-range card and
 * its link. It errs on the side of the CPU. */
static const double CORE_FLOPS[] = {[BE_F32] = 60e9, [BE_F64] = 30e9};
static const double CARD_FLOPS[] = {[BE_F32] = 8e12, [BE_F64] = 1e12};
static const double LINK_BYTES = 12e9, CALL_SECONDS = 40e-6, CONTEXT_SECONDS = 0.5;

static const double FAR = 100;

enum { KEY_BYTES = 512, MOST_DEVICES = 8 };

static void spell_key(const be_workload *workload, be_precision precision, const speed_curve *c,
                      char key[KEY_BYTES]) {
    const device_info *cpu = &cpu_topology_get()->info;
    text_format(key, KEY_BYTES, "times | %s x %d | %s %s | %s/%s %d", cpu->name, cpu->usable_cores,
                workload->name, precision_names[precision], backend_names[c->backend],
                c->variant->name, c->index);
}

static double next_number(const char **text, double unit) {
    char *end = NULL;
    const double number = (double)strtoull(*text, &end, 10);
    const bool found = end != *text;
    *text = end;
    return found ? unit * fmax(number, 1) : NAN;
}

/* A new point replaces one for the same work. */
static void insert_point(speed_curve *c, speed_point point) {
    int i = 0;
    while (i < c->count && c->points[i].work < 0.99 * point.work)
        i++;
    const bool replaces = i < c->count && c->points[i].work <= 1.01 * point.work;
    if (!replaces && c->count == MOST_SPEED_POINTS)
        return;
    if (!replaces)
        memmove(&c->points[i + 1], &c->points[i], (size_t)(c->count++ - i) * sizeof point);
    c->points[i] = point;
}

/* The curve has its back end, index and variant. False if the profile has no point of it. */
static bool load_curve(const profile *p, const be_workload *workload, be_precision precision,
                       speed_curve *c) {
    char key[KEY_BYTES];
    spell_key(workload, precision, c, key);
    const char *text = profile_get(p, key);
    c->count = 0;
    if (!text)
        return false;
    c->context = next_number(&text, 1e-9);
    c->first_use = next_number(&text, 1e-9);
    for (;;) {
        speed_point point = {.work = next_number(&text, 1)};
        point.total = next_number(&text, 1e-9);
        point.resident = next_number(&text, 1e-9);
        point.setup = next_number(&text, 1e-9);
        if (isnan(point.setup))
            return c->count > 0;
        insert_point(c, point);
    }
}

be_status speeds_store(profile *p, const be_workload *workload, be_precision precision,
                       const speed_curve *measured, be_error *error) {
    speed_curve merged = *measured;
    if (measured->count > 0)
        load_curve(p, workload, precision, &merged);
    for (int i = 0; i < measured->count; i++)
        insert_point(&merged, measured->points[i]);
    char key[KEY_BYTES];
    char value[96 * MOST_SPEED_POINTS];
    spell_key(workload, precision, measured, key);
    TEXT_SET(value, "%.0f %.0f", 1e9 * measured->context, 1e9 * measured->first_use);
    for (const speed_point *at = merged.points; at < merged.points + merged.count; at++)
        TEXT_APPEND(value, "  %.0f %.0f %.0f %.0f", at->work, 1e9 * at->total, 1e9 * at->resident,
                    1e9 * at->setup);
    return profile_set(p, key, value, error);
}

/* Past the last point, copies grow as they did up to it: more slowly than a product's work. */
static candidate follow_curve(const speed_curve *c, double work) {
    enum { RESIDENT, COPIES, SETUP, CURVES };
    curve_point points[CURVES][MOST_SPEED_POINTS];
    for (int i = 0; i < c->count; i++) {
        const speed_point *at = &c->points[i];
        points[RESIDENT][i] = (curve_point){at->work, at->resident};
        points[COPIES][i] = (curve_point){at->work, fmax(at->total - at->resident, 1e-9)};
        points[SETUP][i] = (curve_point){at->work, at->setup};
    }
    double seconds[CURVES];
    for (int i = 0; i < CURVES; i++) {
        const double exponent =
            i == RESIDENT ? 1 : curve_last_exponent(points[i], (size_t)c->count);
        seconds[i] = curve_at(points[i], (size_t)c->count, work, fmin(fmax(exponent, 2.0 / 3), 1));
    }
    return (candidate){
        c->backend,
        c->index,
        c->variant,
        c->context,
        c->first_use,
        {work, seconds[RESIDENT] + seconds[COPIES], seconds[RESIDENT], seconds[SETUP]}};
}

double problem_device_bytes(const be_problem *problem) {
    double bytes = 0;
    for (int i = 0; i < BE_MAX_ARRAYS; i++)
        if (problem->arrays[i].role != BE_UNUSED && problem->arrays[i].role != BE_ON_HOST)
            bytes += (double)problem->arrays[i].bytes;
    return bytes;
}

static speed_point modelled(const be_problem *problem, bool on_cpu) {
    const int cores = cpu_topology_get()->info.usable_cores;
    const double kernel = on_cpu ? problem->flops / (cores * CORE_FLOPS[problem->precision])
                                 : CALL_SECONDS + problem->flops / CARD_FLOPS[problem->precision];
    const double copies = on_cpu ? 0 : problem_device_bytes(problem) / LINK_BYTES;
    return (speed_point){problem->work, kernel + copies, kernel, 0};
}

/* Far beyond a curve of small sizes, scaling its fixed costs says less than the model does. */
static candidate foresee(const speed_curve *c, const be_problem *problem) {
    candidate foreseen = follow_curve(c, fmax(problem->work, 1));
    const speed_point model = modelled(problem, backend_on_host(c->backend));
    if (problem->flops > 0 && problem->work > FAR * c->points[c->count - 1].work &&
        model.total < foreseen.at.total)
        foreseen.at = model;
    return foreseen;
}

speed_table *speeds_load(const profile *p, const be_workload *workload, be_precision precision) {
    speed_table *table = malloc(sizeof *table);
    if (!table)
        return NULL;
    table->next = NULL;
    table->workload = workload;
    table->precision = precision;
    table->cuda_was_measured = false;
    table->count = 0;
    for (const be_variant *const *v = workload->variants; *v && p->count > 0; v++)
        for (int index = 0;
             (*v)->name && index < (backend_on_host((*v)->backend) ? 1 : MOST_DEVICES); index++) {
            speed_curve c = {(*v)->backend, index, .variant = *v};
            char key[KEY_BYTES];
            spell_key(workload, precision, &c, key);
            table->cuda_was_measured |= c.backend == BE_CUDA && profile_get(p, key);
            if (table->count < (int)COUNT_OF(table->curves) &&
                load_curve(p, workload, precision, &c))
                table->curves[table->count++] = c;
        }
    return table;
}

/* Whether the table has any curve on that side. */
static bool add_measured(const speed_table *table, const be_problem *problem, bool on_cpu,
                         candidates *all) {
    const int before = all->count;
    for (const speed_curve *c = table->curves; c < table->curves + table->count; c++)
        if (backend_on_host(c->backend) == on_cpu)
            all->items[all->count++] = foresee(c, problem);
    return all->count > before;
}

candidates speeds_foresee(const speed_table *table, const be_problem *problem, int threads) {
    const be_workload *workload = table->workload;
    candidates all = {0};
    all.measured = add_measured(table, problem, true, &all);
    if (!all.measured)
        all.items[all.count++] =
            (candidate){BE_OPENMP, 0, workload_variant(workload, BE_OPENMP, "tuned"),
                        .at = modelled(problem, true)};
    /* Those times are for all cores. */
    const int cores = cpu_topology_get()->info.usable_cores;
    for (candidate *c = all.items; threads > 0 && threads < cores && c < all.items + all.count; c++)
        c->at.total = c->at.resident *= (double)cores / threads;
    /* The model knows no work but arithmetic. The rest is bound by memory, where the copies alone
     * cost more than the CPU takes. */
    const bool modelled_too = problem->flops > 0;
    const be_variant *tuned = workload_variant(workload, BE_CUDA, "tuned");
    if ((all.measured || modelled_too) && !add_measured(table, problem, false, &all) && tuned &&
        modelled_too && !table->cuda_was_measured)
        all.items[all.count++] =
            (candidate){BE_CUDA, 0, tuned, CONTEXT_SECONDS, .at = modelled(problem, false)};
    return all;
}
