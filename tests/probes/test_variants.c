/* Every variant of every probe: it passes its check, counts its work, and a fault is caught. */
#include "core/reals.h"
#include "support/variants.h"
#include "workloads/latency/latency.h"
#include "workloads/memory/memory.h"
#include "workloads/peak/peak.h"
#include "workloads/transfer/transfer.h"

static be_problem problem;
static be_job job;

static void close_job(void) {
    job_close(&job);
    problem_free(&problem);
}

static void open_job(const variant_case *tested, int64_t size) {
    be_request request = workload_request(tested->workload, tested->precision, size);
    request.variant = tested->variant->name;
    problem = problem_make(tested->workload, &request);
    be_error reason;
    const be_status status =
        job_open(&job, tested->device, tested->variant, &problem, (be_block){0, 0}, &reason);
    if (status == BE_UNAVAILABLE) {
        close_job();
        SKIP(reason.message);
    }
    REQUIRE(status == BE_OK, "%s", reason.message);
}

static void run_job(void) {
    assert_ok(job_launch(&job, &error));
    assert_ok(device_wait(job.device, &error));
}

static void require_right(const variant_case *tested) {
    assert_ok(tested->workload->check(&job, &(be_check){0}, &error));
}

static void require_wrong(const variant_case *tested, const char *message) {
    assert_fails(tested->workload->check(&job, &(be_check){0}, &error), BE_WRONG, message);
}

/* A check passes only after a run of its own, for it poisons what it has read. */
static void require_fresh_results(const variant_case *tested) {
    run_job();
    run_job();
    require_right(tested);
    require_wrong(tested, "");
    run_job();
    require_right(tested);
}

static void change_real(void *memory, size_t index, double factor, double addend) {
    const size_t bytes = precision_bytes(problem.precision);
    double value = 0;
    assert_ok(device_download(job.device, &value, memory, index * bytes, bytes, &error));
    reals_set(&value, problem.precision, 0,
              reals_get(&value, problem.precision, 0) * factor + addend);
    assert_ok(device_upload(job.device, memory, index * bytes, &value, bytes, &error));
}

static bool is_named(const variant_case *tested, const char *name) {
    return strcmp(tested->variant->name, name) == 0;
}

static void memory_is_right(const variant_case *tested) {
    const int64_t element = (int64_t)precision_bytes(tested->precision);
    const int64_t counts[] = {1, 3, 64, 1000, 300007};
    const int arrays = is_named(tested, "add") || is_named(tested, "triad") ? 3 : 2;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        open_job(tested, counts[i] * element + 1);
        assert_near(problem.work, (double)(arrays * counts[i] * element), 0);
        assert_near(job.work, problem.work, 0);
        for (int streaming = 0; streaming < 2; streaming++) {
            ((memory_state *)job.state)->streaming = streaming;
            require_fresh_results(tested);
        }
        close_job();
    }
}

static void memory_faults_are_caught(const variant_case *tested) {
    open_job(tested, 5000 * (int64_t)precision_bytes(tested->precision));
    const memory_state *state = job.state;
    const bool dot = is_named(tested, "dot");
    require_wrong(tested, dot ? "nan" : "is wrong");
    run_job();
    if (dot)
        change_real(state->sums, 0, tested->precision == BE_F32 ? 1 + 0x1p-11 : 1 + 0x1p-24, 0);
    else
        change_real(state->c, 4999, 1, 1);
    require_wrong(tested, dot ? "the sum is" : "element 4999 of 5000");
    change_real(state->a ? state->a : state->b, 17, 1.01, 0);
    run_job();
    require_wrong(tested, dot ? "the sum is" : "element 17 of 5000");
    close_job();
}

static void memory_refuses_odd_sizes(const variant_case *tested) {
    const be_request request = workload_request(&memory_workload, tested->precision, 3);
    problem = (be_problem){.precision = tested->precision, .size = request.size};
    assert_fails(memory_workload.describe(&request, &problem, &error), BE_BAD_INPUT, "holds no");
    problem.size = INT64_MAX;
    assert_fails(job_open(&job, tested->device, tested->variant, &problem, (be_block){0}, &error),
                 BE_NO_MEMORY, "memory");
    close_job();
}

static void transfer_is_right(const variant_case *tested) {
    const int64_t sizes[] = {1, 4099, (17 << 20) + 3};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        open_job(tested, sizes[i]);
        assert_near(problem.work, (double)sizes[i] * (is_named(tested, "bidirectional") ? 2 : 1),
                    0);
        assert_near(job.work, problem.work, 0);
        require_wrong(tested, "at byte 0");
        require_fresh_results(tested);
        close_job();
    }
}

static void transfer_faults_are_caught(const variant_case *tested) {
    open_job(tested, 4099);
    const device_copy *copies = ((const transfer_state *)job.state)->copies;
    if (copies[COPY_DOWN].bytes > 0) {
        run_job();
        ((char *)copies[COPY_DOWN].host)[4098] ^= 1;
        require_wrong(tested, "byte 4096 arrived wrong on the host");
    }
    if (copies[COPY_UP].bytes > 0) {
        ((char *)copies[COPY_UP].host)[803] ^= 1;
        run_job();
        require_wrong(tested, "byte 800 arrived wrong on the device");
    }
    close_job();
}

static void peak_is_right_and_counts_every_round(const variant_case *tested) {
    open_job(tested, 1);
    peak_state *state = job.state;
    const int flops_a_round = is_named(tested, "fma") ? 2 * 2 : 2 * PEAK_SIDE;
    assert_near(job.work, (double)state->count * state->rounds * flops_a_round, 0);
    require_wrong(tested, "nan");
    require_fresh_results(tested);
    run_job();
    change_real(state->results, (size_t)state->count - 1, 1, 1);
    require_wrong(tested, "result");
    state->rounds -= 32;
    run_job();
    require_wrong(tested, "result");
    close_job();
}

static void latency_calls_arrive(const variant_case *tested) {
    open_job(tested, 1);
    assert_near(problem.work, 1, 0);
    require_wrong(tested, "the last call left");
    for (int i = 0; i < 70; i++) {
        run_job();
        require_right(tested);
    }
    ((latency_state *)job.state)->sent++;
    require_wrong(tested, "the last call left");
    close_job();
}

int main(void) {
    const variant_test memory[] = {{"right", memory_is_right},
                                   {"faults", memory_faults_are_caught},
                                   {"sizes", memory_refuses_odd_sizes}};
    const variant_test transfer[] = {{"right", transfer_is_right},
                                     {"faults", transfer_faults_are_caught}};
    const variant_test peak = {"rounds", peak_is_right_and_counts_every_round};
    const variant_test latency = {"calls", latency_calls_arrive};
    return run_on_variants(&memory_workload, memory, COUNT_OF(memory)) |
           run_on_variants(&transfer_workload, transfer, COUNT_OF(transfer)) |
           run_on_variants(&peak_workload, &peak, 1) |
           run_on_variants(&latency_workload, &latency, 1);
}
