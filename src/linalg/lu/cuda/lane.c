#include "linalg/lu/cuda/lane.h"

#include "linalg/cuda/rearrange.h"
#include "linalg/gemm/cuda/split/split.h"
#include "linalg/gemm/cuda/updates.h"

static trsm_call top_rows_solve(const lu_call *call, index_range panel, index_range columns) {
    return (trsm_call){.precision = call->precision,
                       .alpha = 1,
                       .t = view_block(call->matrix, panel, panel),
                       .b = view_block(call->matrix, panel, columns),
                       .triangle = LOWER_TRIANGLE,
                       .unit_diagonal = true};
}

/* Narrow panels need none, unless they emulate. */
be_status lu_lane_bytes(be_device *device, const lu_call *call, index_range panel,
                        index_range columns, bool subtracts, size_t *bytes, be_error *error) {
    gemm_call product = lu_trailing_update(call, panel, columns);
    /* The updates within a panel are taller, and exist where nothing is on its right. */
    product.a.rows = product.c.rows = call->matrix.rows - panel.first;
    product.b.columns = product.c.columns = MAX(product.c.columns, panel.end - panel.first);
    const trsm_call solve = top_rows_solve(call, panel, columns);
    *bytes = 0;
    if (panel.end - panel.first <= LU_PANEL_WIDTH && !gemm_update_emulates(device, &product))
        return BE_OK;
    TRY(trsm_cuda_kernel.prepare(device, &solve, bytes, error));
    if (subtracts)
        *bytes = MAX(*bytes, gemm_update_bytes(device, &product));
    if (subtracts && call->precision == BE_F32)
        *bytes = MAX(*bytes, split_update_bytes(&product));
    *bytes = ROUND_UP(*bytes, WORKSPACE_ALIGNMENT);
    return BE_OK;
}

static lu_panel panel_of(const lu_lane *on, index_range columns) {
    return (lu_panel){on->products.device, lu_args_of(on->call), columns.first,
                      columns.end - columns.first};
}

be_status lu_lane_factorise(const lu_lane *on, index_range panel, const lu_panel_limits *limits,
                            be_error *error) {
    for (int64_t first = panel.first; first < panel.end; first += limits->width) {
        const index_range part = {first, MIN(first + limits->width, panel.end)};
        const lu_panel narrow = panel_of(on, part);
        TRY(lu_cuda_factorise(&narrow, on->products.stream, limits, error));
        TRY(lu_cuda_finish_rows(&narrow, on->products.stream, panel, error));
        TRY(lu_lane_subtract(on, part, (index_range){part.end, panel.end}, error));
    }
    return BE_OK;
}

be_status lu_lane_finish_rows(const lu_lane *on, index_range panel, index_range columns,
                              be_error *error) {
    const lu_panel whole = panel_of(on, panel);
    const int64_t few_columns = (int64_t)16 * whole.device->info.units;
    if (whole.width == 0 || columns.first == columns.end)
        return BE_OK;
    if (whole.width <= LU_PANEL_WIDTH && columns.end - columns.first <= few_columns)
        return lu_cuda_finish_rows(&whole, on->products.stream, columns, error);
    TRY(lu_cuda_exchange(&on->exchanges, &whole.call, panel, columns, on->beside_product, error));
    const trsm_call solve = top_rows_solve(on->call, panel, columns);
    return columns.first < panel.end ? BE_OK : trsm_cuda_kernel.run(&on->products, &solve, error);
}

be_status lu_lane_subtract(const lu_lane *on, index_range panel, index_range columns,
                           be_error *error) {
    const gemm_call product = lu_trailing_update(on->call, panel, columns);
    return on->products.workspace && split_update_pays(on->products.device, &product)
               ? split_update(&on->products, &product, error)
               : gemm_update(&on->products, &product, BOTH_TRIANGLES, error);
}
