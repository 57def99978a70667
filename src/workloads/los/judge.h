/* Judging a chunk in each lane of a team; see teams.h. Floats do it unless some call is close. */
#include "workloads/los/chunks.h"

/* A lane's work. The samples to judge are its `candidates`; the other values are NaN. */
typedef struct los_lane {
    float values[LOS_CHUNK];
    uint32_t candidates;
    GLOBAL const float *chunk; /* the values in memory */
    double eye, first;
    int reach;         /* how many lanes before this one are in the same profile */
    los_sight carried; /* the profile's horizon before those lanes */
} los_lane;

/* The visible samples, of which NaN is never one. Raises the horizon. */
TEAM_FUNCTION uint32_t sweep_chunk(const float *values, double eye, double first,
                                   los_sight *horizon) {
    uint32_t visible = 0;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++) {
        const los_sight sight = {values[i] - eye, first + i};
        if (los_reaches(sight, *horizon)) {
            *horizon = sight;
            visible |= 1U << i;
        }
    }
    return visible;
}

/* The last of some samples of a chunk. */
TEAM_FUNCTION los_sight last_sight(GLOBAL const float *chunk, uint32_t samples, double eye,
                                   double first) {
    const int last = 31 - (int)clz(samples | 1);
    const los_sight sight = {chunk[last] - eye, first + last};
    return sight;
}

TEAM_FUNCTION bool last_reaches(GLOBAL const float *chunk, uint32_t samples, double eye,
                                double first, los_sight horizon) {
    return los_reaches(last_sight(chunk, samples, eye, first), horizon) & (samples != 0);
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

/* The steepest of this lane's sight and those of the `reach` lanes before it. */
TEAM_FUNCTION los_sight team_scan(los_team team, los_sight sight, int reach) {
#pragma unroll
    for (int distance = 1; distance < TEAM_SIZE; distance *= 2)
        sight = los_steeper(
            sight, team_read(team, sight, distance <= reach ? team.lane - distance : team.lane));
    return sight;
}

/* Each lane finds what is visible within its chunk, and then what the lanes before it leave. */
TEAM_FUNCTION uint32_t judge_exactly(los_team team, const los_lane *lane) {
    los_sight own = lane->carried;
    uint32_t visible = sweep_chunk(lane->values, lane->eye, lane->first, &own);
    const los_sight before =
        team_read(team, team_scan(team, own, lane->reach), max(team.lane - 1, 0));
    if (visible && lane->reach > 0)
        visible = los_reaches(own, before)
                      ? still_visible(lane->chunk, visible, lane->eye, lane->first, before)
                      : 0;
    team_meet();
    return visible;
}

/* Below this, no float in judge_roughly overflows. */
#define TAME_HEIGHT 1e30F

/* The same in floats, unless it sets `doubt` in some lane. Far along a profile all slopes agree in
 * their first digits, so it takes them less that of the carried horizon, which keeps their order.
 * A slope's error is then under 14 / 2^24 of itself plus half of `slack`. */
TEAM_FUNCTION uint32_t judge_roughly(los_team team, const los_lane *lane, bool *doubt) {
    const los_sight carried = lane->carried;
    const float inverse = carried.index > 0 ? reciprocal((float)carried.index) : 0;
    const float tilt = (float)carried.rise * inverse;
    const double base = fma((double)tilt, lane->first, lane->eye);
    const float base_high = (float)base;
    const float base_low = (float)(base - base_high);
    const float first = (float)lane->first;
    const float size = fabs((float)lane->eye) + fabs(tilt) * (first + LOS_CHUNK);
    const float nearest = fmax((float)(lane->first - LOS_CHUNK * lane->reach), 1.0F);
    const float slack = (0x1p-17F * fabs(tilt) + 0x1p-44F * size) * reciprocal(nearest) + 1e-35F;

    float slopes[LOS_CHUNK];
    const float start = carried.index > 0
                            ? (float)fma((double)-tilt, carried.index, carried.rise) * inverse
                            : -INFINITY;
    float steepest = start;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++) {
        const float rise = fma(-tilt, (float)i, lane->values[i] - base_high) - base_low;
        slopes[i] = rise * reciprocal(first + i);
        steepest = fmax(steepest, slopes[i]);
    }
#pragma unroll
    for (int distance = 1; distance < TEAM_SIZE; distance *= 2)
        steepest =
            fmax(steepest, team_read_float(team, steepest, team.lane - min(distance, lane->reach)));
    steepest = team_read_float(team, steepest, max(team.lane - 1, 0));
    steepest = lane->reach > 0 ? steepest : start;

    uint32_t hidden = 0; /* in reverse order */
    float closest = INFINITY;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++) {
        const float lead = slopes[i] - steepest;
        hidden = hidden << 1 | sign_bit(lead);
        closest = fmin(closest, fma(-0x1p-19F, fabs(slopes[i]), fabs(lead)));
        steepest = fmax(steepest, slopes[i]);
    }
    *doubt |= lane->candidates && !(closest > slack && size < TAME_HEIGHT);
    return lane->candidates & ~(reverse_bits(hidden) >> (32 - LOS_CHUNK));
}

/* The samples that are not nodata. Their sum is tame only if all are, which is the rule. */
TEAM_FUNCTION uint32_t with_data(const float *values, bool *doubt) {
    float sum = fabs(values[0]);
#pragma unroll
    for (int i = 1; i < LOS_CHUNK; i++)
        sum += fabs(values[i]);
    if (sum < TAME_HEIGHT)
        return LOS_WHOLE_CHUNK;
    uint32_t found = 0;
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i++) {
        found |= (uint32_t)los_has_data(values[i]) << i;
        *doubt |= fabs(values[i]) >= TAME_HEIGHT;
    }
    return found;
}

/* Judges chunk `number` of a profile in each lane. Takes the horizon that the lanes' previous
 * chunks left, and returns the next. */
TEAM_FUNCTION los_sight judge_chunks(los_team team, los_plan plan, GLOBAL const float *heights,
                                     GLOBAL uint8_t *mask, los_chunk chunk, uint32_t number,
                                     los_sight carried) {
    los_lane lane;
    const float ground = chunk.inside ? heights[chunk.start - chunk.first] : 0;
    read_heights(plan, heights, chunk, lane.values);
    lane.chunk = heights + chunk.start;
    lane.eye = ground + plan.eye_height;
    lane.first = (double)chunk.first;
    lane.reach = (int)min(number, (uint32_t)team.lane);
    lane.carried = number > (uint32_t)team.lane ? carried : los_no_horizon();

    bool doubt = false;
    const uint32_t present =
        with_data(lane.values, &doubt) & (los_has_data(ground) ? chunk.inside : 0);
    const uint32_t under_eye = number == 0 ? present & -present : 0;
    lane.candidates = present ^ under_eye;
    if (lane.candidates != LOS_WHOLE_CHUNK) {
#pragma unroll
        for (int i = 0; i < LOS_CHUNK; i++)
            lane.values[i] = lane.candidates & 1U << i ? lane.values[i] : NAN;
    }
    uint32_t visible = judge_roughly(team, &lane, &doubt);
    if (team_last(team, doubt) >= 0)
        visible = judge_exactly(team, &lane);
    write_mask(plan, mask, chunk, visible | under_eye, ~present);

    /* The horizon is the last visible sample, unless a profile has started since. */
    const int last = team_last(team, visible || (number == 0 && chunk.inside));
    const los_sight own =
        visible ? last_sight(lane.chunk, visible, lane.eye, lane.first) : los_no_horizon();
    const los_sight latest = team_read(team, own, max(last, 0));
    return last >= 0 ? latest : carried;
}
