/* Cuts the emulated product into panels, which bounds its workspace, and launches their steps.
 * emulated.h has the method. */
#include "devices/watchdog.h"
#include "linalg/cuda/rearrange.h"
#include "linalg/gemm/cuda/emulated/emulated.h"
#include "linalg/gemm/cuda/orders.h"
#include "linalg/gemm/cuda/tiling.h"

enum { PLANES = EMULATED_MOST_MODULI + 1, MOST_ROWS = 2048, MOST_COLUMNS = 8192 };

typedef struct panel_shape {
    int64_t rows, columns, depth;
} panel_shape;

/* The largest takes under 1.7 GiB of workspace, and that of a small card 0.7 GiB. */
static panel_shape panel_for(const be_device *device, const gemm_call *by_rows) {
    const bool roomy = device->info.memory_bytes >= INT64_C(7) << 30;
    return (panel_shape){MIN(by_rows->c.rows, MOST_ROWS),
                         MIN(by_rows->c.columns, roomy ? MOST_COLUMNS : MOST_ROWS),
                         MIN(by_rows->a.columns, EMULATED_MOST_DEPTH)};
}

/* Places in the workspace, in this order, after the native product's scratch memory. What belongs
 * to B comes first, so that it stays put for the next panel of A. What must be cleared adjoins. */
typedef struct layout {
    size_t b_planes, b_lines, moduli_of_b, choice, a_lines, a_planes, residues, end;
} layout;

static size_t padded(int64_t lines) {
    return (size_t)ROUND_UP(lines, EMULATED_WIDEST_TILE);
}

static size_t plane_bytes(int64_t lines, int64_t depth) {
    return padded(lines) * (size_t)ROUND_UP(depth, EMULATED_SLICE);
}

static layout lay_out(panel_shape panel) {
    layout at = {.b_planes = GEMM_SCRATCH_BYTES};
    at.b_lines = at.b_planes + PLANES * plane_bytes(panel.columns, panel.depth);
    at.moduli_of_b = at.b_lines + padded(panel.columns) * sizeof(emulated_line);
    at.choice = at.moduli_of_b + WORKSPACE_ALIGNMENT;
    at.a_lines = at.choice + WORKSPACE_ALIGNMENT;
    at.a_planes = at.a_lines + padded(panel.rows) * sizeof(emulated_line);
    at.residues = at.a_planes + PLANES * plane_bytes(panel.rows, panel.depth);
    at.end = at.residues + EMULATED_MOST_MODULI * padded(panel.rows) * padded(panel.columns);
    return at;
}

static size_t own_bytes(const be_device *device, const gemm_call *call) {
    const gemm_call by_rows = gemm_by_rows(call);
    return lay_out(panel_for(device, &by_rows)).end;
}

size_t emulated_bytes(const be_device *device, const gemm_call *call) {
    return gemm_ordered_bytes(call, own_bytes(device, call));
}

static be_status multiply(const linalg_context *context, const emulated_product *product,
                          emulated_step step, be_error *error) {
    return emulated_has_wgmma(context->device)
               ? emulated_multiply_wgmma(context, product, step, error)
               : emulated_multiply_mma(context, product, step, error);
}

/* The native product is always queued too, and its blocks leave at once if it is not needed. */
static be_status run_panel(const linalg_context *context, const gemm_call *call,
                           matrix_triangle triangle, be_error *error) {
    const gemm_args args = gemm_args_of(call);
    const layout at = lay_out((panel_shape){args.m, args.n, args.k});
    unsigned char *base = context->workspace;
    const emulated_product product = {
        {args.a, args.m, (int64_t)padded(args.m), args.lda, 1, (void *)(base + at.a_lines),
         base + at.a_planes, plane_bytes(args.m, args.k)},
        {args.b, args.n, (int64_t)padded(args.n), 1, args.ldb, (void *)(base + at.b_lines),
         base + at.b_planes, plane_bytes(args.n, args.k)},
        (int)args.k,
        (void *)(base + at.choice),
        (void *)(base + at.moduli_of_b),
        (void *)(base + at.residues),
        args.alpha,
        args.beta,
        args.c,
        args.ldc,
        triangle};
    const size_t stale = call->same_b ? at.choice : at.moduli_of_b;
    CUDA_TRY(cudaMemsetAsync(base + stale, 0, at.a_lines - stale, context->stream));
    TRY(emulated_measure(context, &product.a, product.depth, error));
    if (!call->same_b)
        TRY(emulated_measure(context, &product.b, product.depth, error));
    TRY(multiply(context, &product, MULTIPLY_MAGNITUDES, error));
    TRY(emulated_convert(context, &product, error));
    TRY(multiply(context, &product, MULTIPLY_RESIDUES, error));
    TRY(emulated_rebuild(context, &product, error));
    return gemm_cuda_run_if(context, call, triangle, &product.choice->is_native, error);
}

/* A display's watchdog must not end the native product either. */
static int64_t rows_at_once(const be_device *device, panel_shape panel) {
    const double fmas = (double)panel.columns * (double)panel.depth;
    return watchdog_band(&device->info, (row_work){panel.rows, EMULATED_WIDEST_TILE, BE_F64, fmas});
}

/* All three matrices are stored by rows. A triangle is square, and no larger than a panel. */
static be_status run_panels(const linalg_context *context, const gemm_call *call,
                            matrix_triangle triangle, be_error *error) {
    const panel_shape panel = panel_for(context->device, call);
    const int64_t m = call->c.rows, n = call->c.columns, k = call->a.columns;
    const int64_t rows = triangle == BOTH_TRIANGLES ? rows_at_once(context->device, panel) : m;
    const bool keeps_b = call->same_b && panel.columns == n && panel.depth == k;
    for (int64_t left = 0; left < n; left += panel.columns)
        for (int64_t start = 0; start < k; start += panel.depth)
            for (int64_t top = 0; top < m; top += rows) {
                gemm_call part = gemm_for_block(call, (index_range){top, MIN(top + rows, m)},
                                                (index_range){left, MIN(left + panel.columns, n)});
                part = gemm_for_depth(&part, (index_range){start, MIN(start + panel.depth, k)});
                part.same_b = top > 0 || keeps_b;
                TRY(run_panel(context, &part, triangle, error));
            }
    return BE_OK;
}

/* Squares down the diagonal, which are computed whole, and the rectangle below or beside each. */
static be_status run_triangle(const linalg_context *context, const gemm_call *call,
                              matrix_triangle triangle, be_error *error) {
    const int64_t side = MIN(call->c.rows, call->c.columns);
    const int64_t step = rows_at_once(context->device, panel_for(context->device, call));
    for (int64_t first = 0; first < side; first += step) {
        const index_range square = {first, MIN(first + step, side)};
        const gemm_call on_diagonal = gemm_for_block(call, square, square);
        const gemm_call rest =
            triangle == LOWER_TRIANGLE
                ? gemm_for_block(call, (index_range){square.end, call->c.rows}, square)
                : gemm_for_block(call, square, (index_range){square.end, call->c.columns});
        TRY(run_panels(context, &on_diagonal, triangle, error));
        TRY(run_panels(context, &rest, BOTH_TRIANGLES, error));
    }
    return BE_OK;
}

be_status emulated_triangle(const linalg_context *context, const gemm_call *call,
                            matrix_triangle triangle, be_error *error) {
    if (call->alpha == 0 || call->a.columns == 0)
        return gemm_cuda_triangle(context, call, triangle, error);
    ordered_gemm ordered;
    TRY(gemm_order(context, call, own_bytes(context->device, call), &ordered, error));
    triangle = call->c.transposed ? triangle_transpose(triangle) : triangle;
    return (triangle == BOTH_TRIANGLES ? run_panels : run_triangle)(&ordered.context, &ordered.call,
                                                                    triangle, error);
}

static be_status prepare(be_device *device, const gemm_call *call, size_t *workspace_bytes,
                         be_error *error) {
    TRY(cuda_require_capability(device, 75, error));
    if (call->precision != BE_F64)
        return BE_FAIL(error, BE_UNAVAILABLE, "the emulated product takes f64");
    *workspace_bytes = emulated_bytes(device, call);
    return BE_OK;
}

static be_status run(const linalg_context *context, const gemm_call *call, be_error *error) {
    return emulated_triangle(context, call, BOTH_TRIANGLES, error);
}

static void describe(be_device *device, const gemm_call *call, be_facts *settings) {
    (void)call;
    be_add_fact(settings, "instruction", "%s.s8", emulated_has_wgmma(device) ? "wgmma" : "mma");
}

const gemm_kernel gemm_emulated_kernel = {prepare, run, describe};
