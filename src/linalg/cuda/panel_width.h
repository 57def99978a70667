/* The width of a factorisation's next panel: wide while much of the matrix is left. */
#ifndef LINALG_CUDA_PANEL_WIDTH_H
#define LINALG_CUDA_PANEL_WIDTH_H

#include "linalg/view.h"

/* The first columns of those `left`. The width doubles for each of `least_left` that they reach. */
static inline index_range tapered_panel(index_range left, int64_t width, const int64_t *least_left,
                                        size_t count) {
    for (size_t i = 0; i < count; i++)
        width *= left.end - left.first >= least_left[i] ? 2 : 1;
    return (index_range){left.first, MIN(left.first + width, left.end)};
}

#endif
