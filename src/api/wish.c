#include "api/wish.h"

#include <stdlib.h>
#include <string.h>

#include "core/suggest.h"
#include "core/text.h"
#include "devices/blas/blas.h"
#include "devices/cpu/topology.h"
#include "workloads/list.h"

static be_status read_device(const char *id, wish *w, be_error *error) {
    const device_id device = device_id_read(id);
    w->on_cpu = backend_on_host(device.backend);
    w->index = device.index;
    if (!device.valid)
        return BE_FAIL(error, BE_BAD_INPUT, "the device '%s' is not cpu, cuda:N or opencl:N", id);
    if (w->has_backend && (w->on_cpu ? !backend_on_host(w->backend) : w->backend != device.backend))
        return BE_FAIL(error, BE_BAD_INPUT, "the back end %s does not run on %s",
                       backend_names[w->backend], id);
    if (!w->on_cpu) {
        w->backend = device.backend;
        w->has_backend = true;
    }
    return BE_OK;
}

be_status wish_read(const be_options *options, wish *w, be_error *error) {
    static const char *const names[] = {"serial", "openmp", "opencl", "cuda", "blas", "auto", NULL};
    *w = (wish){.threads = options->threads, .backend = BE_OPENMP};
    if (options->threads < 0 || options->threads > MAX_CPUS)
        return BE_FAIL(error, BE_BAD_INPUT, "the threads must number from 1 to %d", MAX_CPUS);
    if (options->backend && name_index(names, options->backend) < 0)
        return REFUSE_NAME("back end", options->backend, names, error);
    w->has_backend = options->backend && strcmp(options->backend, "auto") != 0;
    if (w->has_backend)
        w->backend = (be_backend)name_index(backend_names, options->backend);
    if (options->device)
        TRY(read_device(options->device, w, error));
    TEXT_SET(w->variant, "%s", options->variant ? options->variant : "");
    w->automatic = !w->has_backend && !w->on_cpu && !w->variant[0];
    return BE_OK;
}

static bool is_library_name(const char *name) {
    for (const blas_known *known = blas_known_libraries; known->name; known++)
        if (strcmp(known->name, name) == 0)
            return true;
    return false;
}

static be_status find_library(const char *name, pick *p, be_error *error) {
    for (const blas_known *known = blas_known_libraries; known->name; known++)
        if ((!name[0] || strcmp(known->name, name) == 0) && blas_locate(known, p->library)) {
            p->name = known->name;
            p->address.library = p->library;
            return BE_OK;
        }
    return BE_FAIL(error, BE_UNAVAILABLE, "%s is not installed", name[0] ? name : "a BLAS library");
}

static bool allows(const wish *w, be_backend backend) {
    return w->has_backend ? backend == w->backend : !w->on_cpu || backend_on_host(backend);
}

static const be_variant *find_variant(const wish *w, const be_workload *workload) {
    static const be_backend preferred[] = {BE_OPENMP, BE_SERIAL, BE_BLAS, BE_CUDA, BE_OPENCL};
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        const be_backend b = preferred[i];
        if (!allows(w, b) || (b == BE_BLAS && w->variant[0] && !is_library_name(w->variant)))
            continue;
        const be_variant *found =
            workload_variant(workload, b, w->variant[0] ? w->variant : "tuned");
        if (!found && !w->variant[0])
            found = workload_variant(workload, b, "plain");
        if (found)
            return found;
    }
    return NULL;
}

static be_status explain_absence(const wish *w, const be_workload *workload, be_error *error) {
    enum { MOST_NAMES = 64 };
    const char *names[MOST_NAMES + 1] = {0};
    size_t count = 0;
    for (const be_variant *const *v = workload->variants; *v && count < MOST_NAMES / 2; v++) {
        if (!allows(w, (*v)->backend))
            continue;
        if ((*v)->name && name_index(names, (*v)->name) < 0)
            names[count++] = (*v)->name;
        for (const blas_known *known = blas_known_libraries;
             (*v)->backend == BE_BLAS && known->name; known++)
            names[count++] = known->name;
    }
    if (count > 0)
        return REFUSE_NAME("variant", w->variant, names, error);
    if (device_count(w->backend, &(int){0}, error) == BE_OK)
        return BE_FAIL(error, BE_BAD_INPUT, "%s has no variant on the back end %s", workload->name,
                       backend_names[w->backend]);
    error_prefix(error, "%s cannot run here", backend_names[w->backend]);
    return BE_UNAVAILABLE;
}

be_status wish_pick(const wish *w, const be_workload *workload, be_precision precision, pick *p,
                    be_error *error) {
    p->variant = find_variant(w, workload);
    if (!p->variant) {
        const bool unavailable = explain_absence(w, workload, error) == BE_UNAVAILABLE;
        return unavailable ? BE_UNAVAILABLE : BE_BAD_INPUT;
    }
    p->name = p->variant->name;
    p->address = (device_address){p->variant->backend, w->index, w->threads, NULL};
    if (p->variant->backend == BE_BLAS)
        TRY(find_library(w->variant, p, error));
    if (!variant_has_precision(workload, p->variant, precision))
        return BE_FAIL(error, BE_BAD_INPUT, "%s %s/%s has no %s; it works only in %s",
                       workload->name, backend_names[p->variant->backend], p->name,
                       precision_names[precision], precision_names[!precision]);
    return BE_OK;
}
