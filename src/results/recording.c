#include "results/recording.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"

const char *const call_reason_names[REASON_COUNT] = {
    [REASON_RECORDING] = "only recording",
    [REASON_NOT_SUPPORTED] = "no kernel for it",
    [REASON_TOO_SMALL] = "too small to gain",
    [REASON_NOT_LOADED] = "not yet worth loading us",
    [REASON_TIMING_ORIGINAL] = "to time its library",
    [REASON_ORIGINAL_IS_FAST] = "no clear gain",
    [REASON_NO_GPU_FOR_IT] = "needs a GPU that gains",
    [REASON_UNUSUAL_ARGUMENTS] = "unusual arguments",
    [REASON_UNKNOWN_INTEGERS] = "unknown integer width",
    [REASON_NOT_FINITE] = "a value is not finite",
    [REASON_SINGULAR] = "singular, or nearly",
    [REASON_NO_RESOURCES] = "no memory or kernels",
    [REASON_SMALL_STACK] = "its stack is too small",
    [REASON_FAILED_VERIFY] = "failed --verify",
    [REASON_FASTEST] = "predicted fastest",
    [REASON_ALWAYS] = "--always",
    [REASON_GPU_FAILED] = "GPU failed or was full",
};

static const field call_fields[] = {
    FIELD(recorded_calls, routine, FIELD_TEXT, .required = true),
    FIELD(recorded_calls, m, FIELD_INT),
    FIELD(recorded_calls, n, FIELD_INT),
    FIELD(recorded_calls, k, FIELD_INT),
    FIELD(recorded_calls, rounded, FIELD_BOOL),
    FIELD(recorded_calls, count, FIELD_INT, .required = true),
    FIELD(recorded_calls, seconds, FIELD_REAL, .required = true),
    FIELD(recorded_calls, ran_on, FIELD_TEXT),
    FIELD(recorded_calls, reason, FIELD_TEXT),
    FIELD(recorded_calls, original_seconds, FIELD_REAL),
    {0},
};

static const field recording_fields[] = {
    FIELD(recording, format, FIELD_INT, .required = true),
    FIELD(recording, exit_status, FIELD_INT),
    FIELD(recording, seconds, FIELD_REAL, .required = true),
    FIELD(recording, seconds_in_calls, FIELD_REAL),
    FIELD(recording, calls, FIELD_LIST, .required = true,
          .members = ITEM(recorded_calls, FIELD_STRUCT, .members = call_fields)),
    {0},
};

static int longest_first(const void *a, const void *b) {
    const double x = ((const recorded_calls *)a)->seconds;
    const double y = ((const recorded_calls *)b)->seconds;
    return (x < y) - (x > y);
}

static void sort_calls(recording *r) {
    if (r->calls.items)
        qsort(r->calls.items, r->calls.count, sizeof *r->calls.items, longest_first);
}

static int in_order(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* The timed calls' sum over the part of the program's own time that they took. Between its first
 * call and its last a thread spends some share in calls, and at each moment the thread with the
 * largest share is taken to hold the program up. */
static double overlap_of(const call_log *log) {
    const size_t count = MIN(log->spans_used, LOG_SPANS);
    struct span {
        int64_t first, last;
        double share;
    } *spans = allocate_or_exit(LOG_SPANS * sizeof *spans);
    int64_t *moments = allocate_or_exit(sizeof(int64_t[2][LOG_SPANS]));
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double in_calls = (double)log->spans[i].in_calls;
        moments[2 * i] = spans[i].first = log->spans[i].first;
        moments[2 * i + 1] = spans[i].last = log->spans[i].last;
        spans[i].share = fmin(in_calls / ((double)spans[i].last - (double)spans[i].first), 1);
        sum += in_calls;
    }
    qsort(moments, 2 * count, sizeof *moments, in_order);
    double held_up = 0;
    for (size_t m = 1; m < 2 * count; m++) {
        double share = 0;
        for (const struct span *s = spans; s < spans + count; s++)
            share =
                s->first <= moments[m - 1] && s->last >= moments[m] ? MAX(share, s->share) : share;
        held_up += share * ((double)moments[m] - (double)moments[m - 1]);
    }
    free(spans);
    free(moments);
    return held_up > 0 ? fmax(sum / held_up, 1) : 1;
}

double recording_call_seconds(const recording *r) {
    double seconds = 0;
    LIST_EACH (const recorded_calls, calls, r->calls)
        seconds += calls->seconds;
    return seconds;
}

/* The program could write anywhere in the log, so nothing in it is trusted. */
void recording_read_log(recording *r, const call_log *log) {
    int64_t *pending = allocate_or_exit(LOG_RECORDS * sizeof *pending);
    for (size_t t = 0; t < LOG_THREADS; t++)
        for (size_t i = 0; log->taken[t] && i < FREQUENT_CALLS; i++)
            pending[log->frequent[t][i].record % LOG_RECORDS] += log->frequent[t][i].count;
    for (size_t i = 0; i < LOG_RECORDS; i++) {
        const call_record *from = &log->records[i];
        const call_key key = from->key;
        if (from->timed <= 0 || (unsigned)key.routine >= ROUTINE_COUNT ||
            (unsigned)key.place.reason >= REASON_COUNT)
            continue;
        const int64_t untimed = from->untimed + pending[i];
        recorded_calls *to = LIST_ADD(r->calls);
        *to =
            (recorded_calls){.m = MAX(key.shape.m, 0),
                             .n = MAX(key.shape.n, 0),
                             .k = MAX(key.shape.k, 0),
                             .rounded = key.rounded,
                             .count = from->timed + untimed,
                             .seconds = 1e-9 * ((double)from->nanoseconds +
                                                (double)untimed * (double)from->least_nanoseconds),
                             .original_seconds = from->estimated == from->timed
                                                     ? 1e-9 * (double)from->original_nanoseconds
                                                     : (double)NAN};
        TEXT_SET(to->routine, "%s", routines[key.routine].name);
        TEXT_SET(to->ran_on, "%.15s", key.place.device[0] ? key.place.device : "original");
        TEXT_SET(to->reason, "%s", call_reason_names[key.place.reason]);
    }
    free(pending);
    r->seconds_in_calls = fmin(recording_call_seconds(r) / overlap_of(log), r->seconds);
    sort_calls(r);
}

json_t *recording_to_json(const recording *r, json_t *command) {
    json_t *document = json_pack("{si so}", "format", r->format, "command", command);
    json_object_update_new(document, fields_to_json(recording_fields, r));
    return document;
}

be_status recording_from_json(const json_t *json, recording *r, be_error *error) {
    TRY(fields_from_json(recording_fields, json, r, error));
    if (r->format != RECORDING_FORMAT)
        return BE_FAIL(error, BE_BAD_INPUT, "its format is %d, and this version reads only %d",
                       r->format, RECORDING_FORMAT);
    const double most = fmin(recording_call_seconds(r), r->seconds);
    r->seconds_in_calls = r->seconds_in_calls > 0 ? fmin(r->seconds_in_calls, most) : most;
    bool sound = r->seconds > 0 && r->seconds < 1e12;
    LIST_EACH (const recorded_calls, c, r->calls)
        sound = sound && c->count > 0 && c->seconds >= 0 && c->seconds < 1e12 &&
                MIN(c->m, MIN(c->n, c->k)) >= 0 && MAX(c->m, MAX(c->n, c->k)) <= INT32_MAX;
    LIST_EACH (const recorded_calls, c, r->calls)
        if (!routine_named(c->routine))
            return BE_FAIL(error, BE_BAD_INPUT, "'%s' is no routine that is recorded", c->routine);
    sort_calls(r);
    return sound ? BE_OK
                 : BE_FAIL(error, BE_BAD_INPUT, "a time, a count or a side is out of range");
}
