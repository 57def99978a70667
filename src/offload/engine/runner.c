/* A large call gets a new thread, which leads a team of its own and has ended when the call
 * returns. So the program's OpenMP threads, signals, stack and current GPU are not touched, nothing
 * of ours spins beside its library's threads, and a fork finds none of them. A small call, or one
 * beside another, runs on its caller's thread. */
#include "offload/engine/runner.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/text.h"
#include "core/threads.h"
#include "devices/cpu/topology.h"
#include "offload/engine/operands.h"
#include "workloads/cholesky/cholesky.h"
#include "workloads/det/det.h"
#include "workloads/gemm/gemm.h"

static pthread_key_t serial_key;

/* All but `lock` is for the thread that holds that. */
static struct {
    pthread_mutex_t lock;
    be_device *host;
    int most_threads; /* that the host was opened with */
    be_context *context;
    bool gpu_was_started, gpu_is_lost;
} team = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void close_serial(void *device) {
    device_close(device);
}

/* Another thread may have been using the devices, and no GPU survives a fork. */
static void start_afresh(void) {
    team.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    team.host = NULL;
    team.most_threads = 0;
    team.context = NULL;
    team.gpu_is_lost = team.gpu_is_lost || team.gpu_was_started;
}

static bool has_key;

__attribute__((constructor)) static void set_up(void) {
    has_key = pthread_key_create(&serial_key, close_serial) == 0;
    pthread_atfork(NULL, NULL, start_afresh);
}

be_device *serial_device(void) {
    be_device *device = has_key ? pthread_getspecific(serial_key) : NULL;
    be_error error;
    if (!device && has_key &&
        device_open(&(device_address){.backend = BE_SERIAL}, &device, &error) == BE_OK)
        pthread_setspecific(serial_key, device);
    return device;
}

/* A program that limits its library's threads means ours too. */
int team_size(const offload_settings *settings) {
    static const char *const limits[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                         "MKL_NUM_THREADS", "BLIS_NUM_THREADS"};
    static _Atomic int known;
    if (known == 0) {
        long threads =
            strcmp(settings->backend, "serial") == 0 ? 1 : cpu_topology_get()->info.usable_cores;
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            const char *text = getenv(limits[i]);
            const long limit = text ? strtol(text, NULL, 10) : 0;
            threads = limit > 0 ? MIN(threads, limit) : threads;
        }
        known = (int)threads;
    }
    return known;
}

/* A GPU has no flags, but its inputs were finite. On CUDA, so were the results. */
static bool has_overflowed(const computation *c) {
    if (c->gpu)
        return !is_on_cuda(c) && c->call->c.is_written &&
               !operand_is_finite(&c->call->c, c->call->precision, c->host->threads);
    bool raised = false;
#pragma omp parallel num_threads(c->host->threads) if (c->host->threads > 1) reduction(|| : raised)
    raised = fetestexcept(FE_OVERFLOW) != 0;
    return raised;
}

static run_result compute_on(const run_request *request, be_device *host, const method *gpu) {
    computation c = {request->call, host, gpu, .verify = request->settings->verify};
    const double start = clock_now();
    feclearexcept(FE_OVERFLOW);
    run_result result = {.place.reason = host ? computation_run(&c) : REASON_NO_RESOURCES,
                         .tried_gpu = gpu != NULL};
    result.seconds = clock_now() - start;
    if (result.place.reason != REASON_FASTEST)
        return result;
    result.overflowed = has_overflowed(&c);
    TEXT_SET(result.place.device, "%s", c.gpu ? c.gpu->device->info.id : "cpu");
    result.place.reason = gpu && !c.gpu ? REASON_GPU_FAILED : REASON_FASTEST;
    return result;
}

/* A call is predicted as the workload that is most like it, with the call's work and bytes. */
static dispatch_key key_of(const matrix_call *call) {
    const double slower_than_products = call->operation == OP_SYEVD ? 5 : 1;
    const double flops = slower_than_products * call->flops;
    const be_workload *like = !call->a.is_written || call->operation == OP_SYEVD ? &gemm_workload
                              : uses_lu(call)                                    ? &det_workload
                                              : &cholesky_workload;
    return (dispatch_key){like, call->precision, USED_ONCE, flops, flops, call->bytes, 0};
}

static bool choose_gpu(const run_request *request, method *chosen) {
    const dispatch_key key = key_of(request->call);
    const bool needs_cuda = !opencl_takes(request->call);
    be_error error;
    if (!request->on_gpu || team.gpu_is_lost ||
        (needs_cuda && strcmp(request->settings->backend, "opencl") == 0))
        return false;
    if (!team.context) {
        const be_options options = {sizeof options, request->settings->backend,
                                    .threads = team.most_threads, .use_profile = true};
        team.context = malloc(sizeof *team.context);
        team.gpu_is_lost = !team.context || context_begin(team.context, &options, &error) != BE_OK;
    }
    team.gpu_is_lost =
        team.gpu_is_lost || context_choose(team.context, &key, chosen, &error) != BE_OK;
    for (int i = 0; team.context && i < team.context->device_count; i++)
        team.gpu_was_started |= !backend_on_host(team.context->devices[i].backend);
    return !team.gpu_is_lost && (needs_cuda ? chosen->device->backend == BE_CUDA
                                            : !backend_on_host(chosen->device->backend));
}

typedef struct errand {
    const run_request *request;
    run_result result;
} errand;

static void *lead_team(void *argument) {
    errand *e = argument;
    const run_request *request = e->request;
    const int size = team_size(request->settings);
    be_error error;
    if (!team.host &&
        device_open(&(device_address){BE_OPENMP, 0, threads_can_start(size - 1) ? size : 1, NULL},
                    &team.host, &error) != BE_OK)
        return NULL;
    team.most_threads = team.most_threads > 0 ? team.most_threads : team.host->threads;
    team.host->threads = MIN(team.most_threads, request->threads);
    method chosen;
    const bool on_gpu = choose_gpu(request, &chosen);
    e->result.place.reason = REASON_ORIGINAL_IS_FAST;
    if (on_gpu || request->on_cpu)
        e->result = compute_on(request, team.host, on_gpu ? &chosen : NULL);
    if (on_gpu && (e->result.place.reason == REASON_GPU_FAILED ||
                   e->result.place.reason == REASON_NO_RESOURCES))
        device_trim(chosen.device);
    return NULL;
}

/* False if no thread could be started. It takes no signals but those of its own faults. */
static bool run_on_team(errand *e) {
    enum { STACK_BYTES = 8 << 20 };
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t leader;
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    const bool started = pthread_create(&leader, &attributes, lead_team, e) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_join(leader, NULL);
    return started;
}

run_result runner_run(const run_request *request) {
    errand e = {request, .result.place.reason = REASON_NO_RESOURCES};
    const bool needs_thread = request->on_gpu || (request->on_cpu && request->wants_team);
    if (needs_thread && pthread_mutex_trylock(&team.lock) == 0) {
        const bool ran = run_on_team(&e);
        pthread_mutex_unlock(&team.lock);
        if (ran)
            return e.result;
    }
    return request->on_cpu ? compute_on(request, serial_device(), NULL)
                           : (run_result){.place.reason = REASON_ORIGINAL_IS_FAST};
}
