/* Factorises a whole panel in one launch, a slice of 16 columns after another.
 *
 * Each thread owns one or two rows, and holds their part of the slice in registers. Rows do not
 * move while the panel is factorised: a thread only notes the place that the exchanges so far have
 * given its row, and retires the row when it is chosen. They are moved at the end.
 *
 * A step mostly waits for the blocks to agree on a pivot. Meanwhile the threads fetch the last
 * pivot row, and take the earlier slices away from the next one. So each slice is written only
 * once, and little is left to do between two of them. */
#ifndef LINALG_LU_CUDA_PANEL_CUH
#define LINALG_LU_CUDA_PANEL_CUH

#include <float.h>

#include "linalg/lu/cuda/next_slice.cuh"
#include "linalg/lu/cuda/pivot_search.cuh"

/* Without the branches of a division, so that it overlaps the search. A pivot too small to have a
 * reciprocal gets 0 and eliminates nothing, which loses no more than underflow does. */
static __device__ __forceinline__ float reciprocal_of(float value) {
    float guess;
    asm("rcp.approx.f32 %0, %1;" : "=f"(guess) : "f"(value));
    return fabsf(value) < FLT_MIN ? 0 : fmaf(guess, fmaf(-value, guess, 1), guess);
}

static __device__ __forceinline__ double reciprocal_of(double value) {
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
    const double miss = fma(-value, guess, 1.0);
    double refined = fma(guess, fma(miss, miss, miss), guess);
    asm volatile("" : "+d"(refined)); /* keeps the test below from holding up the chain above */
    return __double2hiint(value) & 0x7FF00000 ? refined : 0;
}

/* Front to back, since the next pivot waits for the front. The compiler would pick any order. */
template <typename real>
static __device__ __forceinline__ candidate<real> read_in_order(const candidate<real> *in_shared) {
    uint4 pieces[sizeof *in_shared / sizeof(uint4)];
#pragma unroll
    for (int p = 0; p < COUNT_OF(pieces); p++)
        asm volatile("ld.volatile.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pieces[p].x), "=r"(pieces[p].y), "=r"(pieces[p].z), "=r"(pieces[p].w)
                     : "r"(shared_address(in_shared) + 16 * p)
                     : "memory");
    candidate<real> read;
    memcpy(&read, pieces, sizeof read);
    return read;
}

template <typename real, typename team_type> struct panel_storage {
    alignas(16) unsigned keys[2][most_panel_threads / warp_lanes]; /* each warp's best */
    candidate<real> offered;
    row_moves moves;
    typename team_type::storage team;
};

/* A lane's rows are a warp's width apart. */
template <typename real, typename team_type, int ROWS> struct panel_thread {
    using pivots = pivot_rows<real>;
    static constexpr int first_batch_step = 3; /* by which the next slice has arrived */

    panel_storage<real, team_type> &shared;
    team_type team;
    real *panel;
    int stride, width;
    int first_row; /* in the block */
    next_slice<real, ROWS> next;
    unsigned origin[ROWS];
    bool eligible[ROWS];
    int target;                    /* of the row with this thread's number */
    real slice[ROWS][slice_width]; /* moves left in each step, so the pivot's column is the first */

    __device__ __forceinline__ bool is_best_warp(int step, unsigned key) {
        constexpr int warps = most_panel_threads / warp_lanes;
        unsigned *keys = shared.keys[step & 1];
        const unsigned own = (key | 63) ^ threadIdx.x / warp_lanes;
        if (threadIdx.x % warp_lanes == 0)
            keys[threadIdx.x / warp_lanes] = own;
        __syncthreads();
        packet<unsigned, 4> all[] = {packet_at<4>(keys), packet_at<4>(keys + 4)};
#pragma unroll
        for (int apart = warps / 2; apart > 0; apart /= 2)
#pragma unroll
            for (int w = 0; w < apart; w++)
                all[0].at[w] = max(all[0].at[w], all[(w + apart) / 4].at[(w + apart) % 4]);
        return all[0].at[0] == own;
    }

    /* Among equals, the row that was first at the start of the panel wins. */
    __device__ __forceinline__ void offer(int step) {
        unsigned keys[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            keys[r] = (eligible[r] ? key_of(slice[r][0]) : 63) ^ (row_of_lane() + r * warp_lanes);
        const unsigned best = largest_in_warp(max(keys[0], keys[ROWS - 1]));
        const real reciprocal =
            reciprocal_of(keys[0] >= keys[ROWS - 1] ? slice[0][0] : slice[ROWS - 1][0]);
        if (!is_best_warp(step, best))
            return;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            candidate<real> offered = {best | 63, origin[r], reciprocal};
#pragma unroll
            for (int c = 1; c < slice_width; c++)
                offered.rest[c - 1] = slice[r][c];
            if (keys[r] == best)
                shared.offered = offered;
        }
        __syncwarp();
        team.send(&shared.offered, step);
    }

    /* What a step leaves to do: its column's final values, and whose row it chose. */
    struct minutes {
        real values[ROWS];
        unsigned origin;
        int block;
    };

    __device__ __forceinline__ minutes eliminate(int step) {
        const auto [chosen, block] = team.receive(&shared.offered, step);
        const candidate<real> pivot = read_in_order(chosen);
        minutes made = {.origin = pivot.origin, .block = block};
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            eligible[r] = eligible[r] && origin[r] != pivot.origin;
            if (origin[r] / most_block_rows == step)
                origin[r] =
                    pivot.origin / most_block_rows * most_block_rows + first_row + r * warp_lanes;
            const real multiplier = eligible[r] ? slice[r][0] * pivot.reciprocal : 0;
            made.values[r] = eligible[r] ? multiplier : slice[r][0];
#pragma unroll
            for (int c = 0; c + 1 < slice_width; c++)
                slice[r][c] = fma(-multiplier, pivot.rest[c], slice[r][c + 1]);
        }
        return made;
    }

    /* Where a thread stores its rows' values, and how it copies its column of the pivot rows. */
    struct slice_places {
        real *values;
        bool stood[ROWS];
        real *column;
        int target, apart; /* among the pivot rows */
        bool fetches;
    };

    /* The slice's own columns are not final yet. */
    __device__ __forceinline__ slice_places places_for(int start) {
        const int column = threadIdx.x % LU_PANEL_WIDTH;
        const bool on_left = column < start;
        slice_places places = {.values = panel + blockIdx.x * blockDim.x * ROWS + first_row,
                               .column = panel,
                               .target = on_left ? column * pivots::left_stride
                                                 : pivots::place_of_u(column) +
                                                       start * slice_stride<real>,
                               .apart = on_left ? 1 : slice_stride<real>};
        int fetches = start + slice_width < width && threadIdx.x < width &&
                      (on_left || column >= start + slice_width);
        asm("" : "+r"(places.target), "+r"(places.apart), "+r"(fetches));
        places.fetches = fetches;
        step_along(places.column, int64_t{column} * stride);
        step_along(places.values, int64_t{start} * stride);
        memcpy(places.stood, eligible, sizeof eligible);
        return places;
    }

    __device__ __forceinline__ void record(int step, const minutes &made, slice_places &places) {
        const unsigned source = made.block * blockDim.x * ROWS + made.origin % most_block_rows;
        const int partner = made.origin / most_block_rows;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (places.stood[r])
                __stwb(places.values + r * warp_lanes, made.values[r]);
        step_along(places.values, stride);
        copy_async<1>(pivots::at(places.target), places.column + source, places.fetches);
        places.target += places.apart;
        target = target == step ? partner : target == partner ? step : target;
        if (threadIdx.x == blockDim.x - 1) {
            shared.moves.partner[step] = partner;
            shared.moves.source[step] = source;
        }
    }

    /* Steps go in pairs, so that the compiler knows which of the buffers each one uses. */
    __device__ __forceinline__ void factorise_slice(int start) {
        const int end = min(start + slice_width, width);
        const int batches = end < width ? start / batch_depth : 0;
        offer(start & ~1);
        slice_places places = places_for(start);
        int u = pivots::place_of_u(start + slice_width);
        typename next_slice<real, ROWS>::batch l;
        next.start(end, width);
        if (batches > 0)
            next.load(l, 0);
        const auto make_step = [&](int step) {
            const minutes made = eliminate(step);
            offer(step + 1);
            record(step, made, places);
            const unsigned done = step - start - first_batch_step;
            if (done < batches) {
                next.subtract(l, pivots::at(u));
                next.load(l, (done + 1) * batch_depth);
                u += batch_depth * slice_stride<real>;
            }
        };
#pragma unroll 1
        for (int pair = start / 2; 2 * pair + 1 < end; pair++) {
            make_step(2 * pair);
            if (2 * pair + 2 == end)
                break;
            make_step(2 * pair + 1);
        }
        record(end - 1, eliminate(end - 1), places);
        close_copy_group();
    }

    /* Once all blocks have stored the slice: finds its rows of U, and finishes the next slice. */
    __device__ __forceinline__ void finish_slice(int start) {
        for (int e = threadIdx.x; e < slice_width * slice_width; e += blockDim.x) {
            const int i = e % slice_width, column = start + e / slice_width;
            copy_async<1>(pivots::left(column) + i,
                          panel + shared.moves.source[start + i] + int64_t{column} * stride,
                          start + i > column);
        }
        close_copy_group();
        typename next_slice<real, ROWS>::batch l[2];
        next.load(l[0], start);
        next.load(l[1], start + batch_depth);
        await_copy_groups<1>();
        if (start > 0)
            pivots::subtract_earlier(start, width);
        await_copy_groups<0>();
        pivots::substitute(start, width);
        __syncthreads();
        const real *u = pivots::column_of_u(start + slice_width) + start * slice_stride<real>;
        next.subtract(l[0], u);
        next.subtract(l[1], u + batch_depth * slice_stride<real>);
    }

    /* Right of its own slice, a chosen row still holds A's values, and gets U's here. */
    __device__ __forceinline__ void move_rows(real *diagonal) {
        constexpr int columns = 2;
        const int warps = gridDim.x * blockDim.x / warp_lanes;
        const int warp = threadIdx.x / warp_lanes * gridDim.x + blockIdx.x;
        for (int j = warp * columns; j < width; j += warps * columns) {
            real top[columns][rows_per_lane];
            lift_top(shared.moves, width, panel + int64_t{j} * stride, stride, width - j, top);
            const real *u = pivots::column_of_u(j);
#pragma unroll
            for (int e = 0; e < columns * rows_per_lane; e++) {
                const int c = e % columns, i = e / columns * warp_lanes + threadIdx.x % warp_lanes;
                if (i < j - j % slice_width)
                    top[c][e / columns] = u[i * slice_stride<real> + c];
                if (i == j + c && i < width)
                    diagonal[i] = top[c][e / columns];
            }
            store_top(width, panel + int64_t{j} * stride, stride, width - j, top);
        }
    }

    __device__ __forceinline__ void factorise(real *diagonal) {
        next.start(0, width);
        for (int start = 0;; start += slice_width) {
            if (start + slice_width >= width)
                let_next_kernel_start();
            next.finish(slice);
            factorise_slice(start);
            if (threadIdx.x < LU_PANEL_WIDTH)
                shared.moves.target[threadIdx.x] = target;
            team.synchronise();
            if (start + slice_width >= width)
                break;
            finish_slice(start);
        }
        move_rows(diagonal);
    }
};

/* Blocks have LU_PANEL_WIDTH threads or more, and between them hold every row. */
template <typename real, typename team_type, int ROWS>
static __device__ __forceinline__ void factorise_panel(const lu_args &call, int first, int width,
                                                       void *mailbox) {
    __shared__ panel_storage<real, team_type> shared;
    const int number = threadIdx.x, rows = static_cast<int>(call.n) - first;
    const int stride = static_cast<int>(call.stride);
    const int block_top = blockIdx.x * blockDim.x * ROWS,
              warp_top = number / warp_lanes * warp_lanes * ROWS;
    real *panel = static_cast<real *>(call.matrix) + first + first * call.stride;
    if (number < sizeof shared.keys / sizeof(unsigned))
        shared.keys[number % 2][number / 2] = 0;
    __syncthreads();
    panel_thread<real, team_type, ROWS> thread = {
        .shared = shared,
        .team = team_type(shared.team, mailbox),
        .panel = panel,
        .stride = stride,
        .width = width,
        .first_row = warp_top + row_of_lane(),
        .next = {panel + block_top + warp_top, stride, rows - block_top - warp_top},
        .target = number,
    };
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        const int in_block = thread.first_row + r * warp_lanes, row = block_top + in_block;
        thread.origin[r] = row * most_block_rows + in_block;
        thread.eligible[r] = row < rows;
    }
    await_earlier_kernel();
    thread.factorise(static_cast<real *>(call.diagonal) + first);
    if (blockIdx.x == 0 && number < width)
        call.pivots[first + number] = first + shared.moves.partner[number] + 1;
}

#endif
