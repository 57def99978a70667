/* Judging the memory probe. Arrays are exact and are judged where they lie; dot's sum is compared
 * with one that the host forms from the same random numbers. */
#include <inttypes.h>
#include <string.h>

#include "core/reals.h"
#include "workloads/memory/memory.h"

be_status memory_poison_sums(const be_job *job, be_error *error) {
    const memory_state *state = job->state;
    unsigned char poison[MEMORY_MAX_SUMS * sizeof(double)];
    memset(poison, 0xFF, sizeof poison); /* NaN in both precisions */
    return device_upload(job->device, state->sums, 0, poison,
                         MEMORY_MAX_SUMS * precision_bytes(job->problem->precision), error);
}

static be_status check_array(const be_job *job, be_check *check, be_error *error) {
    const memory_state *state = job->state;
    be_job launcher = *job;
    int64_t wrong = -1;
    TRY(device_upload(job->device, state->wrong, 0, &wrong, sizeof wrong, error));
    TRY(state->tools->take(&launcher, error));
    TRY(device_download(job->device, &wrong, state->wrong, 0, sizeof wrong, error));
    check->error = wrong != -1;
    if (wrong != -1)
        return BE_FAIL(error, BE_WRONG, "element %" PRId64 " of %" PRId64 " is wrong", wrong,
                       state->count);
    return BE_OK;
}

/* In blocks, so that its own rounding stays far under the tolerance. */
static double reference_dot(int64_t count, int real_bits) {
    enum { BLOCK = 1024 };
    long double total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total) if (count > 1 << 20)
    for (int64_t start = 0; start < count; start += BLOCK) {
        double sum = 0;
        for (int64_t i = start; i < MIN(start + BLOCK, count); i++)
            sum += (double)memory_input(0, i, real_bits) * (double)memory_input(1, i, real_bits);
        total += sum;
    }
    return (double)total;
}

/* A sum of n random products is about √n times the largest product, and each rounding errs by u
 * times that at most. The roundings along a thread's chain of additions add up as a random walk,
 * and chains grow with n. */
static be_status check_sum(const be_job *job, be_check *check, be_error *error) {
    const memory_state *state = job->state;
    const be_precision precision = job->problem->precision;
    union {
        float f32[MEMORY_MAX_SUMS];
        double f64[MEMORY_MAX_SUMS];
    } sums;
    TRY(device_download(job->device, &sums, state->sums, 0,
                        (size_t)state->sum_count * precision_bytes(precision), error));
    TRY(memory_poison_sums(job, error));
    long double got = 0;
    for (int i = 0; i < state->sum_count; i++)
        got += reals_get(&sums, precision, (size_t)i);
    const double want = reference_dot(state->count, precision == BE_F32 ? 32 : 64);
    const double root = sqrt((double)state->count);
    const double largest_product = precision == BE_F32 ? 0x1p42 : 0x1p100;
    check->error = fabs((double)got - want) / (root * largest_product);
    if (check->error <= (64 + root / 64) * precision_roundoff(precision))
        return BE_OK;
    return BE_FAIL(error, BE_WRONG, "the sum is %.17g, not %.17g", (double)got, want);
}

be_status memory_check(const be_job *job, be_check *check, be_error *error) {
    const memory_state *state = job->state;
    return state->operation == MEMORY_DOT ? check_sum(job, check, error)
                                          : check_array(job, check, error);
}
