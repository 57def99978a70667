/* The scan on a GPU, for CUDA and OpenCL alike.
 *
 * A team of TEAM_SIZE lanes sweeps along a span, one aligned chunk of 16 samples to a lane, and
 * keeps the horizon in registers, so each height is read once and teams never wait for each other.
 * A span is some whole profiles, or a part of a long one. A part does not know the horizon that
 * comes into it, so it starts from a guess that is no steeper. Slopes of visible samples never
 * fall, so a low guess only leaves a few too many visible at the part's start, and a second launch
 * hides those.
 *
 * The includer defines TEAM_SIZE, TEAM_FUNCTION, the type los_team with a member `lane`, and:
 *   team_read(team, sight, lane), team_read_float   that lane's value; all lanes call these
 * together team_last(team, condition)    the last lane where it holds, or -1; likewise
 *   team_meet()                   a barrier
 *   load_chunk(heights, values)   16 floats, from a multiple of 16 samples into the array
 *   prefetch_chunk(heights)       a hint that they will be loaded
 *   load_marks(mask, words), store_marks(mask, words)   16 bytes there, as little-endian words
 *   reciprocal(x)                 to 2.5 ulp, for x from 1 up
 *   sign_bit(x), clz(bits), reverse_bits(bits) */
#include "workloads/los/judge.h"

TEAM_FUNCTION los_sight team_steepest(los_team team, los_sight sight) {
    return team_read(team, team_scan(team, sight, team.lane), TEAM_SIZE - 1);
}

/* The steepest of a few samples before sample `end`: the last ones, which hold the horizon on
 * rising ground, and some a power of two apart, which the profile's other parts read too. */
TEAM_FUNCTION los_sight guess_horizon(los_team team, los_plan plan, GLOBAL const float *profile,
                                      int64_t end) {
    enum { GUESSES = 4 };
    int64_t stride = LOS_CHUNK * TEAM_SIZE;
    while (stride * TEAM_SIZE * GUESSES < end)
        stride *= 2;
    const double eye = profile[0] + plan.eye_height;
    los_sight guess = los_no_horizon();
#pragma unroll
    for (int i = 0; i <= GUESSES; i++) {
        const int64_t recent = end - 1 - team.lane;
        const int64_t index =
            i < GUESSES ? min((i * TEAM_SIZE + team.lane + 1) * stride, recent) : recent;
        los_step(profile[index], eye, (double)index, &guess);
    }
    return team_steepest(team, los_has_data(profile[0]) ? guess : los_no_horizon());
}

/* The first launch, a team for each span. Where profiles are split, leaves each part's guess and
 * its last horizon in `horizons`. */
TEAM_FUNCTION void los_scan_span(los_team team, los_plan plan, GLOBAL const float *heights,
                                 GLOBAL uint8_t *mask, GLOBAL los_sight *horizons, uint32_t span) {
    const int64_t profile = (int64_t)(span / plan.parts) * plan.span_profiles;
    const uint32_t begin = span % plan.parts * plan.span_chunks;
    const uint32_t end = min(begin + plan.span_chunks, plan.span_profiles * plan.chunks);
    los_sight horizon = los_no_horizon();
    if (begin > 0) {
        const los_chunk head = locate_chunk(plan, profile * plan.length, begin);
        if (head.inside)
            horizon = guess_horizon(team, plan, heights + profile * plan.length, head.first);
        if (team.lane == 0)
            horizons[plan.spans + plan.all_groups + span] = horizon;
    }
    int64_t origin = (profile + (begin + team.lane) / plan.chunks) * plan.length;
    uint32_t number = (begin + team.lane) % plan.chunks;
    for (int32_t left = (int32_t)(end - begin); left > 0; left -= TEAM_SIZE) {
        los_chunk chunk = locate_chunk(plan, origin, number);
        chunk.inside = team.lane < left ? chunk.inside : 0;
        const int64_t ahead = chunk.start + LOS_CHUNK * TEAM_SIZE;
        if (left > TEAM_SIZE && ahead < plan.samples)
            prefetch_chunk(heights + ahead);
        horizon = judge_chunks(team, plan, heights, mask, chunk, number, horizon);
        number += plan.step_chunks;
        origin += plan.step_samples + (number >= plan.chunks ? plan.length : 0);
        number -= number >= plan.chunks ? plan.chunks : 0;
    }
    if (plan.parts > 1 && team.lane == 0)
        horizons[span] = horizon;
}

TEAM_FUNCTION los_sight lane_steepest(los_team team, GLOBAL const los_sight *sights, uint32_t count,
                                      los_sight steepest) {
#pragma unroll 4
    for (uint32_t i = team.lane; i < count; i += TEAM_SIZE)
        steepest = los_steeper(sights[i], steepest);
    return steepest;
}

/* The second launch, a team for each group of parts: its horizon follows those of the spans. */
TEAM_FUNCTION void los_join_group(los_team team, los_plan plan, GLOBAL los_sight *horizons,
                                  uint32_t group) {
    const uint32_t first = group / plan.groups * plan.parts + group % plan.groups * LOS_GROUP;
    const los_sight steepest =
        team_steepest(team, lane_steepest(team, horizons + first, LOS_GROUP, los_no_horizon()));
    if (team.lane == 0)
        horizons[plan.spans + group] = steepest;
}

/* Hides what the true horizon hides in a chunk, which is everything unless `some_reach`. True if a
 * visible sample remains. */
TEAM_FUNCTION bool correct_chunk(los_plan plan, GLOBAL const float *heights, GLOBAL uint8_t *mask,
                                 los_chunk chunk, los_sight horizon, bool some_reach) {
    uint32_t nodata;
    const uint32_t marked = read_mask(plan, mask, chunk, &nodata);
    uint32_t visible = 0;
    if (some_reach && marked) {
        const double eye = heights[chunk.start - chunk.first] + plan.eye_height;
        if (last_reaches(heights + chunk.start, marked, eye, (double)chunk.first, horizon))
            visible =
                still_visible(heights + chunk.start, marked, eye, (double)chunk.first, horizon);
    }
    if (visible != marked)
        write_mask(plan, mask, chunk, visible, nodata);
    return visible != 0;
}

/* The third launch, a team for each part. */
TEAM_FUNCTION void los_correct_span(los_team team, los_plan plan, GLOBAL const float *heights,
                                    GLOBAL uint8_t *mask, GLOBAL const los_sight *horizons,
                                    uint32_t span) {
    const uint32_t profile = span / plan.parts;
    const uint32_t part = span % plan.parts;
    const uint32_t begin = part * plan.span_chunks;
    /* The horizon that a part leaves is its last visible sample, if it has any. */
    const int64_t last =
        (int64_t)horizons[span].index - locate_chunk(plan, profile * plan.length, begin).first;
    if (part == 0 || last < 0)
        return;
    const los_sight guess = horizons[plan.spans + plan.all_groups + span];
    los_sight horizon = lane_steepest(team, horizons + plan.spans + profile * plan.groups,
                                      part / LOS_GROUP, los_no_horizon());
    horizon = lane_steepest(team, horizons + span - part % LOS_GROUP, part % LOS_GROUP, horizon);
    horizon = team_steepest(team, horizon);
    const bool some_reach = los_reaches(horizons[span], horizon);
    const int64_t end = los_reaches(guess, horizon) ? begin : begin + last / LOS_CHUNK + 1;
    for (uint32_t at = begin; at < end; at += TEAM_SIZE) {
        const los_chunk chunk = locate_chunk(plan, profile * plan.length, at + team.lane);
        if (team_last(team, correct_chunk(plan, heights, mask, chunk, horizon, some_reach)) >= 0)
            break;
    }
}
