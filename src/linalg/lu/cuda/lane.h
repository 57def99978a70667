/* What one stream of the blocked LU can be given to do, with panels of any width. */
#ifndef LINALG_LU_CUDA_LANE_H
#define LINALG_LU_CUDA_LANE_H

#include "linalg/lu/cuda/steps.h"

typedef struct lu_lane {
    const lu_call *call;
    linalg_context exchanges, products; /* one stream, with a workspace for each */
    bool beside_product;                /* of another lane */
} lu_lane;

/* The products' workspace, for that panel and those columns, or any that are fewer and further on.
 * Without `subtracts`, it serves lu_lane_finish_rows only. It may be 0. */
be_status lu_lane_bytes(be_device *device, const lu_call *call, index_range panel,
                        index_range columns, bool subtracts, size_t *bytes, be_error *error);

/* Exchanges rows within the panel only. */
be_status lu_lane_factorise(const lu_lane *on, index_range panel, const lu_panel_limits *limits,
                            be_error *error);

/* Makes a factorised panel's exchanges in columns on one side of it, and on its right finds U. */
be_status lu_lane_finish_rows(const lu_lane *on, index_range panel, index_range columns,
                              be_error *error);

/* Then takes its L U away from the rest of such columns. */
be_status lu_lane_subtract(const lu_lane *on, index_range panel, index_range columns,
                           be_error *error);

#endif
