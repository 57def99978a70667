/* The bytes that the transfer probe moves. Each word follows from its place, so a chunk that
 * arrives twice, late or elsewhere is seen. The device's side is reached through a small pinned
 * window with the driver's plain copy, which shares nothing with staging. */
#include <string.h>

#include "core/random.h"
#include "workloads/transfer/transfer.h"

enum { WORD = sizeof(uint64_t), WORTH_THREADS = 1 << 17 };

/* Poison is the opposite of the right contents in every bit. */
typedef enum contents { RIGHT, POISON } contents;

static uint64_t word_at(size_t offset, contents kind) {
    const uint64_t word = random_bits(1, offset / WORD);
    return kind == RIGHT ? word : ~word;
}

/* `bytes` of the array from `offset`, which is a multiple of a word. */
static void write_part(char *part, size_t offset, size_t bytes, contents kind) {
    const size_t whole = bytes / WORD * WORD;
#pragma omp parallel for schedule(static) if (whole / WORD > WORTH_THREADS)
    for (size_t at = 0; at < whole; at += WORD) {
        const uint64_t word = word_at(offset + at, kind);
        memcpy(part + at, &word, WORD);
    }
    const uint64_t last = word_at(offset + whole, kind);
    memcpy(part + whole, &last, bytes - whole);
}

static be_status judge_part(const char *part, size_t offset, size_t bytes, const char *side,
                            be_error *error) {
    const size_t whole = bytes / WORD * WORD;
    const uint64_t last = word_at(offset + whole, RIGHT);
    size_t wrong = memcmp(part + whole, &last, bytes - whole) == 0 ? bytes : whole;
#pragma omp parallel for schedule(static) reduction(min : wrong) if (whole / WORD > WORTH_THREADS)
    for (size_t at = 0; at < whole; at += WORD) {
        const uint64_t word = word_at(offset + at, RIGHT);
        if (memcmp(part + at, &word, WORD) != 0)
            wrong = MIN(wrong, at);
    }
    if (wrong < bytes)
        return BE_FAIL(error, BE_WRONG, "the word at byte %zu arrived wrong on the %s",
                       offset + wrong, side);
    return BE_OK;
}

static device_copy window_on(const transfer_state *state, device_copy copy,
                             copy_direction direction, size_t offset) {
    copy.direction = direction;
    copy.host = state->window.host;
    copy.offset = offset;
    copy.bytes = MIN(state->window_bytes, copy.bytes - offset);
    return copy;
}

static be_status write_on_device(const be_job *job, const device_copy *copy, contents kind,
                                 be_error *error) {
    const transfer_state *state = job->state;
    for (size_t offset = 0; offset < copy->bytes; offset += state->window_bytes) {
        const device_copy part = window_on(state, *copy, COPY_UP, offset);
        write_part(part.host, offset, part.bytes, kind);
        TRY(job->device->ops->link->copy(job->device, &part, error));
    }
    return device_wait(job->device, error);
}

static be_status judge_on_device(const be_job *job, const device_copy *copy, be_error *error) {
    const transfer_state *state = job->state;
    for (size_t offset = 0; offset < copy->bytes; offset += state->window_bytes) {
        const device_copy part = window_on(state, *copy, COPY_DOWN, offset);
        TRY(job->device->ops->link->copy(job->device, &part, error));
        TRY(judge_part(part.host, offset, part.bytes, "device", error));
    }
    return BE_OK;
}

static be_status poison_targets(const be_job *job, be_error *error) {
    const transfer_state *state = job->state;
    const device_copy *down = &state->copies[COPY_DOWN];
    if (down->bytes > 0)
        write_part(down->host, 0, down->bytes, POISON);
    return write_on_device(job, &state->copies[COPY_UP], POISON, error);
}

be_status transfer_fill(const be_job *job, be_error *error) {
    const transfer_state *state = job->state;
    const device_copy *up = &state->copies[COPY_UP];
    if (up->bytes > 0)
        write_part(up->host, 0, up->bytes, RIGHT);
    TRY(write_on_device(job, &state->copies[COPY_DOWN], RIGHT, error));
    return poison_targets(job, error);
}

be_status transfer_check(const be_job *job, be_check *check, be_error *error) {
    const transfer_state *state = job->state;
    const device_copy *down = &state->copies[COPY_DOWN];
    check->error = 1;
    if (down->bytes > 0)
        TRY(judge_part(down->host, 0, down->bytes, "host", error));
    TRY(judge_on_device(job, &state->copies[COPY_UP], error));
    check->error = 0;
    return poison_targets(job, error);
}
