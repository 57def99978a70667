/* The latency problem, and the variants that need no CUDA compiler. */
#include <inttypes.h>

#include "workloads/latency/latency.h"

enum { FIRST_NUMBER = 1, WORDS = 64 };

static be_status describe(const be_request *request, be_problem *problem, be_error *error) {
    (void)request, (void)error;
    problem->size = 1;
    problem->work = 1;
    return BE_OK;
}

/* Word i starts as FIRST_NUMBER + 1 + i, for downloads; a check before any call fails. */
be_status latency_prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(latency_state), error));
    latency_state *state = job->state;
    state->sent = FIRST_NUMBER;
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = FIRST_NUMBER + 1 + i;
    return job_allocate(job, sizeof words, words, &state->word, error);
}

static be_status check_number(const be_job *job, be_check *check, be_error *error) {
    const latency_state *state = job->state;
    uint32_t got = state->received;
    if (!state->ends_on_host)
        TRY(device_download(job->device, &got, state->word, 0, sizeof got, error));
    check->error = got != state->sent;
    if (got != state->sent)
        return BE_FAIL(error, BE_WRONG, "the last call left %" PRIu32 ", not %" PRIu32, got,
                       state->sent);
    return BE_OK;
}

/* The last thread writes, so the number has crossed to another core and the region has ended. */
static be_status run_region(be_job *job, be_error *error) {
    (void)error;
    latency_state *state = job->state;
    const uint32_t number = ++state->sent;
    uint32_t *word = state->word;
    const int threads = job->threads;
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int thread = 0; thread < threads; thread++)
        if (thread == threads - 1)
            *word = number;
    return BE_OK;
}

static be_status run_upload(be_job *job, be_error *error) {
    latency_state *state = job->state;
    state->sent++;
    TRY(device_upload(job->device, state->word, 0, &state->sent, sizeof state->sent, error));
    return device_wait(job->device, error);
}

/* Each call fetches another word. */
static be_status run_download(be_job *job, be_error *error) {
    latency_state *state = job->state;
    const uint32_t place = (state->sent - FIRST_NUMBER) % WORDS;
    state->sent = FIRST_NUMBER + 1 + place;
    state->ends_on_host = true;
    return device_download(job->device, &state->received, state->word, place * sizeof place,
                           sizeof state->received, error);
}

static be_status prepare_opencl_launch(be_job *job, be_error *error) {
    static const char source[] =
        "__kernel void latency_store(uint number, __global uint *word) { *word = number; }";
    TRY(latency_prepare(job, error));
    latency_state *state = job->state;
    return job_opencl_kernel(job, source, NULL, "latency_store", &state->kernel, error);
}

static be_status run_opencl_launch(be_job *job, be_error *error) {
    latency_state *state = job->state;
    state->sent++;
    const be_argument arguments[] = {ARGUMENT(state->sent), ARGUMENT(state->word)};
    const be_launch launch = {state->kernel, {1, 1}, {1, 1}, COUNT_OF(arguments), arguments};
    TRY(job_opencl_launch(job, &launch, error));
    return device_wait(job->device, error);
}

#define VARIANT(on, name_, summary_, prepare_, run_)                                               \
    &(const be_variant) {                                                                          \
        .backend = (on), .name = (name_), .summary = (summary_), .source = __FILE__,               \
        .flags = BE_HOST_TIMED, .prepare = (prepare_), .run = (run_), .release = job_free_state    \
    }

#define COPIES(on)                                                                                 \
    VARIANT(on, "upload", "4 bytes to the device, and the wait", latency_prepare, run_upload),     \
        VARIANT(on, "download", "4 bytes from the device", latency_prepare, run_download)

/* clang-format off */
static const be_variant *const variants[] = {
    VARIANT(BE_OPENMP, "region", "a parallel loop with nothing to do", latency_prepare, run_region),
    VARIANT(BE_OPENCL, "launch", "a kernel of one item, and the wait for it",
            prepare_opencl_launch, run_opencl_launch),
    COPIES(BE_OPENCL),
#if HAVE_CUDA
    &latency_cuda_launch,
    COPIES(BE_CUDA),
#endif
    NULL,
};
/* clang-format on */

const be_workload latency_workload = {
    .version = BE_PLUGIN_VERSION,
    .name = "latency",
    .revision = 1,
    .summary = "the least that a launch, a copy or a parallel loop costs",
    .size_name = "calls",
    .unit = "calls/s",
    .flags = BE_PROBE | BE_ONLY_F32,
    .sizes = {.smallest = 1, .largest = 1, .growth = 2, .ladder = 1},
    .describe = describe,
    .generate = probe_generate,
    .check = check_number,
    .variants = variants,
};
