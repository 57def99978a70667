/* One item walks the line to each cell. */
#include "workloads/viewshed/line.h"

__kernel void viewshed_plain(viewshed_grid grid, __global const real *heights,
                             __global uchar *mask) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= grid.rows || column >= grid.columns)
        return;
    const viewshed_view view = view_make(grid, heights, REAL_BITS == 64);
    mask[(long)row * grid.columns + column] = view_walk(&view, row, column);
}
