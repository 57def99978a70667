#include "workloads/gemm/cpu_kernels.h"

#include "devices/cpu/simd.h"

/* Three quarters of the registers hold sums; the rest hold a row of B and an element of A. */
#define TILE_VECTORS (VECTOR_REGISTERS / 8)
#define TILE_COLUMNS (TILE_VECTORS * LANES)

enum { CACHE_LINE = 64 };

#define REAL_TEMPLATE "workloads/gemm/cpu_tile.inc.h"
#include "core/each_real.h"

#define REAL_TEMPLATE "workloads/gemm/cpu_dots.inc.h"
#include "core/each_real.h"

#define REAL_TEMPLATE "workloads/gemm/cpu_kernels.inc.h"
#include "core/each_real.h"
