/* The scan of teams.h with a work-group for a team, which passes horizons through local memory. */
#include "workloads/los/sight.h"

#define TEAM_FUNCTION static inline __attribute__((always_inline))

typedef struct los_board {
    los_sight sights[TEAM_SIZE];
    float values[TEAM_SIZE];
    int last;
} los_board;

typedef struct los_team {
    int lane;
    __local los_board *board;
} los_team;

TEAM_FUNCTION los_sight team_read(los_team team, los_sight sight, int lane) {
#if TEAM_SIZE > 1
    team.board->sights[team.lane] = sight;
    barrier(CLK_LOCAL_MEM_FENCE);
    sight = team.board->sights[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return sight;
}

TEAM_FUNCTION float team_read_float(los_team team, float value, int lane) {
#if TEAM_SIZE > 1
    team.board->values[team.lane] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = team.board->values[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return value;
}

TEAM_FUNCTION int team_last(los_team team, bool condition) {
    int last = condition ? team.lane : -1;
#if TEAM_SIZE > 1
    if (team.lane == 0)
        team.board->last = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (condition)
        atomic_max(&team.board->last, last);
    barrier(CLK_LOCAL_MEM_FENCE);
    last = team.board->last;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return last;
}

/* PoCL miscompiles a branch that follows a conditional barrier, unless another barrier ends it. */
TEAM_FUNCTION void team_meet(void) {
#if TEAM_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#define prefetch_chunk(heights) prefetch(heights, 16)
#define reciprocal(x) (1.0F / (x))
#define sign_bit(x) (as_uint(x) >> 31)

TEAM_FUNCTION uint32_t reverse_bits(uint32_t bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
    return as_uint(as_uchar4(bits).wzyx);
}

TEAM_FUNCTION void load_chunk(__global const float *heights, float *values) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        vstore4(((__global const float4 *)heights)[i], i, values);
}

TEAM_FUNCTION void load_marks(__global const uint8_t *mask, uint32_t *words) {
    vstore4(*(__global const uint4 *)mask, 0, words);
}

TEAM_FUNCTION void store_marks(__global uint8_t *mask, const uint32_t *words) {
    *(__global uint4 *)mask = vload4(0, words);
}

#include "workloads/los/teams.h"

__kernel void los_scan_spans(los_plan plan, __global const float *heights, __global uint8_t *mask,
                             __global los_sight *horizons) {
    __local los_board board;
    const los_team team = {get_local_id(0), &board};
    los_scan_span(team, plan, heights, mask, horizons, get_group_id(0));
}

__kernel void los_join_groups(los_plan plan, __global const float *heights, __global uint8_t *mask,
                              __global los_sight *horizons) {
    __local los_board board;
    const los_team team = {get_local_id(0), &board};
    los_join_group(team, plan, horizons, get_group_id(0));
}

__kernel void los_correct_spans(los_plan plan, __global const float *heights,
                                __global uint8_t *mask, __global los_sight *horizons) {
    __local los_board board;
    const los_team team = {get_local_id(0), &board};
    los_correct_span(team, plan, heights, mask, horizons, get_group_id(0));
}
