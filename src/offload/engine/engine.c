/* From an intercepted call to the place where it runs. */
#include "offload/engine.h"

#include <fenv.h>
#include <pthread.h>
#include <string.h>

#include "offload/engine/choice.h"
#include "offload/engine/runner.h"

enum { MOST_LIBRARIES = 32 };

/* One library under one form of its names. */
typedef struct known_library {
    const void *handle;
    bool cblas, wide;
    integer_width integers;
    thread_query *threads;
    bool is_timed;
    product_rates rates;
} known_library;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_library libraries[MOST_LIBRARIES];
static int library_count;

static void unlock_in_child(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, unlock_in_child);
}

static known_library *place_of(const intercepted_call *call) {
    for (known_library *l = libraries; l < libraries + library_count; l++)
        if (l->handle == call->library && l->cblas == call->symbol->cblas &&
            l->wide == call->symbol->wide)
            return l;
    return NULL;
}

/* No lock is held while the library runs. */
static known_library library_of(const intercepted_call *call, bool wants_rates) {
    pthread_mutex_lock(&lock);
    const known_library *kept = place_of(call);
    known_library l = kept ? *kept
                           : (known_library){.handle = call->library,
                                             .cblas = call->symbol->cblas,
                                             .wide = call->symbol->wide};
    pthread_mutex_unlock(&lock);
    if (kept && (l.is_timed || !wants_rates))
        return l;
    l.integers = kept ? l.integers : library_integer_width(call);
    l.threads = kept ? l.threads : library_thread_query(call);
    l.is_timed = wants_rates;
    if (wants_rates && l.integers != INTEGERS_UNKNOWN && serial_device())
        l.rates = library_time_products(call, serial_device());
    pthread_mutex_lock(&lock);
    known_library *place = place_of(call);
    if (place || library_count < MOST_LIBRARIES)
        *(place ? place : &libraries[library_count++]) = l;
    pthread_mutex_unlock(&lock);
    return l;
}

static call_outcome declined(call_reason reason) {
    return (call_outcome){.place.reason = reason};
}

static void add_time(call_class *of, runner where, double flops, double seconds) {
    pthread_mutex_lock(&lock);
    class_add_time(of, where, flops, seconds);
    pthread_mutex_unlock(&lock);
}

static call_outcome choose_and_run(const offload_settings *settings,
                                   const intercepted_call *given) {
    const known_library library = library_of(given, !settings->always);
    matrix_call call;
    if (library.integers == INTEGERS_UNKNOWN)
        return declined(REASON_UNKNOWN_INTEGERS);
    if (!call_decode(given, library.integers == INTEGERS_64, &call))
        return declined(REASON_UNUSUAL_ARGUMENTS);
    const bool names_gpu =
        !strcmp(settings->backend, "cuda") || !strcmp(settings->backend, "opencl");
    const double core_flops =
        library.rates.one_core > 0 ? library.rates.one_core : cost_assume_cpu(BE_F64, 1).flops;
    const bool on_cpu = !needs_vendor_library(call.operation);
    const int allowed = library.threads ? library.threads() : 0;
    const int threads = allowed > 0 ? MIN(allowed, team_size(settings)) : team_size(settings);
    run_request request = {settings,
                           &call,
                           on_cpu,
                           .threads = threads,
                           .on_gpu = (names_gpu && settings->always) ||
                                     ((names_gpu || !strcmp(settings->backend, "auto")) &&
                                      call.flops >= LEAST_GPU_FLOPS),
                           .wants_team = cost_of_moved_call(core_flops, 1, call.flops, call.bytes) >
                                         MOVED_CALL_SERIAL_SECONDS};
    if (settings->always) {
        run_result ran = runner_run(&request);
        ran.place.reason = ran.place.reason == REASON_FASTEST            ? REASON_ALWAYS
                           : ran.place.reason == REASON_ORIGINAL_IS_FAST ? REASON_NO_GPU_FOR_IT
                                                                         : ran.place.reason;
        return (call_outcome){ran.place, .overflowed = ran.overflowed};
    }

    pthread_mutex_lock(&lock);
    call_class *class = class_of(given->library, &call);
    const choice chosen = class ? class_choose(class, &call, library.rates, threads) : (choice){0};
    pthread_mutex_unlock(&lock);
    if (!class || !(library.rates.one_core > 0))
        return declined(REASON_NO_RESOURCES);
    request.on_cpu = on_cpu && chosen.reason == REASON_FASTEST;
    request.on_gpu = request.on_gpu && chosen.gpu_may_help;
    const run_result ran = runner_run(&request);
    if (ran.place.reason == REASON_ORIGINAL_IS_FAST)
        return (call_outcome){.place.reason = on_cpu ? chosen.reason : REASON_NO_GPU_FOR_IT,
                              .timed_class = class};
    /* A call that comes back to the original costs both. */
    const bool moved = ran.place.device[0] != '\0';
    add_time(class, ran.tried_gpu ? ON_GPU : ON_CPU, call.flops,
             ran.seconds + (moved ? 0 : chosen.original_seconds));
    return (call_outcome){ran.place, ran.overflowed, moved ? chosen.original_seconds : 0, NULL};
}

/* A program that rounds in one direction relies on its library doing so. */
static call_outcome move(const offload_settings *settings, const intercepted_call *call) {
    if (fegetround() != FE_TONEAREST)
        return declined(REASON_UNUSUAL_ARGUMENTS);
    int cancelling = 0;
    fenv_t callers;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const call_outcome outcome = choose_and_run(settings, call);
    fesetenv(&callers);
    pthread_setcancelstate(cancelling, NULL);
    if (outcome.overflowed)
        feraiseexcept(FE_OVERFLOW);
    return outcome;
}

static void learn(const intercepted_call *call, call_class *timed_class, double seconds) {
    add_time(timed_class, ON_ORIGINAL,
             operation_flops(routines[call->symbol->routine].operation, call->shape), seconds);
}

__attribute__((visibility("default"))) extern const offload_engine breakeven_offload_engine;
const offload_engine breakeven_offload_engine = {move, learn};
