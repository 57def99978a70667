/* STREAM's operations, and the random numbers that they work on. For C, CUDA and OpenCL. */
#ifndef WORKLOADS_MEMORY_ELEMENT_H
#define WORKLOADS_MEMORY_ELEMENT_H

#include "core/portable.h"

typedef enum memory_operation {
    MEMORY_COPY,  /* c = a */
    MEMORY_SCALE, /* c = 3 b */
    MEMORY_ADD,   /* c = a + b */
    MEMORY_TRIAD, /* c = a + 3 b */
    MEMORY_DOT,   /* the sum of a b */
    MEMORY_OPERATIONS
} memory_operation;

/* For numbers and for vectors. An operand that the operation leaves out is not evaluated. */
#define MEMORY_APPLY(operation, a, b)                                                              \
    ((operation) == MEMORY_COPY    ? (a)                                                           \
     : (operation) == MEMORY_SCALE ? 3 * (b)                                                       \
     : (operation) == MEMORY_ADD   ? (a) + (b)                                                     \
                                   : (a) + 3 * (b))

/* Element `index` of a (array 0) or b (array 1): a random signed integer three bits shorter than
 * the precision of `real_bits`. So a + 3 b is exact, fused or not, and in no lower precision. */
SHARED_FUNCTION int64_t memory_input(int array, int64_t index, int real_bits) {
    uint64_t bits = (2 * (uint64_t)index + (uint64_t)array + 1) * 0x9E3779B97F4A7C15UL;
    bits = (bits ^ (bits >> 32)) * 0xBF58476D1CE4E5B9UL;
    const int width = real_bits == 32 ? 22 : 51;
    return (int64_t)(bits >> (64 - width)) - ((int64_t)1 << (width - 1));
}

#endif
