#include "cli/computer.h"

#include <stdlib.h>
#include <string.h>

#include "api/profile.h"
#include "core/clock.h"
#include "core/suggest.h"
#include "devices/blas/blas.h"
#include "devices/cpu/topology.h"
#include "report/numbers.h"
#include "report/style.h"
#include "workloads/list.h"

const flag computer_flags[] = {
    {"backend", "NAME", .help = "serial, openmp, opencl, cuda or blas"},
    {"variant", "NAME", .help = "one of `breakeven list`; the back end's tuned one if not given"},
    {"device", "ID", .help = "cpu, cuda:0, opencl:0, ..."},
    {"precision", "P", .help = "f32 or f64 (f64)"},
    {"threads", "N", .help = "on the CPU (one for each core)"},
    {0},
};

typedef struct choice {
    device_address address;
    char library[PATH_MAX];
    const be_variant *variant;
    const char *name;
} choice;

/* Sets the back end too, unless that is given. */
static be_status read_device(const char *id, int *backend, int *index, be_error *error) {
    const bool cpu = strcmp(id, "cpu") == 0;
    const be_backend kind = cpu ? BE_OPENMP : id[0] == 'c' ? BE_CUDA : BE_OPENCL;
    const size_t length = strlen(backend_names[kind]);
    char *end = NULL;
    if (!cpu && strncmp(id, backend_names[kind], length) == 0 && id[length] == ':')
        *index = (int)MIN(strtoul(id + length + 1, &end, 10), INT_MAX);
    if (!cpu && (!end || *end || end == id + length + 1))
        return BE_FAIL(error, BE_BAD_INPUT, "--device: '%s' is not cpu, cuda:N or opencl:N", id);
    if (*backend >= 0 && (cpu ? !backend_on_host((be_backend)*backend) : *backend != (int)kind))
        return BE_FAIL(error, BE_BAD_INPUT, "the back end %s does not run on %s",
                       backend_names[*backend], id);
    *backend = *backend >= 0 || cpu ? *backend : (int)kind;
    return BE_OK;
}

static const blas_known *known_library(const char *name) {
    for (const blas_known *known = blas_known_libraries; known->name; known++)
        if (strcmp(known->name, name) == 0)
            return known;
    return NULL;
}

static be_status find_library(const char *name, choice *c, be_error *error) {
    for (const blas_known *known = blas_known_libraries; known->name; known++)
        if ((!name || strcmp(known->name, name) == 0) && blas_locate(known, c->library)) {
            c->name = known->name;
            c->address.library = c->library;
            return BE_OK;
        }
    return BE_FAIL(error, BE_UNAVAILABLE, "%s is not installed", name ? name : "a BLAS library");
}

static void explain_absence(const be_workload *w, int backend, const char *name, be_error *error) {
    enum { MOST_NAMES = 64 };
    const char *names[MOST_NAMES + 1] = {0};
    size_t count = 0;
    for (const be_variant *const *v = w->variants; *v && count < MOST_NAMES; v++)
        if ((*v)->name && (backend < 0 || (int)(*v)->backend == backend) &&
            name_index(names, (*v)->name) < 0)
            names[count++] = (*v)->name;
    for (const blas_known *known = blas_known_libraries; backend == BE_BLAS && known->name; known++)
        names[count++] = known->name;
    if (name && count > 0)
        suggest_name("variant", name, names, error);
    else if (device_count((be_backend)MAX(backend, 0), &(int){0}, error) == BE_OK)
        be_set_message(error, "%s has no variant on the back end %s", w->name,
                       backend_names[MAX(backend, 0)]);
}

/* A back end alone means its tuned variant, or else its last; a variant alone, the first back end
 * that has it. */
static const be_variant *find_variant(const be_workload *w, int backend, const char *name) {
    static const be_backend preferred[] = {BE_OPENMP, BE_SERIAL, BE_BLAS, BE_CUDA, BE_OPENCL};
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        const be_backend b = preferred[i];
        if ((backend >= 0 && backend != (int)b) || (b == BE_BLAS && name && !known_library(name)))
            continue;
        const be_variant *found = workload_variant(w, b, name ? name : "tuned");
        if (!found && !name)
            found = workload_variant(w, b, "plain");
        if (found)
            return found;
    }
    return NULL;
}

static be_status read_choice(const arguments *given, const be_workload *w, choice *c,
                             be_error *error) {
    int backend = -1;
    int64_t threads = 0;
    *c = (choice){0};
    const char *name = argument(given, "variant");
    TRY(argument_choice(given, "backend", backend_names, &backend, error));
    TRY(argument_count(given, "threads", MAX_CPUS, &threads, error));
    if (argument(given, "device"))
        TRY(read_device(argument(given, "device"), &backend, &c->address.index, error));
    c->variant = find_variant(w, backend, name);
    if (!c->variant) {
        explain_absence(w, backend, name, error);
        return BE_BAD_INPUT;
    }
    c->name = c->variant->name;
    c->address.backend = c->variant->backend;
    c->address.threads = (int)threads;
    return c->variant->backend == BE_BLAS ? find_library(name, c, error) : BE_OK;
}

be_status computer_precision(const arguments *given, const be_workload *workload,
                             be_precision *precision, be_error *error) {
    choice c;
    TRY(read_choice(given, workload, &c, error));
    int chosen = workload->flags & BE_ONLY_F32 ? BE_F32 : BE_F64;
    TRY(argument_choice(given, "precision", precision_names, &chosen, error));
    *precision = (be_precision)chosen;
    if (!variant_has_precision(workload, c.variant, *precision))
        return BE_FAIL(error, BE_BAD_INPUT, "%s %s/%s has no %s; give --precision %s",
                       workload->name, backend_names[c.variant->backend], c.name,
                       precision_names[chosen], precision_names[!chosen]);
    return BE_OK;
}

be_status computer_open(const arguments *given, const be_workload *workload,
                        const be_problem *problem, computer *c, be_error *error) {
    *c = (computer){.precision = problem->precision};
    choice chosen;
    TRY(read_choice(given, workload, &chosen, error));
    c->variant = chosen.variant;
    TEXT_SET(c->variant_name, "%s", chosen.name);
    const be_status status = device_open(&chosen.address, &c->device, error);
    if (status == BE_UNAVAILABLE)
        error_prefix(error, "%s cannot run here", backend_names[chosen.address.backend]);
    TRY(status);
    if (c->variant->block.width > 0) {
        profile tuned;
        profile_load(&tuned);
        c->block =
            profile_shape(&tuned, &(shape_key){&c->device->info, workload->name,
                                               c->variant->backend, c->variant_name, c->precision});
        profile_free(&tuned);
    }
    return BE_OK;
}

void computer_close(computer *c) {
    device_close(c->device);
    c->device = NULL;
}

be_status computer_run(computer *c, const be_problem *problem, be_error *error) {
    const double start = clock_now();
    TRY(job_compute(c->device, c->variant, problem, c->block, error));
    c->seconds = clock_now() - start;
    return BE_OK;
}

void computer_print_json(const computer *c, json_t *fields) {
    json_object_set_new(fields, "backend", json_string(backend_names[c->variant->backend]));
    json_object_set_new(fields, "variant", json_text(c->variant_name));
    json_object_set_new(fields, "device", json_text(c->device->info.id));
    json_object_set_new(fields, "precision", json_string(precision_names[c->precision]));
    json_object_set_new(fields, "seconds", json_number_or_null(c->seconds));
    json_print_new(stdout, fields);
}

void computer_print(const computer *c) {
    print_paragraph(stdout, 0, 0, "Computed by %s/%s in %s, in %s.",
                    backend_names[c->variant->backend], c->variant_name,
                    precision_names[c->precision], seconds_text(c->seconds).text);
}
