/* Sampling the cases of one problem, in alternating batches so that drift hits them alike. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/group.h"
#include "bench/measure/rounds.h"
#include "bench/monitor/suspension.h"
#include "bench/mpi/batch.h"
#include "bench/workers/arena.h"
#include "core/text.h"
#include "dispatch/cost_model.h"
#include "workloads/gpu_model.h"

static const double CHEAP_START = 0.05;
static const double LEAST_START_TIMEOUT = 30;

typedef struct running_case {
    candidate *candidate;
    result result;
    int rounds;
    int suspensions;      /* batches in a row that were dropped for one */
    int last_start;       /* of the worker that gave the last batch */
    double seconds;       /* so far, less one-time costs */
    double elapsed;       /* so far, all told */
    double start_seconds; /* of the worker that gave the first batch */
    bool done;
} running_case;

/* The user's limit is for the cases that the user asked for. */
static double case_timeout(const runner *r, const group *g) {
    return g->destination == TO_PROBES ? fmax(r->timeout, LEAST_START_TIMEOUT) : r->timeout;
}

static case_cost case_cost_of(const group *g, double call_seconds, double other_seconds) {
    return (case_cost){call_seconds, other_seconds, g->described.work,
                       (double)arena_bytes(&g->described, g->series->workload->shape_bytes)};
}

/* A library's handle is made once for both precisions, and either alone would have paid it. */
static double first_use_of(const record *all, candidate *e, double measured) {
    if (!isnan(e->first_use))
        return e->first_use;
    e->first_use = measured;
    LIST_EACH (const result, other, all->results)
        if (other->backend == e->identity.backend && !strcmp(other->device, e->identity.device) &&
            !strcmp(other->variant, e->identity.variant) &&
            !strcmp(other->workload, e->identity.workload))
            e->first_use = fmax(e->first_use, other->startup.first_use);
    return e->first_use;
}

static void absorb_first_batch(runner *r, running_case *c, const be_problem *problem,
                               const batch_report *report) {
    result *x = &c->result;
    x->work = report->work;
    x->flops = problem->flops;
    x->traffic = problem->traffic;
    x->array_bytes = problem_device_bytes(problem);
    x->copied_bytes =
        problem_copied_bytes(problem) / (gpu_model_of(x->workload)->copies_triangles ? 2 : 1);
    x->split = report->split;
    x->startup = report->startup;
    x->startup.first_use = first_use_of(r->record, c->candidate, report->startup.first_use);
    x->phases = report->phases;
    x->registers = report->registers;
    x->occupancy = report->occupancy;
}

static void absorb_batch(running_case *c, const batch_report *report) {
    timing_add_batch(&c->result.kernel, report->kernel.seconds, report->kernel.count);
    timing_add_batch(&c->result.resident, report->resident.seconds, report->resident.count);
    timing_add_batch(&c->result.total, report->total.seconds, report->total.count);
    result_summarise(&c->result);
}

/* A call on a GPU whose own energy is unknown has none, whatever its host took. */
static void absorb_energy(result *x, call_energy energy, bool on_cpu) {
    x->cpu_joules = fmax(energy.cpu_joules, 0);
    x->gpu_joules = fmax(energy.gpu_joules, 0);
    x->joules = on_cpu || x->gpu_joules > 0 ? x->cpu_joules + x->gpu_joules : 0;
    x->work_per_joule = x->joules > 0 ? x->work / x->joules : 0;
}

static int starts_wanted(const runner *r, const pooled_worker *worker) {
    if (r->options->starts > 0)
        return r->options->starts;
    const preset *p = r->options->preset;
    return p->whole_ladder || worker->start_seconds < CHEAP_START ? p->starts : 1;
}

static bool is_near_timeout(const runner *r, const running_case *c) {
    return c->elapsed * (c->rounds + 1) / c->rounds > r->timeout / 2;
}

static bool has_enough(const runner *r, const group *g, const running_case *c, int starts) {
    const result *x = &c->result;
    if (g->destination != TO_RESULTS || is_near_timeout(r, c))
        return true;
    if (x->starts < r->options->starts)
        return false;
    return x->probe ||
           rounds_suffice(x, c->rounds, c->seconds, g->case_seconds, x->starts >= starts);
}

static worker_request batch_request_for(const runner *r, const group *g, const running_case *c,
                                        const be_problem *problem) {
    const bool only_batch = c->result.probe || g->destination != TO_RESULTS;
    worker_request request = group_request(g, TASK_MEASURE);
    request.batch = (batch_request){
        .problem = *problem,
        .variant = c->candidate->variant,
        .block = c->candidate->identity.block,
        .first = c->rounds == 0,
        .energy = g->metered != NULL,
        .trace = c->rounds == 0 && r->options->trace && g->destination == TO_RESULTS,
        .samples = only_batch ? 3 * FIRST_BATCH_SAMPLES : round_samples(c->rounds),
        .seconds =
            fmin(g->case_seconds, case_timeout(r, g) / 4) / (only_batch ? 1 : BATCHES_IN_BUDGET),
    };
    /* A shorter batch may fit between two suspensions. */
    request.batch.seconds = ldexp(request.batch.seconds, -MAX(c->suspensions - 1, 0));
    return request;
}

/* The case's next batch takes the place of this one. */
static be_status drop_suspended_batch(running_case *c, be_error *error) {
    return ++c->suspensions < MOST_SUSPENSIONS ? BE_OK : suspended_too_often(error);
}

static be_status run_batch(runner *r, const group *g, running_case *c, const be_problem *problem,
                           be_error *error) {
    pooled_worker *worker =
        pooled_worker_for(&r->worker_pool, &c->candidate->address, c->candidate->card);
    if (c->rounds > 0 && worker->starts == c->last_start &&
        c->result.starts < starts_wanted(r, worker))
        pool_dismiss(worker);
    const bool was_open = worker->opened;
    TRY(pool_open_device(&r->worker_pool, worker,
                         group_time_allowed(r, g, fmax(r->timeout, LEAST_START_TIMEOUT)), error));
    r->one_time_seconds += was_open || worker->starts > 1 ? 0 : worker->start_seconds;

    worker_request request = batch_request_for(r, g, c, problem);
    worker_reply reply;
    monitor_enter(r->monitor, c->result.device);
    const double start = run_clock();
    const be_status status =
        pool_ask(&r->worker_pool, worker, &request,
                 group_time_allowed(r, g, case_timeout(r, g) - c->elapsed), &reply);
    const double elapsed = run_clock() - start;
    monitor_leave(r->monitor);
    *error = reply.error;
    const batch_report *report = &reply.report;
    if (status == BE_OK || status == BE_WRONG) {
        c->result.error = fmax(c->result.error, report->check.error);
        c->result.metrics = report->check.metrics;
        c->result.settings = report->settings;
        c->result.block = report->block;
    }
    TRY(status);
    if (reply.suspended) {
        if (!isnan(report->startup.first_use)) /* only a fresh worker can time that again */
            pool_dismiss(worker);
        return drop_suspended_batch(c, error);
    }
    c->suspensions = 0;
    if (g->metered)
        absorb_energy(g->metered, report->energy, !c->candidate->card[0]);

    const double one_time = fmax(report->startup.first_use, 0);
    r->one_time_seconds += one_time;
    c->elapsed += elapsed;
    c->seconds += elapsed - one_time;
    if (worker->starts != c->last_start)
        result_begin_start(&c->result);
    c->last_start = worker->starts;
    absorb_batch(c, report);
    if (c->rounds++ == 0) {
        absorb_first_batch(r, c, problem, report);
        c->start_seconds = worker->start_seconds;
        if (g->destination != TO_EARLIER_RESULTS)
            trace_file_add(&r->trace, &c->result, r->worker_pool.trailing.items,
                           r->worker_pool.trailing.count);
        const double other = elapsed - report->calling_seconds - (one_time > 0 ? one_time : 0);
        c->candidate->last_case = case_cost_of(g, c->result.total.median, fmax(other, 0));
    }
    c->done = has_enough(r, g, c, starts_wanted(r, worker));
    return BE_OK;
}

/* Ranks start afresh for each batch, so a case has one unless more starts are asked for. */
static be_status run_batch_on_ranks(runner *r, const group *g, running_case *c, be_error *error) {
    const int starts = g->destination == TO_RESULTS ? MAX(r->options->starts, 1) : 1;
    mpi_batch batch = {c->candidate, system_device(&r->record->system, "cpu")->usable_cores,
                       fmin(g->case_seconds, r->timeout / 4) / starts,
                       .timeout = group_time_allowed(r, g, r->timeout - c->elapsed)};
    monitor_enter(r->monitor, c->result.device);
    const double start = run_clock();
    const be_status status = mpi_batch_measure(&batch, &c->result, error);
    if (batch.suspended)
        run_clock_rewind(start);
    c->elapsed += run_clock() - start;
    monitor_leave(r->monitor);
    r->worker_pool.timed_out = batch.timed_out;
    TRY(status);
    if (batch.suspended)
        return drop_suspended_batch(c, error);
    c->suspensions = 0;
    c->candidate->last_case = case_cost_of(g, c->result.total.median, batch.other_seconds);
    c->done = ++c->rounds == starts || is_near_timeout(r, c);
    return BE_OK;
}

static void advance(runner *r, const group *g, running_case *c, const be_problem *problem) {
    r->listener->starting(r->listener, &c->result);
    be_error error;
    be_status status = c->result.backend == BE_MPI ? run_batch_on_ranks(r, g, c, &error)
                                                   : run_batch(r, g, c, problem, &error);
    status = group_excuse_deadline(r, g, status, &error);
    if (status == BE_OK || interruption())
        return;
    c->done = true;
    if (status == BE_UNAVAILABLE && c->rounds > 0)
        return;
    result_set_failure(&c->result, status, error.message);
    c->candidate->hung = status == BE_FAILED && r->worker_pool.timed_out;
    if (c->candidate->hung)
        TEXT_SET(c->result.reason, "timed out after %.3g s (--timeout sets the limit)", r->timeout);
    /* A library that lacks the routine is no rival that the verdict misses. */
    if (status == BE_UNAVAILABLE && c->result.backend == BE_BLAS && !r->worker_pool.timed_out)
        c->result.contender = false;
}

static void deliver(runner *r, const group *g, running_case *c) {
    const case_cost *p = &c->candidate->last_case;
    if (g->destination == TO_RESULTS && c->result.status == RESULT_OK)
        LIST_PUSH(r->measured,
                  (measured_case){r->record->results.count, g->series, c->candidate, g->size,
                                  g->series->generation.other_seconds,
                                  CALLS_IN_A_BATCH * p->call_seconds + p->other_seconds,
                                  .start_seconds = c->start_seconds});
    group_deliver(r, g, &c->result);
}

be_status group_measure(runner *r, group *g, be_error *error) {
    if (g->members.count == 0 || interruption())
        return BE_OK;
    be_problem problem = {0};
    const double start = run_clock();
    TRY(group_generate(r, g, &problem, error));
    g->series->generation = case_cost_of(g, 0, run_clock() - start);

    LIST(running_case) cases = {0};
    LIST_EACH (candidate *const, e, g->members)
        LIST_PUSH(cases, (running_case){.candidate = *e, .result = group_case(g, *e)});
    for (size_t running = cases.count; running > 0 && !interruption();)
        LIST_EACH (running_case, c, cases) {
            if (c->done || interruption())
                continue;
            advance(r, g, c, &problem);
            if (c->done)
                deliver(r, g, c);
            running -= c->done;
        }
    /* Each batch ends with a check, so what an interruption leaves is sound. */
    LIST_EACH (running_case, c, cases)
        if (!c->done && c->rounds > 0)
            deliver(r, g, c);
    free(cases.items);
    return BE_OK;
}
