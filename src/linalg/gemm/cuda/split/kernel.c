/* Lays out the workspace of the split product, and launches its steps. split.h has the method. */
#include "linalg/cuda/rearrange.h"
#include "linalg/gemm/bands.h"
#include "linalg/gemm/cuda/orders.h"
#include "linalg/gemm/cuda/split/split.h"
#include "linalg/gemm/cuda/tiling.h"

/* Computing one element alone costs about as much as this many in a tiled product. */
enum { REPAIR_COST = 2048 };

static bool is_plain_f32(const gemm_call *call) {
    return call->precision == BE_F32 && call->alpha == 1 && call->beta == 0 && call->a.columns > 0;
}

/* Compares rough times, in cycles of a Hopper multiprocessor. */
static bool is_faster(const be_device *device, const gemm_call *call, double cycles_an_element) {
    enum { SIDE = 128, LEAST_DEPTH = 128 };
    const double fma_rate = 90, split_rate = 500, values_per_cycle = 0.8, launches = 25e3;
    const int units = device->info.units;
    const double m = (double)call->c.rows, n = (double)call->c.columns, k = (double)call->a.columns;
    const int64_t tiles = CEIL_DIV(call->c.rows, SIDE) * CEIL_DIV(call->c.columns, SIDE);
    const int64_t waves = CEIL_DIV(tiles, units);
    const double splitting = (m + n) * k / (values_per_cycle * units);
    const double multiplying = (double)waves * SIDE * SIDE * k / split_rate;
    /* A short sum of FMAs is more exact than the split. */
    return call->precision == BE_F32 && k >= LEAST_DEPTH && cuda_capability(device) >= 75 &&
           launches + splitting + multiplying < m * n * (k / fma_rate - cycles_an_element) / units;
}

bool split_pays(const be_device *device, const gemm_call *call) {
    return is_plain_f32(call) && is_faster(device, call, 0);
}

/* It reads C too, and its tiles are short. */
bool split_update_pays(const be_device *device, const gemm_call *call) {
    return is_faster(device, call, 1.2);
}

static size_t halves_bytes(const split_operand *operand, int64_t depth) {
    return (size_t)(operand->padded_count * CEIL_DIV(depth, SPLIT_DEPTH)) * SPLIT_LINE_BYTES;
}

/* Without its places in the workspace. */
static split_product product_of(const gemm_call *call) {
    const gemm_args args = gemm_args_of(call);
    return (split_product){
        .a = {args.a, args.m, ROUND_UP(args.m, SPLIT_WIDEST_TILE), args.lda, .depth_stride = 1},
        .b = {args.b, args.n, ROUND_UP(args.n, SPLIT_WIDEST_TILE), 1, .depth_stride = args.ldb},
        .depth = args.k,
        .c = args.c,
        .ldc = args.ldc,
        .most_inexact = (unsigned)(args.m * args.n / REPAIR_COST + 1),
        .updates = args.beta != 0};
}

/* Places in the workspace, in this order. What belongs to B comes first, so that it stays put from
 * one call to the next. The lines, marks and count of repairs adjoin, so that one call clears them.
 */
typedef struct layout {
    size_t b_lines, a_lines, marks, repairs, inexact, a_halves, spare, end;
} layout;

static layout lay_out(const split_product *product) {
    enum { HALVES_ALIGNMENT = 1024 };
    layout at = {.b_lines = halves_bytes(&product->b, product->depth)};
    at.a_lines = at.b_lines + (size_t)product->b.padded_count * sizeof(split_line);
    const size_t updated =
        product->updates ? (size_t)(product->a.count * product->b.padded_count) : 0;
    at.marks = at.a_lines + (size_t)product->a.padded_count * sizeof(split_line);
    at.repairs = at.marks + updated / 8;
    at.inexact = at.repairs + sizeof(split_repairs);
    at.a_halves =
        ROUND_UP(at.inexact + product->most_inexact * sizeof *product->inexact, HALVES_ALIGNMENT);
    at.spare = at.a_halves + halves_bytes(&product->a, product->depth);
    at.end = at.spare + updated * sizeof(float);
    return at;
}

static size_t own_bytes(const gemm_call *call) {
    const split_product product = product_of(call);
    return lay_out(&product).end;
}

static be_status prepare(be_device *device, const gemm_call *call, size_t *workspace_bytes,
                         be_error *error) {
    TRY(cuda_require_capability(device, 75, error));
    if (!is_plain_f32(call))
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "the split product takes f32, alpha = 1, beta = 0 and k > 0");
    *workspace_bytes = gemm_ordered_bytes(call, own_bytes(call));
    return BE_OK;
}

/* The host never learns whether too many elements were inexact: the FMA product is always queued,
 * and its blocks leave at once if not. */
static be_status run_band(const linalg_context *context, const gemm_call *call, be_error *error) {
    be_device *device = context->device;
    cudaStream_t stream = context->stream;
    unsigned char *workspace = context->workspace;
    split_product product = product_of(call);
    const layout at = lay_out(&product);
    product.b.halves = workspace;
    product.b.lines = (void *)(workspace + at.b_lines);
    product.a.lines = (void *)(workspace + at.a_lines);
    product.repairs = (void *)(workspace + at.repairs);
    product.inexact = (void *)(workspace + at.inexact);
    product.a.halves = workspace + at.a_halves;
    product.marks = (void *)(workspace + at.marks);

    const size_t stale = call->same_b ? at.a_lines : at.b_lines;
    CUDA_TRY(cudaMemsetAsync(workspace + stale, 0, at.inexact - stale, stream));
    TRY(split_operands(device, stream, &product.a, call->same_b ? NULL : &product.b, product.depth,
                       error));
    TRY(split_has_wgmma(device) ? split_multiply_wgmma(device, stream, &product, error)
                                : split_multiply_mma(device, stream, &product, error));
    TRY(split_repair(device, stream, &product, error));
    gemm_call with_fmas = *call;
    if (product.updates) {
        with_fmas = (gemm_call){
            BE_F32, 1, 0, call->a, call->b, view_aligned(call->c.rows, call->c.columns, false),
            false};
        with_fmas.c.memory = workspace + at.spare;
    }
    TRY(gemm_cuda_run_if(&(linalg_context){device, .stream = stream}, &with_fmas, BOTH_TRIANGLES,
                         &product.repairs->too_many, error));
    return product.updates ? split_subtract_marked(context, &product, with_fmas.c, error) : BE_OK;
}

static be_status run(const linalg_context *context, const gemm_call *call, be_error *error) {
    ordered_gemm ordered;
    TRY(gemm_order(context, call, own_bytes(call), &ordered, error));
    return gemm_in_bands(&ordered.context, &ordered.call, GEMM_EMULATED, run_band, error);
}

/* An update goes in bands of rows, which bounds its spare memory. */
enum { BAND_ELEMENTS = 64 << 20 };

size_t split_update_bytes(const gemm_call *call) {
    const split_product whole = product_of(call);
    const layout at = lay_out(&whole);
    const size_t band = BAND_ELEMENTS + (SPLIT_WIDEST_TILE + 1) * (size_t)whole.b.padded_count;
    return MIN(at.end, at.spare + band * sizeof(float));
}

be_status split_update(const linalg_context *context, const gemm_call *call, be_error *error) {
    const gemm_call whole = gemm_by_rows(call);
    const int64_t m = whole.c.rows, n = whole.c.columns;
    const int64_t bands = CEIL_DIV(m * ROUND_UP(n, SPLIT_WIDEST_TILE), BAND_ELEMENTS);
    const int64_t rows = ROUND_UP(CEIL_DIV(m, bands), SPLIT_WIDEST_TILE);
    for (int64_t top = 0; top < m; top += rows) {
        gemm_call band =
            gemm_for_block(&whole, (index_range){top, MIN(top + rows, m)}, (index_range){0, n});
        band.same_b = top > 0;
        TRY(gemm_in_bands(context, &band, GEMM_EMULATED, run_band, error));
    }
    return BE_OK;
}

static void describe(be_device *device, const gemm_call *call, be_facts *settings) {
    (void)call;
    be_add_fact(settings, "instruction", "%s", split_has_wgmma(device) ? "wgmma" : "mma");
}

const gemm_kernel gemm_split_kernel = {prepare, run, describe};
