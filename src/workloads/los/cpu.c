/* The CPU variants. `plain` walks each profile. `tuned` judges blocks of samples with vectors and
 * shares profiles among threads. Where profiles are few it splits them: each part is judged as if
 * nothing stood before it, and then loses the visible samples that the earlier parts hide. */
#include "workloads/los/cpu.h"

#include <string.h>

#include "workloads/los/variants.h"

enum { SHORTEST_PART = 1 << 14, PARTS_TO_A_THREAD = 8, GUESSES = 256 };

typedef struct part {
    los_profile profile;
    int64_t begin, end;
} part;

/* Part `number` of all, each profile having `parts`. */
static part part_of(const be_job *job, int64_t parts, int64_t number) {
    const los_shape *shape = job->problem->shape;
    const int64_t origin = number / parts * shape->length;
    const int64_t length = MIN(shape->length, shape->samples - origin);
    const int64_t step = CEIL_DIV(shape->length, parts);
    const float *heights = (const float *)job->arrays[LOS_HEIGHTS] + origin;
    uint8_t *mask = (uint8_t *)job->arrays[LOS_MASK] + origin;
    return (part){.profile = {heights, mask, heights[0] + shape->eye_height},
                  .begin = MIN(number % parts * step, length),
                  .end = MIN((number % parts + 1) * step, length)};
}

/* A horizon no steeper than the true one, from a few earlier samples, spares most of the work. */
static los_sight guess_horizon(const part *piece) {
    los_sight guess = los_no_horizon();
    for (int64_t i = piece->begin - 1; i > 0; i -= CEIL_DIV(piece->begin, GUESSES))
        los_step(piece->profile.heights[i], piece->profile.eye, (double)i, &guess);
    return guess;
}

static los_sight sweep_part(los_sweep_function *sweep, const part *piece) {
    const los_profile profile = piece->profile;
    if (!los_has_data(profile.heights[0])) {
        memset(profile.mask + piece->begin, MARK_NODATA, (size_t)(piece->end - piece->begin));
        return los_no_horizon();
    }
    if (piece->begin == 0)
        profile.mask[0] = MARK_VISIBLE;
    return sweep(profile, MAX(piece->begin, 1), piece->end, guess_horizon(piece));
}

/* Slopes of visible samples never fall, so the first that reaches the horizon ends the work. */
static void correct_part(const part *piece, los_sight horizon, los_sight own) {
    const los_profile profile = piece->profile;
    const int64_t end = (int64_t)own.index + 1;
    if (!los_reaches(own, horizon)) {
        for (int64_t i = piece->begin; i < end; i++)
            profile.mask[i] = profile.mask[i] == MARK_NODATA ? MARK_NODATA : MARK_HIDDEN;
        return;
    }
    for (int64_t i = piece->begin; i < end; i++) {
        if (profile.mask[i] != MARK_VISIBLE)
            continue;
        if (los_step(profile.heights[i], profile.eye, (double)i, &horizon) == MARK_VISIBLE)
            return;
        profile.mask[i] = MARK_HIDDEN;
    }
}

static int64_t profile_count(const be_job *job) {
    const los_shape *shape = job->problem->shape;
    return CEIL_DIV(shape->samples, shape->length);
}

static int64_t parts_to_a_profile(const be_job *job) {
    const los_shape *shape = job->problem->shape;
    const int64_t wanted = CEIL_DIV((int64_t)job->threads * PARTS_TO_A_THREAD, profile_count(job));
    return job->threads == 1 ? 1 : MAX(MIN(wanted, shape->length / SHORTEST_PART), 1);
}

static be_status prepare_tuned(be_job *job, be_error *error) {
    const int64_t parts = parts_to_a_profile(job);
    const int64_t horizons = parts > 1 ? parts * profile_count(job) : 1;
    return job_new_state(job, (size_t)horizons * sizeof(los_sight), error);
}

static be_status run_tuned(be_job *job, be_error *error) {
    (void)error;
    const los_shape *shape = job->problem->shape;
    los_sweep_function *sweep = ISA_SELECT(los_sweep_tuned);
    los_sight *horizons = job->state;
    const int64_t parts = parts_to_a_profile(job);
    const int64_t count = parts * profile_count(job);
#pragma omp parallel num_threads(job->threads) if (shape->samples >= SHORTEST_PART)
    {
#pragma omp for schedule(dynamic, CEIL_DIV(count, job->threads *PARTS_TO_A_THREAD))
        for (int64_t i = 0; i < count; i++) {
            const part piece = part_of(job, parts, i);
            const los_sight horizon = sweep_part(sweep, &piece);
            if (parts > 1)
                horizons[i] = horizon;
        }
#pragma omp for schedule(static, 1) nowait
        for (int64_t i = 0; i < (parts > 1 ? count : 0); i++) {
            const part piece = part_of(job, parts, i);
            los_sight horizon = los_no_horizon();
            for (int64_t before = i - i % parts; before < i; before++)
                horizon = los_steeper(horizons[before], horizon);
            if (piece.begin > 0)
                correct_part(&piece, horizon, horizons[i]);
        }
    }
    return BE_OK;
}

static be_status run_plain(be_job *job, be_error *error) {
    (void)error;
    los_sweep_function *sweep = ISA_SELECT(los_sweep_plain);
    for (int64_t i = 0; i < profile_count(job); i++) {
        const part whole = part_of(job, 1, i);
        sweep_part(sweep, &whole);
    }
    return BE_OK;
}

const be_variant los_serial_plain = {
    .backend = BE_SERIAL,
    .name = "plain",
    .summary = "a running maximum along each profile",
    .source = __FILE__,
    .run = run_plain,
};

const be_variant los_openmp_tuned = {
    .backend = BE_OPENMP,
    .name = "tuned",
    .summary = "blocks of samples in vectors; long profiles split among threads",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare_tuned,
    .run = run_tuned,
    .release = job_free_state,
};
