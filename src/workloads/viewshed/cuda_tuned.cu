/* Bounds in place of walks (fan.h), in three launches: a thread bounds each bin of each band, a
 * thread carries each bin's bounds outward, and a thread judges each cell. A cell under the lower
 * bound is hidden; any other walks its own band and the few others that may reach it. */
#include <stdlib.h>

#include "core/memory.h"
#include "devices/cuda/launch.cuh"
#include "workloads/viewshed/fan.h"
#include "workloads/viewshed/variants.h"

#define LANE_FUNCTION static __device__ __forceinline__

using lanes = float;
using lane_set = bool;

LANE_FUNCTION float lanes_splat(float value) {
    return value;
}

LANE_FUNCTION float lanes_abs(float a) {
    return fabsf(a);
}

LANE_FUNCTION float lanes_select(bool which, float yes, float no) {
    return which ? yes : no;
}

LANE_FUNCTION bool lanes_less(float a, float b) {
    return a < b;
}

LANE_FUNCTION bool lanes_all(bool set) {
    return set;
}

LANE_FUNCTION float lanes_max(float a, float b) {
    return fmaxf(a, b);
}

#include "workloads/viewshed/bounds.h"

constexpr int table_threads = 128;
constexpr int carry_threads = 64;

struct fan_table {
    fan_plan plan;
    int64_t length;
    const int64_t *starts;
    fan_entry *entries;
    lane_bound *lower; /* a band's own after the first launch; then that of the bands before it */
};

/* The band, among all octants', that holds an entry. */
static __device__ int64_t band_of_entry(const fan_table &table, int64_t entry) {
    int64_t low = 0;
    for (int64_t high = table.plan.bands; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        if (table.starts[middle] <= entry)
            low = middle;
        else
            high = middle;
    }
    return low;
}

template <bool doubles>
static __global__ void __launch_bounds__(table_threads)
    bound_bands(viewshed_grid grid, const void *__restrict__ heights,
                const __grid_constant__ fan_table table) {
    const int64_t entry = int64_t{blockIdx.x} * table_threads + threadIdx.x;
    if (entry >= table.length)
        return;
    const int64_t band = band_of_entry(table, entry);
    int octant = OCTANT_COUNT - 1;
    while (table.plan.fans[octant].first_band > band)
        octant--;
    const octant_fan fan = table.plan.fans[octant];
    const auto bin = static_cast<int32_t>(entry - table.starts[band]);
    const auto first = static_cast<int32_t>(band - fan.first_band) * FAN_BAND + 1;
    const viewshed_view view = view_make(grid, heights, doubles);
    const viewshed_axes axes = octant_axes(grid.columns, octant);
    const float division = 1.0F / static_cast<float>(fan.divisions);

    lane_bounds all = no_bounds();
    fan_place place = fan_locate(&fan, bin, first);
#pragma unroll 4
    for (int32_t k = first; k <= min(first + FAN_BAND - 1, fan.length); k++) {
        const float inverse = 1.0F / static_cast<float>(k);
        const auto slope = [&](int32_t m) {
            const int64_t cell = k * axes.major + max(min(m, fan.breadth), 0) * axes.minor;
            return fan_float(view_rise(&view, view.observer + cell)) * inverse;
        };
        const lane_step step = {.previous = slope(place.cell - 1),
                                .cell = slope(place.cell),
                                .next = slope(place.cell + 1),
                                .before = static_cast<float>(place.ahead) * division,
                                .after = static_cast<float>(k - place.ahead) * division,
                                .across = static_cast<float>(place.ahead) * inverse,
                                .holds_cell = place.ahead < k};
        const lane_bounds bounds = step_bounds(&step);
        all = {join_upper(all.upper, bounds.upper), join_lower(all.lower, bounds.lower)};
        place = fan_advance(place, bin, fan.divisions);
    }
    table.entries[entry].own = {all.upper.start, all.upper.end};
    table.lower[entry] = all.lower;
}

/* Reads several bands ahead, since few threads run and each load takes long. */
static __global__ void __launch_bounds__(carry_threads)
    carry_outward(const __grid_constant__ fan_table table) {
    constexpr int ahead = 8;
    const octant_fan fan = table.plan.fans[blockIdx.y];
    const int32_t bin = blockIdx.x * carry_threads + threadIdx.x;
    if (bin > fan.divisions)
        return;
    const int64_t last_step =
        bin == 0 ? fan.length : MIN(int64_t{fan.breadth} * fan.divisions / bin, fan.length);
    const auto bands = static_cast<int32_t>(CEIL_DIV(last_step, FAN_BAND));
    lane_bounds all = no_bounds();
    for (int32_t band = 0; band < bands; band += ahead) {
        int64_t entries[ahead];
        lane_bounds own[ahead];
#pragma unroll
        for (int i = 0; i < ahead; i++) {
            entries[i] = table.starts[fan.first_band + min(band + i, bands - 1)] + bin;
            const fan_bound upper = table.entries[entries[i]].own;
            own[i] = {{upper.start, upper.end}, table.lower[entries[i]]};
        }
#pragma unroll
        for (int i = 0; i < ahead && band + i < bands; i++) {
            table.entries[entries[i]].before = {all.upper.start, all.upper.end};
            table.lower[entries[i]] = all.lower;
            all = {join_upper(all.upper, own[i].upper), join_lower(all.lower, own[i].lower)};
        }
    }
}

static __device__ __forceinline__ uint8_t judge_cell(const viewshed_view &view,
                                                     const fan_table &table, int32_t row,
                                                     int32_t column) {
    const viewshed_line line = line_to_cell(&view, row, column);
    if (isnan(line.target))
        return MARK_NODATA;
    if (line.n == 0)
        return MARK_VISIBLE;
    const octant_fan &fan = table.plan.fans[line.octant];
    const uint64_t position = uint64_t{static_cast<uint32_t>(line.m)} * fan.divisions;
    const uint64_t bin = position / static_cast<uint32_t>(line.n);
    const float inverse = 1.0F / static_cast<float>(line.n);
    const float across =
        static_cast<float>(static_cast<int32_t>(position - bin * line.n)) * inverse;
    const lane_range slope = target_range(fan_float(line.target) * inverse, 0);
    const int64_t *starts = table.starts + fan.first_band;
    if (slope.high < bound_at(table.lower[starts[(line.n - 1) / FAN_BAND] + bin], across))
        return MARK_HIDDEN;
    return fan_walk(&view, &line, {across, slope.low}, table.entries + bin, starts) ? MARK_VISIBLE
                                                                                    : MARK_HIDDEN;
}

template <bool doubles>
static __global__ void judge_cells(viewshed_grid grid, const void *__restrict__ heights,
                                   const __grid_constant__ fan_table table,
                                   uint8_t *__restrict__ mask) {
    const int32_t column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= grid.columns)
        return;
    const viewshed_view view = view_make(grid, heights, doubles);
    for (int32_t row = blockIdx.y * blockDim.y + threadIdx.y; row < grid.rows;
         row += gridDim.y * blockDim.y)
        mask[int64_t{row} * grid.columns + column] = judge_cell(view, table, row, column);
}

template <typename T>
static be_status allocate(be_job *job, int64_t count, const T *contents, T **memory,
                          be_error *error) {
    void *allocated = nullptr;
    TRY(job_allocate(job, memory_bytes(count, 1, sizeof(T)), contents, &allocated, error));
    *memory = static_cast<T *>(allocated);
    return BE_OK;
}

static be_status prepare(be_job *job, be_error *error) {
    TRY(job_new_state(job, sizeof(fan_table), error));
    auto *table = static_cast<fan_table *>(job->state);
    table->plan = fan_plan_for(viewshed_grid_of(job->problem));
    int64_t *starts = fan_band_starts(&table->plan, INT32_MAX, error);
    if (!starts)
        return BE_NO_MEMORY;
    table->length = starts[table->plan.bands];
    const be_status status =
        allocate<const int64_t>(job, table->plan.bands + 1, starts, &table->starts, error);
    free(starts);
    TRY(status);
    TRY(allocate<fan_entry>(job, table->length, nullptr, &table->entries, error));
    return allocate<lane_bound>(job, table->length, nullptr, &table->lower, error);
}

template <bool doubles> static be_status launch(be_job *job, be_error *error) {
    const fan_table &table = *static_cast<const fan_table *>(job->state);
    const viewshed_grid grid = viewshed_grid_of(job->problem);
    const void *heights = job->arrays[VIEWSHED_HEIGHTS];
    if (table.length > 0) {
        int32_t bins = 0;
        for (const octant_fan &fan : table.plan.fans)
            bins = MAX(bins, fan.divisions + 1);
        const cuda_shape bounding = {
            .name = "viewshed_bound_bands",
            .grid = static_cast<unsigned>(CEIL_DIV(table.length, table_threads)),
            .block = table_threads};
        const cuda_shape carrying = {.name = "viewshed_carry_outward",
                                     .grid = dim3(CEIL_DIV(bins, carry_threads), OCTANT_COUNT),
                                     .block = carry_threads};
        TRY(cuda_launch(job->device, bounding, error, bound_bands<doubles>, grid, heights, table));
        TRY(cuda_launch(job->device, carrying, error, carry_outward, table));
    }
    const cuda_shape judging = {.name = "viewshed_judge_cells",
                                .grid = cuda_grid(grid.columns, grid.rows, job->block),
                                .block = cuda_block(job->block)};
    return cuda_launch(job->device, judging, error, judge_cells<doubles>, grid, heights, table,
                       static_cast<uint8_t *>(job->arrays[VIEWSHED_MASK]));
}

static be_status run(be_job *job, be_error *error) {
    return job->problem->precision == BE_F64 ? launch<true>(job, error) : launch<false>(job, error);
}

const be_variant viewshed_cuda_tuned = {
    .backend = BE_CUDA,
    .name = "tuned",
    .summary = "bounds on the horizon in each direction spare most of each walk",
    .source = __FILE__,
    .flags = BE_CONTENDER,
    .block = {8, 16},
    .prepare = prepare,
    .run = run,
    .release = job_free_state,
};
