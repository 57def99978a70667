/* Chooses by a model of the busiest multiprocessor's time. Large tiles have the best rate, but
 * waste more at the edges and in the last wave of blocks; splitting k fills that wave, at the price
 * of a second kernel. The choice depends on the call and the card alone, so results repeat. */
#include "linalg/gemm/cuda/tiling.h"

#include <math.h>

enum { MOST_PARTS = 1024, MOST_SPLIT_WAVES = 10 };

static bool rows_in_packets(const void *matrix, int64_t columns, int64_t leading, size_t element) {
    return ((uintptr_t)matrix | (size_t)(columns | leading) * element) % 16 == 0;
}

bool gemm_in_packets(const gemm_args *call) {
    const size_t element = precision_bytes(call->precision);
    return (call->precision == BE_F32 || rows_in_packets(call->a, call->k, call->lda, element)) &&
           rows_in_packets(call->b, call->n, call->ldb, element) &&
           rows_in_packets(call->c, call->n, call->ldc, element);
}

static double scratch_bytes(const gemm_tiling *tiling) {
    return (double)(tiling->shares - tiling->whole) * tiling->rows * tiling->columns *
           (double)precision_bytes(tiling->call.precision);
}

static double nanoseconds(const gemm_tile_speed *speed, const gemm_tiling *tiling, unsigned units) {
    const double second_launch = 5000, adding_a_part = 4, bytes_a_nanosecond = 1300;
    const double whole = (double)tiling->call.k + speed->overhead;
    const double part = (double)tiling->part_depth + speed->overhead;
    const unsigned whole_waves = CEIL_DIV(tiling->whole, units);
    const unsigned split_waves = CEIL_DIV(tiling->shares - tiling->whole, units);
    /* The last block has no others to hide its waits behind. */
    const double alone = (split_waves ? part : whole) * (1 / speed->lone_rate - 1 / speed->rate);
    const double reading_c = tiling->call.beta == 0               ? 0
                             : tiling->triangle == BOTH_TRIANGLES ? 0.3
                                                                  : 0.7;
    const double multiplying =
        (whole_waves * whole + split_waves * part) / speed->rate + alone + reading_c;
    const double adding =
        second_launch + adding_a_part * tiling->parts + scratch_bytes(tiling) / bytes_a_nanosecond;
    return tiling->rows * tiling->columns * multiplying + (split_waves ? adding : 0);
}

static void keep_to_triangle(gemm_tiling *tiling) {
    const unsigned side =
        tiling->triangle == BOTH_TRIANGLES ? 1 : MIN(tiling->down, tiling->across);
    tiling->whole = tiling->shares = tiling->tiles -= side * (side - 1) / 2;
}

/* Splits the tiles that cannot fill the card into shares, in `more` further waves. A
 * whole tile among them would still be running long after they had finished. */
static bool split_last_wave(gemm_tiling *tiling, const gemm_tile_kernel *kernel, unsigned units,
                            unsigned more) {
    const bool fast_alone = kernel->speed.lone_rate > 0.9 * kernel->speed.rate;
    const unsigned tiles = tiling->tiles;
    const unsigned wave = units * (fast_alone ? 1 : kernel->resident);
    const unsigned rest = tiles % wave;
    const unsigned waves = CEIL_DIV(rest, units) + more;
    const int64_t k = tiling->call.k;
    if (rest == 0 || k < (int64_t)2 * GEMM_LEAST_PART_DEPTH)
        return false;
    const int64_t wanted = MIN(waves * units / rest, MOST_PARTS);
    tiling->part_depth = MAX(ROUND_UP(CEIL_DIV(k, wanted), GEMM_PART_GRAIN), GEMM_LEAST_PART_DEPTH);
    tiling->parts = (unsigned)CEIL_DIV(k, tiling->part_depth);
    tiling->whole = tiles - rest;
    tiling->shares = tiling->whole + rest * tiling->parts;
    return tiling->parts > 1 && scratch_bytes(tiling) <= GEMM_SCRATCH_BYTES;
}

bool gemm_tile(const gemm_tile_kernel *kernel, const device_info *info, const gemm_args *call,
               gemm_tiling *tiling) {
    const int64_t down = CEIL_DIV(call->m, kernel->rows);
    const int64_t across = CEIL_DIV(call->n, kernel->columns);
    if (down > INT32_MAX / 2 / across || (int64_t)kernel->shared_bytes > info->shared_bytes ||
        (kernel->accepts && !kernel->accepts(call)))
        return false;
    *tiling = (gemm_tiling){.call = *call,
                            .rows = kernel->rows,
                            .columns = kernel->columns,
                            .down = (unsigned)down,
                            .across = (unsigned)across,
                            .tiles = (unsigned)(down * across),
                            .whole = (unsigned)(down * across),
                            .shares = (unsigned)(down * across)};
    return true;
}

typedef struct choice {
    const gemm_tile_kernel *kernel;
    gemm_tiling tiling;
    double nanoseconds;
} choice;

static void consider(choice *best, const gemm_tile_kernel *kernel, const gemm_tiling *tiling,
                     unsigned units) {
    const double time = nanoseconds(&kernel->speed, tiling, units);
    if (time < best->nanoseconds)
        *best = (choice){kernel, *tiling, time};
}

const gemm_tile_kernel *gemm_choose_tiling(const gemm_tile_kernel *kernels, const device_info *info,
                                           const gemm_args *call, gemm_extras extras,
                                           matrix_triangle triangle, gemm_tiling *tiling) {
    const unsigned units = (unsigned)info->units;
    const gemm_tile_kernel *const lists[] = {kernels, gemm_thin_kernels[call->precision]};
    choice best = {.nanoseconds = INFINITY};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const gemm_tile_kernel *kernel = lists[i]; kernel->launch; kernel++) {
            gemm_tiling tried;
            if ((triangle != BOTH_TRIANGLES && !kernel->launch_triangle) ||
                !gemm_tile(kernel, info, call, &tried))
                continue;
            tried.triangle = triangle;
            keep_to_triangle(&tried);
            consider(&best, kernel, &tried, units);
            for (unsigned more = 0; extras.scratch && more < MOST_SPLIT_WAVES; more++)
                if (split_last_wave(&tried, kernel, units, more))
                    consider(&best, kernel, &tried, units);
        }
    *tiling = best.tiling;
    tiling->extras = extras;
    return best.kernel;
}
