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
 *   team_read(team, sight, lane)   that lane's `sight`; all lanes call it together
 *   clz(bits)                      the leading zeros of 32 bits
 *   team_any(team, condition)      whether it holds in any lane; all lanes call it together
 *   load_chunk(heights, values)    16 floats, from a multiple of 16 samples into the array
 *   load_marks(mask, words), store_marks(mask, words)   16 bytes there, as four little-endian words
 */
#include "workloads/los/plan.h"

/* One lane's 16 samples. The sets have a bit for each. */
typedef struct los_chunk {
    int64_t start;   /* in the array */
    int64_t first;   /* the same in the profile; negative if that starts inside the chunk */
    uint32_t inside; /* the samples that belong to the profile */
} los_chunk;

TEAM_FUNCTION los_chunk locate_chunk(los_plan plan, int64_t profile, uint32_t number) {
    const int64_t origin = profile * plan.length;
    const int64_t length = min(plan.length, plan.samples - origin);
    los_chunk chunk;
    chunk.first = (int64_t)number * LOS_CHUNK - (origin & (LOS_CHUNK - 1));
    chunk.start = origin + chunk.first;
    const int from = (int)max(-chunk.first, (int64_t)0);
    const int to = (int)max(min(length - chunk.first, (int64_t)LOS_CHUNK), (int64_t)0);
    chunk.inside = ((1U << to) - 1) >> from << from;
    return chunk;
}

TEAM_FUNCTION void read_heights(los_plan plan, GLOBAL const float *heights, los_chunk chunk,
                                float *values) {
    if (plan.aligned && chunk.inside && chunk.start + LOS_CHUNK <= plan.samples) {
        load_chunk(heights + chunk.start, values);
        return;
    }
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++)
        values[i] = chunk.inside >> i & 1 ? heights[chunk.start + i] : 0;
}

TEAM_FUNCTION void write_mask(los_plan plan, GLOBAL uint8_t *mask, los_chunk chunk,
                              uint32_t visible, uint32_t nodata) {
    uint32_t words[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        words[i] =
            los_bits_to_bytes(visible >> 4 * i) + los_bits_to_bytes(nodata >> 4 * i) * MARK_NODATA;
    if (plan.aligned && chunk.inside == LOS_WHOLE_CHUNK) {
        store_marks(mask + chunk.start, words);
        return;
    }
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++)
        if (chunk.inside & 1U << i)
            mask[chunk.start + i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}

/* The candidates that are visible. Raises the horizon. */
TEAM_FUNCTION uint32_t sweep_chunk(const float *values, uint32_t candidates, double eye,
                                   double first, los_sight *horizon) {
    uint32_t visible = 0;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++) {
        const los_sight sight = {values[i] - eye, first + i};
        if (los_reaches(sight, *horizon) & ((candidates & 1U << i) != 0)) {
            *horizon = sight;
            visible |= 1U << i;
        }
    }
    return visible;
}

/* Whether the last of some samples of a chunk reaches a horizon. */
TEAM_FUNCTION bool last_reaches(GLOBAL const float *chunk, uint32_t samples, double eye,
                                double first, los_sight horizon) {
    const int last = 31 - (int)clz(samples | 1);
    const los_sight sight = {chunk[last] - eye, first + last};
    return los_reaches(sight, horizon) & (samples != 0);
}

/* Those of a chunk's visible samples that reach a higher horizon, given that the last does. Their
 * slopes never fall, so bisection finds the first. It reads the chunk again, from the cache. */
TEAM_FUNCTION uint32_t still_visible(GLOBAL const float *chunk, uint32_t visible, double eye,
                                     double first, los_sight horizon) {
    uint32_t cut = 1; /* the bit of the first sample that may stay */
#pragma unroll
    for (int step = LOS_CHUNK / 2; step > 0; step /= 2)
        if (!last_reaches(chunk, visible & ((cut << step) - 1), eye, first, horizon))
            cut <<= step;
    return visible & -cut;
}

/* The samples that are not nodata. Their sum is finite only if all are, which is the rule. */
TEAM_FUNCTION uint32_t with_data(const float *values) {
    float sum = values[0];
#pragma unroll
    for (int i = 1; i < LOS_CHUNK; i++)
        sum += values[i];
    if (los_has_data(sum))
        return LOS_WHOLE_CHUNK;
    uint32_t found = 0;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++)
        found |= (uint32_t)los_has_data(values[i]) << i;
    return found;
}

/* The steepest of this lane's sight and those of the `reach` lanes before it. */
TEAM_FUNCTION los_sight team_scan(los_team team, los_sight sight, int reach) {
#pragma unroll
    for (int distance = 1; distance < TEAM_SIZE; distance *= 2)
        sight = los_steeper(
            sight, team_read(team, sight, distance <= reach ? team.lane - distance : team.lane));
    return sight;
}

TEAM_FUNCTION los_sight team_steepest(los_team team, los_sight sight) {
    return team_read(team, team_scan(team, sight, team.lane), TEAM_SIZE - 1);
}

/* Judges chunk `number` of a profile in each lane. Takes the horizon that the lanes' previous
 * chunks left, and returns the next. */
TEAM_FUNCTION los_sight scan_chunks(los_team team, los_plan plan, GLOBAL const float *heights,
                                    GLOBAL uint8_t *mask, los_chunk chunk, uint32_t number,
                                    los_sight carried) {
    float values[LOS_CHUNK];
    const float ground = chunk.inside ? heights[chunk.start - chunk.first] : 0;
    read_heights(plan, heights, chunk, values);
    const double eye = ground + plan.eye_height;
    const double first = (double)chunk.first;
    float top = values[0];
#pragma unroll
    for (int i = 1; i < LOS_CHUNK; i++)
        top = fmax(top, values[i]);
    const uint32_t present = with_data(values) & (los_has_data(ground) ? chunk.inside : 0);
    const uint32_t under_eye = number == 0 ? present & -present : 0;

    const int reach = (int)min(number, (uint32_t)team.lane);
    los_sight horizon = number > (uint32_t)team.lane ? carried : los_no_horizon();
    uint32_t visible = 0;
    if (!los_all_hidden(top, eye, fmax(first, 1.0), first + (LOS_CHUNK - 1), horizon))
        visible = sweep_chunk(values, present ^ under_eye, eye, first, &horizon);
    const los_sight own = horizon;
    horizon = team_scan(team, own, reach);
    const los_sight before = team_read(team, horizon, max(team.lane - 1, 0));
    if (visible && reach > 0)
        visible = los_reaches(own, before)
                      ? still_visible(heights + chunk.start, visible, eye, first, before)
                      : 0;
    write_mask(plan, mask, chunk, visible | under_eye, ~present);
    return team_read(team, horizon, TEAM_SIZE - 1);
}

/* The steepest of a few samples before sample `end`. They are a power of two apart, so that the
 * parts of a profile read the same ones, and find them in the cache. */
TEAM_FUNCTION los_sight guess_horizon(los_team team, los_plan plan, GLOBAL const float *profile,
                                      int64_t end) {
    enum { GUESSES = 4 };
    int64_t stride = LOS_CHUNK * TEAM_SIZE;
    while (stride * TEAM_SIZE * GUESSES < end)
        stride *= 2;
    const double eye = profile[0] + plan.eye_height;
    los_sight guess = los_no_horizon();
#pragma unroll
    for (int i = 0; i < GUESSES; i++) {
        const int64_t index = min((i * TEAM_SIZE + team.lane + 1) * stride, end - 1);
        los_step(profile[index], eye, (double)index, &guess);
    }
    return team_steepest(team, los_has_data(profile[0]) ? guess : los_no_horizon());
}

/* The first launch, a team for each span. Where profiles are split, leaves the horizon at the end
 * of each part in `horizons`. */
TEAM_FUNCTION void los_scan_span(los_team team, los_plan plan, GLOBAL const float *heights,
                                 GLOBAL uint8_t *mask, GLOBAL los_sight *horizons, uint32_t span) {
    const int64_t profile = (int64_t)(span / plan.parts) * plan.span_profiles;
    const uint32_t begin = span % plan.parts * plan.span_chunks;
    const uint32_t end = min(begin + plan.span_chunks, plan.span_profiles * plan.chunks);
    const los_chunk head = locate_chunk(plan, profile, begin);
    los_sight horizon = los_no_horizon();
    if (begin > 0 && head.inside)
        horizon = guess_horizon(team, plan, heights + profile * plan.length, head.first);
    for (uint32_t at = begin; at < end; at += TEAM_SIZE) {
        /* Lanes past the end get empty chunks of the last profile, and pass its horizon on. */
        const uint32_t later = min((at + team.lane) / plan.chunks, plan.span_profiles - 1);
        const uint32_t number = at + team.lane - later * plan.chunks;
        const los_chunk chunk = locate_chunk(plan, profile + later, number);
        horizon = scan_chunks(team, plan, heights, mask, chunk, number, horizon);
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

/* The samples of a chunk that are marked visible, and those marked nodata. */
TEAM_FUNCTION uint32_t read_mask(los_plan plan, GLOBAL const uint8_t *mask, los_chunk chunk,
                                 uint32_t *nodata) {
    uint32_t words[4] = {0, 0, 0, 0};
    if (plan.aligned && chunk.inside == LOS_WHOLE_CHUNK) {
        load_marks(mask + chunk.start, words);
    } else {
#pragma unroll
        for (int i = 0; i < LOS_CHUNK; i++)
            if (chunk.inside & 1U << i)
                words[i / 4] |= (uint32_t)mask[chunk.start + i] << i % 4 * 8;
    }
    uint32_t marked = 0;
    *nodata = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        marked |= los_bytes_to_bits(words[i]) << 4 * i;
        *nodata |= los_bytes_to_bits(words[i] >> 1) << 4 * i;
    }
    return marked & ~*nodata;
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
    const int64_t last = (int64_t)horizons[span].index - locate_chunk(plan, profile, begin).first;
    if (part == 0 || last < 0)
        return;
    los_sight horizon = lane_steepest(team, horizons + plan.spans + profile * plan.groups,
                                      part / LOS_GROUP, los_no_horizon());
    horizon = lane_steepest(team, horizons + span - part % LOS_GROUP, part % LOS_GROUP, horizon);
    horizon = team_steepest(team, horizon);
    const bool some_reach = los_reaches(horizons[span], horizon);
    for (uint32_t at = begin; at <= begin + last / LOS_CHUNK; at += TEAM_SIZE) {
        const los_chunk chunk = locate_chunk(plan, profile, at + team.lane);
        if (team_any(team, correct_chunk(plan, heights, mask, chunk, horizon, some_reach)))
            break;
    }
}
