/* Blocked LU with look-ahead, without barriers.
 *
 * A task applies one panel to a few columns. Tasks are numbered panel by panel, from left to right,
 * and threads draw those numbers. A task waits only for tasks with lower numbers, so a team of any
 * size finishes. The columns of the next panel come first, in small tasks, and whoever completes
 * them factors that panel while the others update the rest. Last come the exchanges of rows to
 * the left of each panel, which nothing waits for. */
#include <omp.h>
#include <stdatomic.h>

#include "workloads/det/cpu_blocks.h"
#include "workloads/det/variants.h"
#include "workloads/gemm/cpu_spin.h"

enum {
    STRIP = 2 * GEMM_TILE_ROWS, /* columns; tasks and panels are made of whole strips */
    PANEL_UNIT = 4 * STRIP,     /* whole vectors too, so that panels keep their alignment */
    PANELS_KEPT = 3,            /* one being packed, one in use, and one for stragglers */
    WIDEST_PANEL = 4 * PANEL_UNIT,
    NARROWEST_PANEL = PANEL_UNIT,
    PANELS_PER_FOUR_THREADS = 8,
    WIDEST_TASK = 16 * STRIP,
    TASKS_PER_THREAD = 1,
    LARGEST_UNBLOCKED = 256,
};

typedef struct factorisation {
    gemm_cpu gemm;
    const det_kernels *kernels;
    int threads;
    bool blocked;
    char *scratch;
    size_t thread_bytes;
    char *packed[PANELS_KEPT];
    _Atomic int64_t *applied; /* by strip: the elimination steps that it has had */
    _Atomic int64_t drawn;    /* tasks */
    _Atomic int64_t ready;    /* columns that lack only their own panel's factoring */
    _Atomic int64_t factored; /* columns whose panel is packed */
} factorisation;

/* One thread's way through the list of tasks. */
typedef struct walker {
    factorisation *shared;
    det_worker worker;
    int64_t task, ticket;
} walker;

/* Wide panels make efficient products, but one thread must factor the next in the time that the
 * others take to apply this one. Nothing hides the first. */
static int64_t panel_width(int64_t columns_left, int threads) {
    const int64_t width =
        columns_left * 4 / MAX(PANELS_PER_FOUR_THREADS * threads, 32) / PANEL_UNIT * PANEL_UNIT;
    return MIN(MAX(width, NARROWEST_PANEL), WIDEST_PANEL);
}

static det_range panel_at(const walker *self, int64_t first) {
    const int64_t n = self->worker.call.n;
    const int64_t width =
        first == 0 ? NARROWEST_PANEL : panel_width(n - first, self->shared->threads);
    return (det_range){first, MIN(first + width, n)};
}

static void wait_for(const _Atomic int64_t *counter, int64_t value) {
    for (unsigned turns = 0; *counter < value;)
        spin_once(&turns);
}

static void wait_for_steps(const factorisation *shared, det_range columns, int64_t steps) {
    for (int64_t j = columns.first; j < columns.end; j += STRIP)
        wait_for(&shared->applied[j / STRIP], steps);
}

/* Whether the next task of the list falls to this thread. */
static bool takes_next_task(walker *self) {
    if (self->ticket < self->task)
        self->ticket = self->shared->drawn++;
    return self->ticket == self->task++;
}

/* `steps_to_free` is the end of the panel that had this buffer before. */
static void factor(const walker *self, det_range panel, char *packed, int64_t steps_to_free) {
    const int64_t n = self->worker.call.n;
    det_factor_panel(&self->worker, panel);
    if (panel.end < n) {
        wait_for_steps(self->shared, (det_range){panel.end, n}, steps_to_free);
        det_pack_panel(&self->worker, panel, packed);
    }
    self->shared->factored = panel.end;
}

static void update(const walker *self, det_range panel, const char *packed, det_range columns) {
    wait_for(&self->shared->factored, panel.end);
    wait_for_steps(self->shared, columns, panel.first);
    det_update(&self->worker, panel, packed, columns);
    for (int64_t j = columns.first; j < columns.end; j += STRIP)
        atomic_store_explicit(&self->shared->applied[j / STRIP], panel.end, memory_order_release);
}

static int64_t task_width(int64_t columns, int tasks) {
    return MIN(ROUND_UP(CEIL_DIV(columns, tasks), STRIP), WIDEST_TASK);
}

static void eliminate(walker *self) {
    factorisation *shared = self->shared;
    const int64_t n = self->worker.call.n;
    int64_t ends[PANELS_KEPT] = {0}; /* of the panel that each buffer holds */
    det_range panel = panel_at(self, 0);
    if (takes_next_task(self))
        factor(self, panel, shared->packed[0], 0);
    for (int buffer = 0; panel.end < n; buffer = (buffer + 1) % PANELS_KEPT) {
        const det_range next = panel_at(self, panel.end);
        const int next_buffer = (buffer + 1) % PANELS_KEPT;
        ends[buffer] = panel.end;
        const int64_t narrow = task_width(next.end - next.first, shared->threads);
        const int64_t wide = task_width(n - next.end, TASKS_PER_THREAD * shared->threads);
        for (det_range columns = {.end = next.first}; columns.end < n;) {
            const bool ahead = columns.end < next.end;
            columns.first = columns.end;
            columns.end = ahead ? MIN(columns.end + narrow, next.end) : MIN(columns.end + wide, n);
            if (!takes_next_task(self))
                continue;
            update(self, panel, shared->packed[buffer], columns);
            if (ahead && (shared->ready += columns.end - columns.first) == next.end)
                factor(self, next, shared->packed[next_buffer], ends[next_buffer]);
        }
        panel = next;
    }
}

static void exchange_on_the_left(walker *self) {
    const det_call *call = &self->worker.call;
    for (det_range panel = panel_at(self, 0); panel.end < call->n;
         panel = panel_at(self, panel.end))
        for (int64_t j = panel.first; j < panel.end; j += 2 * STRIP)
            if (takes_next_task(self)) {
                wait_for(&self->shared->factored, call->n);
                self->worker.kernels->exchange(call, (det_range){panel.end, call->n},
                                               (det_range){j, j + 2 * STRIP});
            }
}

static walker walker_of(factorisation *shared, const det_call *call, int thread) {
    return (walker){.shared = shared,
                    .worker = {*call, shared->kernels, &shared->gemm,
                               shared->scratch + (size_t)thread * shared->thread_bytes},
                    .ticket = -1};
}

static be_status run(be_job *job, be_error *error) {
    (void)error;
    factorisation *shared = job->state;
    const det_call call = det_call_of(job);
    const walker first = walker_of(shared, &call, 0);
    if (shared->blocked) {
        for (int64_t strip = 0; strip < CEIL_DIV(call.n, STRIP); strip++)
            atomic_init(&shared->applied[strip], 0);
        shared->drawn = 0;
        shared->ready = panel_at(&first, 0).end;
        shared->factored = 0;
#pragma omp parallel num_threads(shared->threads)
        {
            walker self = walker_of(shared, &call, omp_get_thread_num());
            eliminate(&self);
            exchange_on_the_left(&self);
        }
    } else {
        det_factor_panel(&first.worker, (det_range){0, call.n});
    }
    det_copy_diagonal(&call);
    return BE_OK;
}

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(factorisation), error));
    factorisation *shared = job->state;
    const be_precision precision = job->problem->precision;
    const int64_t n = ((const det_shape *)job->problem->shape)->n;
    shared->gemm = gemm_cpu_of(&job->device->info, precision);
    shared->kernels =
        precision == BE_F32 ? ISA_SELECT(det_kernels_f32) : ISA_SELECT(det_kernels_f64);
    shared->blocked = n > LARGEST_UNBLOCKED;
    shared->threads = shared->blocked ? job->threads : 1;
    shared->thread_bytes = gemm_scratch_limit(&shared->gemm);

    const size_t scratch_bytes = (size_t)shared->threads * shared->thread_bytes;
    const size_t panel_bytes =
        shared->blocked ? det_packed_bytes(&shared->gemm, n, panel_width(n, shared->threads)) : 0;
    const size_t strip_bytes = (size_t)CEIL_DIV(n, STRIP) * sizeof *shared->applied;
    void *memory = NULL;
    TRY(job_allocate(job, gemm_pages(scratch_bytes + PANELS_KEPT * panel_bytes + strip_bytes), NULL,
                     &memory, error));
    shared->scratch = memory;
    for (size_t i = 0; i < PANELS_KEPT; i++)
        shared->packed[i] = shared->scratch + scratch_bytes + i * panel_bytes;
    shared->applied = (void *)(shared->packed[PANELS_KEPT - 1] + panel_bytes);
    return BE_OK;
}

const be_variant det_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "blocked on the tuned gemm; the next panel is factored during the update",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
