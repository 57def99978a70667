/* A profile's line holds whole numbers, which read alike in every locale:
 *   times | CPU x CORES | WORKLOAD PRECISION | BACKEND/VARIANT INDEX GPU
 *     = CONTEXT FIRST_USE POINT...
 * where a POINT is WORK BYTES TOTAL RESIDENT SETUP, and times are nanoseconds. Times of a
 * workload's later revision have a second line, "revision of KEY = NUMBER". */
#include "dispatch/speeds.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "core/text.h"
#include "devices/cpu/topology.h"

enum { KEY_BYTES = 768 };

/* The key up to the index. */
static void spell_stem(const be_workload *workload, be_precision precision,
                       const be_variant *variant, char key[KEY_BYTES]) {
    const device_info *cpu = &cpu_topology_get()->info;
    text_format(key, KEY_BYTES, "times | %s x %d | %s %s | %s/%s ", cpu->name, cpu->usable_cores,
                workload->name, precision_names[precision], backend_names[variant->backend],
                variant->name);
}

static void spell_key(const be_workload *workload, be_precision precision, const speed_curve *c,
                      char key[KEY_BYTES]) {
    char stem[KEY_BYTES];
    spell_stem(workload, precision, c->variant, stem);
    text_format(key, KEY_BYTES, "%s%d%s%s", stem, c->index, c->gpu[0] ? " " : "", c->gpu);
}

static double next_number(const char **text, double unit) {
    char *end = NULL;
    const double number = (double)strtoull(*text, &end, 10);
    const bool found = end != *text;
    *text = end;
    return found ? unit * fmax(number, 1) : NAN;
}

static void read_points(const char *text, speed_curve *c) {
    c->costs.count = 0;
    c->context = next_number(&text, 1e-9);
    c->first_use = next_number(&text, 1e-9);
    for (;;) {
        call_cost point = {.work = next_number(&text, 1)};
        point.bytes = next_number(&text, 1);
        point.total = next_number(&text, 1e-9);
        point.resident = next_number(&text, 1e-9);
        point.setup = next_number(&text, 1e-9);
        if (isnan(point.setup))
            return;
        cost_curve_add(&c->costs, point);
    }
}

/* Times of different revisions mean different things, so one curve never has both. A revision of 1
 * has no line. */
static be_status set_revision(profile *p, const char *times_key, int revision, be_error *error) {
    char key[2 * KEY_BYTES];
    char value[16] = "";
    TEXT_SET(key, "revision of %s", times_key);
    if (revision != 1)
        TEXT_SET(value, "%d", revision);
    const char *known = profile_get(p, key);
    if (strcmp(known ? known : "", value) == 0)
        return BE_OK;
    TRY(profile_set(p, times_key, "", error));
    return profile_set(p, key, value, error);
}

be_status speeds_store(profile *p, const be_workload *workload, be_precision precision,
                       const speed_curve *measured, be_error *error) {
    char key[KEY_BYTES];
    spell_key(workload, precision, measured, key);
    TRY(set_revision(p, key, workload->revision, error));
    const char *known = profile_get(p, key);
    speed_curve merged = *measured;
    if (known && measured->costs.count > 0)
        read_points(known, &merged);
    for (int i = 0; i < measured->costs.count; i++)
        cost_curve_add(&merged.costs, measured->costs.points[i]);
    char value[128 * MOST_COST_POINTS];
    TEXT_SET(value, "%.0f %.0f", 1e9 * measured->context, 1e9 * measured->first_use);
    for (const call_cost *at = merged.costs.points; at < merged.costs.points + merged.costs.count;
         at++)
        TEXT_APPEND(value, "  %.0f %.0f %.0f %.0f %.0f", at->work, at->bytes, 1e9 * at->total,
                    1e9 * at->resident, 1e9 * at->setup);
    return profile_set(p, key, value, error);
}

be_status speeds_remove(profile *p, const be_workload *workload, be_precision precision,
                        const speed_curve *measured, be_error *error) {
    char key[KEY_BYTES];
    spell_key(workload, precision, measured, key);
    TRY(set_revision(p, key, 1, error));
    return profile_set(p, key, "", error);
}

static void load_variant(const profile *p, const be_variant *variant, speed_table *table) {
    char stem[KEY_BYTES];
    spell_stem(table->workload, table->precision, variant, stem);
    const size_t length = strlen(stem);
    for (size_t i = 0; i < p->count && table->count < (int)COUNT_OF(table->curves); i++) {
        if (strncmp(p->entries[i].key, stem, length) != 0)
            continue;
        char *end = NULL;
        const unsigned long index = strtoul(p->entries[i].key + length, &end, 10);
        speed_curve *c = &table->curves[table->count++];
        *c = (speed_curve){variant->backend, (int)MIN(index, INT_MAX), variant,
                           .gpu = end + (*end == ' ')};
        read_points(p->entries[i].value, c);
    }
}

speed_table *speeds_load(const profile *p, const be_workload *workload, be_precision precision) {
    speed_table *table = malloc(sizeof *table);
    if (!table)
        return NULL;
    table->next = NULL;
    table->workload = workload;
    table->precision = precision;
    table->card_flops = INFINITY;
    table->card_is_large = table->card_emulates = false;
    table->count = 0;
    for (const be_variant *const *v = workload->variants; *v && p->count > 0; v++)
        if ((*v)->name)
            load_variant(p, *v, table);
    return table;
}

void speeds_keep_gpu(speed_table *table, be_backend backend, int index, const char *gpu) {
    int kept = 0;
    for (const speed_curve *c = table->curves; c < table->curves + table->count; c++)
        if (c->backend != backend || c->index != index || strcmp(c->gpu, gpu) == 0)
            table->curves[kept++] = *c;
    table->count = kept;
}
