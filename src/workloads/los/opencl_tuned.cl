/* The scan of teams.h with a work-group for a team, which passes horizons through local memory. */
#include "workloads/los/sight.h"

#define TEAM_FUNCTION static inline __attribute__((always_inline))

typedef struct los_board {
    los_sight sights[TEAM_SIZE];
    int any;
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

TEAM_FUNCTION bool team_any(los_team team, bool condition) {
#if TEAM_SIZE > 1
    if (team.lane == 0)
        team.board->any = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (condition)
        atomic_or(&team.board->any, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    condition = team.board->any;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return condition;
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
