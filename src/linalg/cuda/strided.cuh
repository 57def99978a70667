/* A matrix_view as a CUDA kernel takes it. */
#ifndef LINALG_CUDA_STRIDED_CUH
#define LINALG_CUDA_STRIDED_CUH

#include "devices/cuda/launch.cuh"
#include "linalg/view.h"

template <typename real> struct strided {
    real *first;
    int64_t rows, columns;
    int64_t down, across; /* elements to the next row and to the next column; may be negative */

    __device__ real &at(int64_t i, int64_t j) const {
        return first[i * down + j * across];
    }

    __device__ bool by_columns() const {
        return down == 1 || down == -1;
    }

    strided with_rows_reversed() const {
        return {first + (rows - 1) * down, rows, columns, -down, across};
    }

    strided with_columns_reversed() const {
        return {first + (columns - 1) * across, rows, columns, down, -across};
    }
};

/* Keeps the compiler from working each address out afresh, in a branch of its own. */
template <typename real> __device__ void step_along(real *&in_global_memory, int64_t elements) {
    in_global_memory += elements;
    asm("" : "+l"(in_global_memory));
    __builtin_assume(__isGlobal(in_global_memory));
}

template <typename real> strided<real> strided_of(matrix_view view) {
    return {static_cast<real *>(view.memory) + view.offset, view.rows, view.columns,
            view.transposed ? 1 : view.stride, view.transposed ? view.stride : 1};
}

#endif
