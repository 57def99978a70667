/* A pivot may be anywhere in its column, so the work starts only when the whole matrix is there.
 * But the top rows are final long before the end, and are downloaded beside it. */
#include "linalg/trsm/cuda/from_host.h"
#include "linalg/lu/cuda/steps.h"

enum { GRAIN = LU_MOST_EXCHANGES };

static be_status factorise_and_download(const host_call *on, const lu_call *there, twin matrix,
                                        void *diagonal_and_pivots, be_error *error) {
    const index_range columns = {0, matrix.host.columns};
    const size_t element = precision_bytes(on->precision);
    const int64_t steps = lu_steps(there);
    const result_parts parts =
        result_parts_for(steps, GRAIN, (double)steps * (double)columns.end * (double)element);
    TRY(lu_cuda_run_in_parts(&on->context, there, parts, error));
    for (int i = 0; i < parts.count; i++) {
        index_range rows = result_part(parts, i);
        rows.end = i + 1 < parts.count ? rows.end : matrix.host.rows;
        TRY(twin_download(on, i, twin_block(matrix, rows, columns), BOTH_TRIANGLES, error));
    }
    return device_download(on->context.device, diagonal_and_pivots, there->diagonal_and_pivots, 0,
                           (size_t)steps * (element + sizeof(int32_t)), error);
}

static be_status solve_columns(const linalg_context *context, const void *solver, matrix_view b,
                               be_error *error) {
    lu_solve_call part = *(const lu_solve_call *)solver;
    part.b = b;
    return lu_solve_cuda_kernel.run(context, &part, error);
}

/* All memory is allocated before any result is written. */
static be_status compute(host_call *on, const lu_call *factorise, const lu_solve_call *solve,
                         be_error *error) {
    be_device *device = on->context.device;
    twin matrix;
    twin b;
    TRY(twin_allocate(on, factorise ? factorise->matrix : solve->factors, &matrix, error));
    lu_call there = {on->precision, matrix.device, NULL};
    const size_t steps = (size_t)lu_steps(&there);
    TRY(host_call_allocate(on, steps * (precision_bytes(on->precision) + sizeof(int32_t)),
                           &there.diagonal_and_pivots, error));
    int32_t *pivots = lu_args_of(&there).pivots;
    size_t to_factorise = 0;
    size_t to_solve = 0;
    if (factorise)
        TRY(lu_cuda_kernel.prepare(device, &there, &to_factorise, error));
    if (solve) {
        TRY(twin_allocate(on, solve->b, &b, error));
        TRY(lu_solve_cuda_kernel.prepare(device, solve, &to_solve, error));
    }
    TRY(host_call_allocate(on, MAX(to_factorise, to_solve), &on->context.workspace, error));

    TRY(twin_upload(on, matrix, BOTH_TRIANGLES, error));
    if (factorise)
        TRY(factorise_and_download(on, &there, matrix, factorise->diagonal_and_pivots, error));
    else
        TRY(device_upload(device, pivots, 0, solve->pivots, steps * sizeof *pivots, error));
    if (!solve)
        return BE_OK;
    const lu_solve_call solver = {on->precision, matrix.device, pivots, b.device,
                                  solve->transposed};
    return solve_in_panels(on, b, solve_columns, &solver, error);
}

be_status lu_cuda_from_host(be_device *device, const lu_call *factorise, const lu_solve_call *solve,
                            be_error *error) {
    host_call on;
    be_status status =
        host_call_begin(&on, device, factorise ? factorise->precision : solve->precision, error);
    if (status == BE_OK)
        status = compute(&on, factorise, solve, error);
    return host_call_end(&on, status);
}
