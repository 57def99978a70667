#include "report/terminal/program_view.h"

#include <math.h>
#include <stdlib.h>

#include "report/numbers.h"
#include "report/sentences.h"
#include "report/terminal/style.h"
#include "report/terminal/table.h"

enum { MOST_ROWS = 10 };

static const char *const cause_names[CAUSE_COUNT] = {[CAUSE_ELSEWHERE] = "time spent elsewhere",
                                                     [CAUSE_NO_KERNEL] = "routines it cannot move",
                                                     [CAUSE_TOO_SMALL] = "calls too small",
                                                     [CAUSE_CPU_RATE] = "the CPU's rate",
                                                     [CAUSE_SLOW_F64] = "f64 rate",
                                                     [CAUSE_SLOW_F32] = "f32 rate",
                                                     [CAUSE_COPIES] = "copies",
                                                     [CAUSE_MEMORY] = "memory size",
                                                     [CAUSE_START_UP] = "start-up"};

/* False if there were no calls. */
static bool print_opening(FILE *file, const recording *r) {
    int64_t count = 0;
    LIST_EACH (const recorded_calls, calls, r->calls)
        count += MIN(calls->count, INT64_MAX - count);
    const double seconds = recording_call_seconds(r);
    char ending[48] = "";
    if (r->exit_status != 0)
        TEXT_SET(ending, " and ended with status %d", r->exit_status);
    if (count == 0) {
        print_heading(file, "breakeven: the program ran for %s%s, and no call was seen.",
                      seconds_text(r->seconds).text, ending);
        print_paragraph(
            file, 2, 2,
            "Either it uses no level-3 BLAS or LAPACK routine, or those cannot be reached: the "
            "library is linked statically or is loaded by hand (as in Julia and "
            "MATLAB), the program clears LD_PRELOAD or is setuid, or the work runs in a container "
            "or on another machine.");
        return false;
    }
    print_heading(file, "breakeven: the program ran for %s%s.", seconds_text(r->seconds).text,
                  ending);
    print_paragraph(file, 2, 2, "Its %s call%s of BLAS and LAPACK took %s%s, %s of its time.",
                    count_text(count).text, count > 1 ? "s" : "", seconds_text(seconds).text,
                    seconds > 1.05 * r->seconds_in_calls ? " side by side" : "",
                    percent_text(r->seconds_in_calls / r->seconds).text);
    fputc('\n', file);
    return true;
}

static void add_shape(table *t, const recorded_calls *calls, bool several) {
    char text[96];
    TEXT_SET(text, "%s%lld×%lld", calls->rounded ? "~" : "", (long long)calls->m,
             (long long)calls->n);
    if (calls->k > 0)
        TEXT_APPEND(text, "×%lld", (long long)calls->k);
    table_add(t, "%s%s", text, several ? " etc." : "");
}

/* Calls of like shapes share a row once there are too many for one each. */
typedef struct row {
    recorded_calls sum; /* with the shape that took longest */
    bool several;
} row;
typedef LIST(row) row_list;

static row_list rows_of(const recording *r) {
    row_list rows = {0};
    LIST_EACH (const recorded_calls, calls, r->calls) {
        row *same = NULL;
        if (r->calls.count > MOST_ROWS && calls->seconds < 0.05 * r->seconds)
            LIST_EACH (row, known, rows)
                if (!strcmp(known->sum.routine, calls->routine) &&
                    !strcmp(known->sum.ran_on, calls->ran_on) &&
                    !strcmp(known->sum.reason, calls->reason))
                    same = known;
        if (!same) {
            LIST_PUSH(rows, (row){*calls, false});
            continue;
        }
        same->several = true;
        same->sum.count += MIN(calls->count, INT64_MAX - same->sum.count);
        same->sum.seconds += calls->seconds;
        for (; same > rows.items && same[-1].sum.seconds < same->sum.seconds; same--) {
            const row held = *same;
            *same = same[-1];
            same[-1] = held;
        }
    }
    return rows;
}

static void print_calls(FILE *file, const recording *r, bool with_places) {
    const row_list rows = rows_of(r);
    table t = table_with("llrrrll", "routine|m×n×k|calls|time|share|ran on|why");
    double rest = 0;
    const double share_a_second = r->seconds_in_calls / recording_call_seconds(r) / r->seconds;
    LIST_EACH (const row, x, rows) {
        if (x >= rows.items + MOST_ROWS) {
            rest += x->sum.seconds;
            continue;
        }
        table_text(&t, x->sum.routine);
        add_shape(&t, &x->sum, x->several);
        table_text(&t, brief_count_text(x->sum.count).text);
        table_text(&t, seconds_text(x->sum.seconds).text);
        table_text(&t, with_places ? "" : percent_text(x->sum.seconds * share_a_second).text);
        table_text(&t, with_places ? x->sum.ran_on : "");
        table_text(&t, with_places ? x->sum.reason : "");
    }
    if (rows.count > MOST_ROWS)
        table_span(&t, "The other calls took %s; -o FILE.json lists all.", seconds_text(rest).text);
    table_print(&t, file);
    free(rows.items);
}

static void add_forecast(table *t, const program_forecast *f) {
    table_text(t, target_phrase(f->on, f->run_name).text);
    table_text(t, seconds_text(f->seconds).text);
    table_text(t, seconds_range_text(f->low, f->high).text);
    table_text(t, brief_ratio_text(f->speedup).text);
    const bool too_brief = f->cause == CAUSE_START_UP && !f->starts_gpu;
    table_add(t, "%s (%s)", too_brief ? "calls too brief to repay start-up" : cause_names[f->cause],
              percent_text(f->cause_seconds / f->seconds).text);
}

void print_program_advice(FILE *file, const recording *r, const program_forecast *on_cpu,
                          const program_forecasts *on_cards) {
    if (!print_opening(file, r))
        return;
    print_calls(file, r, false);
    fputc('\n', file);
    print_heading(file, "Predicted, not measured: the whole program under `breakeven offload`");
    table t = table_with("lrrrl", "|time|range|gain|what takes most of it");
    add_forecast(&t, on_cpu);
    LIST_EACH (const program_forecast, f, *on_cards)
        add_forecast(&t, f);
    table_print(&t, file);
    LIST_EACH (const program_forecast, f, *on_cards)
        if (!f->starts_gpu)
            print_paragraph(file, 2, 4,
                            "The %s would not be started, since it could not repay its start-up.",
                            target_phrase(f->on, f->run_name).text);
    if (on_cards->count == 0)
        fputs("\nThere is no GPU here. To predict for cards, add: --on rtx4090,h100\n", file);
}

json_t *program_forecast_json(const program_forecast *f) {
    return json_pack("{so so ss so so so so so sb ss}", "on", json_text(f->on), "run",
                     f->run_name[0] ? json_text(f->run_name) : json_null(), "source",
                     forecast_source_names[f->source], "seconds", json_number_or_null(f->seconds),
                     "low", json_number_or_null(f->low), "high", json_number_or_null(f->high),
                     "speedup", json_number_or_null(f->speedup), "resident_seconds",
                     json_number_or_null(f->resident_seconds), "starts_gpu", f->starts_gpu, "limit",
                     cause_names[f->cause]);
}

void print_offload_summary(FILE *file, const recording *r) {
    if (!print_opening(file, r))
        return;
    print_calls(file, r, true);
    int64_t moved = 0;
    int64_t unknown = 0;
    int64_t rejected = 0;
    double saved = 0;
    LIST_EACH (const recorded_calls, calls, r->calls) {
        moved += calls_were_moved(calls) ? calls->count : 0;
        unknown += calls_were_moved(calls) && isnan(calls->original_seconds) ? calls->count : 0;
        saved += isnan(calls->original_seconds) ? 0 : calls->original_seconds - calls->seconds;
        rejected +=
            strcmp(calls->reason, call_reason_names[REASON_FAILED_VERIFY]) == 0 ? calls->count : 0;
    }
    fputc('\n', file);
    if (moved == 0)
        fputs("  No call was moved.\n", file);
    else if (unknown == moved)
        print_paragraph(
            file, 2, 2,
            "Calls moved: %s. The time saved is not known, since their library was not timed.",
            count_text(moved).text);
    else
        print_paragraph(file, 2, 2, "Calls moved: %s. That %s an estimated %s%s.",
                        count_text(moved).text, saved >= 0 ? "saved" : "lost",
                        seconds_text(fabs(saved)).text,
                        unknown > 0 ? " on those whose library was timed" : "");
    if (rejected > 0)
        print_paragraph(file, 2, 2,
                        "WARNING: %s of our results failed --verify, and the program's own library "
                        "made those calls again.",
                        count_text(rejected).text);
}
