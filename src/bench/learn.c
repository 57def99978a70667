#include "bench/learn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/forecast.h"

#include "workloads/list.h"

static bool is_usable(const record *r, const result *x) {
    const device_info *device = system_device(&r->system, x->device);
    if (!device || (x->status != RESULT_OK && x->status != RESULT_WRONG) || x->probe ||
        !x->contender || x->input[0] || !result_has_usual_options(x))
        return false;
    if (backend_on_host(x->backend))
        return x->backend == BE_OPENMP && x->threads == device->usable_cores;
    return device->kind != DEVICE_CPU;
}

/* A caller knows only the estimate of the work that comes before computing. */
static speed_point point_of(const be_workload *workload, const result *x) {
    const be_request request = workload_request(workload, x->precision, x->size);
    be_problem problem = {
        .precision = x->precision, .size = x->size, .shape = calloc(1, workload->shape_bytes + 1)};
    be_error ignored;
    const bool described =
        problem.shape && workload->describe(&request, &problem, &ignored) == BE_OK;
    free(problem.shape);
    return (speed_point){described ? problem.work : x->work,
                         described ? problem_device_bytes(&problem) : x->traffic, x->total.median,
                         x->resident.median, fmax(x->startup.setup, 0)};
}

/* What a variant's first use cost, and a context, is the same in all of its results. */
static be_status learn_result(profile *p, const record *r, const result *x, be_error *error) {
    const be_workload *workload = workload_find(builtin_workloads, x->workload);
    if (!workload)
        return BE_OK;
    const speed_curve one = {
        .backend = x->backend,
        .index = device_id_read(x->device).index,
        .variant = workload_variant(workload, x->backend, x->variant),
        .gpu = backend_on_host(x->backend) ? "" : system_device(&r->system, x->device)->name,
        .context = fmax(x->startup.context, 0),
        .first_use = fmax(x->startup.first_use, 0),
        .count = x->status == RESULT_OK,
        .points = {point_of(workload, x)},
    };
    return speeds_store(p, workload, x->precision, &one, error);
}

be_status profile_learn(const record *r, be_error *error) {
    if (system_is_held_back(&r->system))
        return BE_OK;
    profile p;
    profile_load(&p);
    be_status status = BE_OK;
    bool learned = false;
    /* Faults come last, so that no other size brings a faulty variant back. */
    for (int faulty = 0; faulty <= 1; faulty++)
        LIST_EACH (const result, x, r->results)
            if (status == BE_OK && (x->status != RESULT_OK) == faulty && is_usable(r, x)) {
                status = learn_result(&p, r, x, error);
                learned = true;
            }
    if (status == BE_OK && learned)
        status = profile_save(&p, error);
    profile_free(&p);
    return status;
}
