/* The ring tables as the kernels see them, in C, CUDA and OpenCL; rings.h has the whole picture. */
#ifndef WORKLOADS_CURVATURE_LAYOUT_H
#define WORKLOADS_CURVATURE_LAYOUT_H

#include "core/portable.h"

enum {
    RING_MAX_LENGTH = 16,
    RING_SPARE_ROWS = 8, /* after the last slice, so that a kernel may read ahead */
    RING_TURNS_SHIFT = 5,
    RING_WARP = 32,   /* the vertices in a slice on a GPU */
    HUB_THREADS = 128 /* that share a hub on a GPU */
};

/* A vertex's code is one byte. */
#define RING_CODE(length, half_turns) ((length) | (half_turns) << RING_TURNS_SHIFT)
#define RING_LENGTH(code) ((code) & ((1 << RING_TURNS_SHIFT) - 1))
#define RING_HALF_TURNS(code) ((code) >> RING_TURNS_SHIFT)
#define RING_IS_CLOSED(code) (RING_HALF_TURNS(code) == 2)

/* A vertex that has no short ring: its corners are listed as pairs of neighbours. */
typedef struct ring_hub {
    uint32_t vertex, half_turns;
    uint32_t first_pair, pair_count;
} ring_hub;

/* A type's name in a template. CUDA can overload functions, but not types. */
#define SIZED(name) PASTE(name, REAL_BITS)

/* Pi, and what rounding has dropped from it. */
#define REAL_PI SIZED(PI_F)
#define PI_F32 3.14159265358979323846f
#define PI_F64 3.14159265358979323846
#define PI_REST SIZED(PI_REST_F)
#define PI_REST_F32 (-8.742278e-8f)
#define PI_REST_F64 1.2246467991473532e-16

/* A product of two edges that is within this factor of 1 can be squared without harm. */
#define SAFE_RANGE SIZED(SAFE_RANGE_F)
#define SAFE_RANGE_F32 0x1p32f
#define SAFE_RANGE_F64 0x1p400

#endif
