/* Why a user's Python function loses on the GPU, and what makes the comparison unfair. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/findings/rules.h"
#include "analysis/verdict.h"
#include "core/text.h"
#include "devices/nvidia.h"
#include "results/functions.h"

/* A call within this factor of the smallest problem's is mostly fixed costs. */
static const double MOSTLY_FIXED = 2;
/* A single launch takes the host a tenth of this time. */
static const double MANY_LAUNCHES = 200e-6, MOSTLY_LAUNCHING = 0.8;
/* Under this share of a call without its copies, they may explain a loss. */
static const double COPIES_MATTER = 0.85;

typedef struct contest {
    const result *gpu, *cpu;
} contest;

static double number_in(const be_facts *facts, const char *name) {
    const char *value = facts_find(facts, name);
    return value ? strtod(value, NULL) : (double)NAN;
}

static short_text time_text(double seconds) {
    short_text text;
    TEXT_SET(text.text, seconds < 0.9995 ? "%.3g ms" : "%.3g s",
             seconds < 0.9995 ? 1e3 * seconds : seconds);
    return text;
}

static void state_times(finding *f, contest at) {
    TEXT_SET(f->evidence, "At n = %" PRId64 " a call takes %s, against the CPU's %s.", at.gpu->size,
             time_text(at.gpu->total.median).text, time_text(at.cpu->total.median).text);
}

static void blame_size(record *r, const device_info *device, contest at, const result *smallest) {
    finding *f = findings_add(r, "problem-too-small", SEVERITY_INFO, device);
    TEXT_SET(f->message, "Where the GPU does not win, the problem is too small for it.");
    state_times(f, at);
    TEXT_APPEND(f->evidence, " Most of that is fixed costs: n = %" PRId64 " takes %s.",
                smallest->size, time_text(smallest->total.median).text);
    TEXT_SET(f->advice, "Give it a larger problem, or many small ones in one call.");
}

static void blame_copies(record *r, const device_info *device, contest at) {
    finding *f = findings_add(r, "copies-dominate", SEVERITY_INFO, device);
    TEXT_SET(f->message, "Where the GPU does not win, the copies cost more than it gains.");
    state_times(f, at);
    TEXT_APPEND(f->evidence, " Without the copies it takes %s.",
                time_text(at.gpu->resident.median).text);
    TEXT_SET(f->advice,
             "Keep the data on the GPU between calls, and copy back only what you need.");
}

static void blame_launches(record *r, const device_info *device, contest at, double share) {
    finding *f = findings_add(r, "launch-bound", SEVERITY_INFO, device);
    TEXT_SET(f->message, "The function makes many small operations, or waits for the GPU inside.");
    state_times(f, at);
    TEXT_APPEND(f->evidence, " Copies aside, %.0f%% of it has passed when the function returns.",
                100 * fmin(share, 1));
    TEXT_SET(f->advice, "Replace loops by operations on whole arrays, or fuse them with jax.jit, "
                        "torch.compile or cupy.fuse. Read no value back in between.");
}

static void blame_function(record *r, const device_info *device, contest at) {
    finding *f = findings_add(r, "gpu-function-slow", SEVERITY_INFO, device);
    TEXT_SET(f->message, "The GPU function itself is no faster than the CPU's.");
    state_times(f, at);
    TEXT_SET(f->advice, "%s",
             result_hides_copies(at.gpu)
                 ? "That includes any copies that it makes; with on=, they are timed apart."
                 : "Its work may be too sequential for a GPU; look for a batched form.");
}

static void blame_f64(record *r, const device_info *device, contest at) {
    finding *f = findings_add(r, "f64-input", SEVERITY_INFO, device);
    TEXT_SET(f->message, "The input is in double precision, where most GPUs are slow.");
    state_times(f, at);
    TEXT_SET(f->advice, "Try float32, if its accuracy is enough.");
}

static bool is_in_f64(const result *x) {
    const char *type = facts_find(&x->params, "dtype");
    return type && (strcmp(type, "float64") == 0 || strcmp(type, "complex128") == 0) &&
           number_in(&x->settings, "answer_bits") != 32;
}

static void explain_loss(record *r, const device_info *device, contest at, const result *smallest) {
    const double launching = number_in(&at.gpu->phases, "launch");
    const double share = launching / at.gpu->split.kernel;
    const double without_copies = at.gpu->resident.median / at.gpu->total.median;
    const bool kernel_wins =
        device_standing(r, at.gpu, device->id, DATA_RESIDENT) == STANDING_WIN &&
        without_copies < COPIES_MATTER;
    const bool launch_bound = !kernel_wins && launching > MANY_LAUNCHES && share > MOSTLY_LAUNCHING;
    const bool fixed = at.gpu->total.median < MOSTLY_FIXED * smallest->total.median;
    const bool copying = kernel_wins || without_copies < 0.5;
    if (launch_bound)
        blame_launches(r, device, at, share);
    else if (fixed)
        blame_size(r, device, at, smallest);
    else if (copying)
        blame_copies(r, device, at);
    else
        blame_function(r, device, at);
    if (!fixed && !copying && is_in_f64(at.gpu) && !nvidia_is_large_card(device->name))
        blame_f64(r, device, at);
}

static void blame_start(record *r, const device_info *device, contest at) {
    finding *f = findings_add(r, "start-up-dominates", SEVERITY_INFO, device);
    TEXT_SET(f->message, "A single call does not repay the GPU's start-up.");
    state_times(f, at);
    TEXT_APPEND(f->evidence, " Starting the GPU takes %s, and the first call %s more.",
                time_text(fmax(at.gpu->startup.context, 0)).text,
                time_text(fmax(at.gpu->startup.first_use, 0)).text);
    TEXT_SET(f->advice, "Make many calls in one process.");
}

static void find_lower_precision(record *r, const device_info *device, contest at) {
    const double on_gpu = number_in(&at.gpu->settings, "answer_bits");
    const double on_cpu = number_in(&at.cpu->settings, "answer_bits");
    if (!(on_gpu < on_cpu))
        return;
    finding *f = findings_add(r, "lower-precision", SEVERITY_WARNING, device);
    TEXT_SET(f->message, "The GPU function answers in a lower precision than the CPU's.");
    TEXT_SET(f->evidence, "Its reals have %.0f bits, against %.0f.", on_gpu, on_cpu);
    TEXT_SET(f->advice, "Give both the same type. JAX turns float64 into float32 unless "
                        "jax_enable_x64 is set.");
}

static void find_absent_gpu(record *r, const device_info *device) {
    if (device->kind == DEVICE_GPU)
        return;
    finding *f = findings_add(r, "not-on-gpu", SEVERITY_WARNING, device);
    TEXT_SET(f->message, "The GPU function did not run on a GPU.");
    TEXT_SET(f->evidence, "It ran on the %s.", device->name);
    TEXT_SET(f->advice, "Install the library's build for your GPU, and see that it finds one.");
}

void findings_of_function(record *r, const device_info *device) {
    if (!record_is_crossover(r))
        return;
    find_absent_gpu(r, device);
    const result *smallest = NULL;
    contest largest = {0};
    contest largest_without_win = {0};
    LIST_EACH (const result, x, r->results) {
        const contest at = {x, fastest_result(r, x, "cpu", DATA_HOST)};
        if (x->status != RESULT_OK || !at.cpu || strcmp(x->device, device->id) != 0)
            continue;
        if (!smallest || x->size < smallest->size)
            smallest = x;
        if (!largest.gpu || x->size > largest.gpu->size)
            largest = at;
        if (device_standing(r, x, device->id, DATA_HOST) != STANDING_WIN &&
            (!largest_without_win.gpu || x->size > largest_without_win.gpu->size))
            largest_without_win = at;
    }
    if (!smallest || !largest.gpu)
        return;
    find_lower_precision(r, device, largest);
    if (largest_without_win.gpu)
        explain_loss(r, device, largest_without_win, smallest);
    if (largest_without_win.gpu != largest.gpu &&
        device_standing(r, largest.gpu, device->id, DATA_ONE_SHOT) != STANDING_WIN)
        blame_start(r, device, largest);
}
