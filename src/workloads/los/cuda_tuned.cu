/* The scan of teams.h with a warp for a team, which passes horizons by shuffles. */
#include "devices/cuda/launch.cuh"
#include "workloads/los/planner.h"
#include "workloads/los/variants.h"

#define team_meet __syncwarp
#define clz __clz
#define reverse_bits __brev
#define TEAM_SIZE 32
#define TEAM_FUNCTION static __device__ __forceinline__

constexpr unsigned all_lanes = 0xFFFFFFFF;
constexpr int block_teams = 4;
constexpr int block_threads = block_teams * TEAM_SIZE;
constexpr int resident_blocks = 7;

struct los_team {
    int lane;
};

TEAM_FUNCTION los_sight team_read(los_team, los_sight sight, int lane) {
    return {__shfl_sync(all_lanes, sight.rise, lane), __shfl_sync(all_lanes, sight.index, lane)};
}

TEAM_FUNCTION float team_read_float(los_team, float value, int lane) {
    return __shfl_sync(all_lanes, value, lane);
}

TEAM_FUNCTION int team_last(los_team, bool condition) {
    return 31 - __clz(__ballot_sync(all_lanes, condition));
}

/* One instruction, where `1 / x` would also care for subnormal numbers. */
TEAM_FUNCTION float reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

TEAM_FUNCTION uint32_t sign_bit(float x) {
    return __float_as_uint(x) >> 31;
}

TEAM_FUNCTION void load_chunk(const float *heights, float *values) {
#pragma unroll
    for (int i = 0; i < LOS_CHUNK; i += 4) {
        const float4 four = __ldg(reinterpret_cast<const float4 *>(heights + i));
        values[i] = four.x;
        values[i + 1] = four.y;
        values[i + 2] = four.z;
        values[i + 3] = four.w;
    }
}

TEAM_FUNCTION void prefetch_chunk(const float *heights) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(heights));
}

TEAM_FUNCTION void load_marks(const uint8_t *mask, uint32_t *words) {
    const uint4 marks = *reinterpret_cast<const uint4 *>(mask);
    words[0] = marks.x;
    words[1] = marks.y;
    words[2] = marks.z;
    words[3] = marks.w;
}

TEAM_FUNCTION void store_marks(uint8_t *mask, const uint32_t *words) {
    *reinterpret_cast<uint4 *>(mask) = {words[0], words[1], words[2], words[3]};
}

#include "workloads/los/teams.h"

TEAM_FUNCTION los_team this_team() {
    return {static_cast<int>(threadIdx.x % TEAM_SIZE)};
}

TEAM_FUNCTION uint32_t team_number() {
    return blockIdx.x * block_teams + threadIdx.x / TEAM_SIZE;
}

static __global__ void __launch_bounds__(block_threads, resident_blocks)
    scan_spans(los_plan plan, const float *__restrict__ heights, uint8_t *__restrict__ mask,
               los_sight *__restrict__ horizons) {
    if (team_number() < plan.spans)
        los_scan_span(this_team(), plan, heights, mask, horizons, team_number());
}

static __global__ void __launch_bounds__(block_threads)
    join_groups(los_plan plan, los_sight *horizons) {
    if (team_number() < plan.all_groups)
        los_join_group(this_team(), plan, horizons, team_number());
}

static __global__ void __launch_bounds__(block_threads, resident_blocks)
    correct_spans(los_plan plan, const float *__restrict__ heights, uint8_t *__restrict__ mask,
                  const los_sight *__restrict__ horizons) {
    if (team_number() < plan.spans)
        los_correct_span(this_team(), plan, heights, mask, horizons, team_number());
}

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(los_scan), error));
    return los_plan_scan(job, job->device->info.units * resident_blocks * block_teams, TEAM_SIZE,
                         static_cast<los_scan *>(job->state), error);
}

static cuda_shape shape_for(const char *name, uint32_t teams) {
    return {.name = name, .grid = CEIL_DIV(teams, block_teams), .block = block_threads};
}

static be_status run(be_job *job, be_error *error) {
    const auto *scan = static_cast<const los_scan *>(job->state);
    const auto *heights = static_cast<const float *>(job->arrays[LOS_HEIGHTS]);
    auto *mask = static_cast<uint8_t *>(job->arrays[LOS_MASK]);
    auto *horizons = static_cast<los_sight *>(scan->horizons);
    los_plan plan = scan->plan;
    plan.aligned =
        (reinterpret_cast<uintptr_t>(heights) | reinterpret_cast<uintptr_t>(mask)) % 16 == 0;
    TRY(cuda_launch(job->device, shape_for("los_scan_spans", plan.spans), error, scan_spans, plan,
                    heights, mask, horizons));
    if (plan.all_groups > 0)
        TRY(cuda_launch(job->device, shape_for("los_join_groups", plan.all_groups), error,
                        join_groups, plan, horizons));
    if (plan.parts > 1)
        TRY(cuda_launch(job->device, shape_for("los_correct_spans", plan.spans), error,
                        correct_spans, plan, heights, mask, horizons));
    return BE_OK;
}

const be_variant los_cuda_tuned = {
    .backend = BE_CUDA,
    .name = "tuned",
    .summary = "warps sweep spans, 16 samples to a thread",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
