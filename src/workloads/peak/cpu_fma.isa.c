#include "workloads/peak/cpu_fma.h"

#include "devices/cpu/simd.h"

/* More than latency times pipes on every core, with registers left for the three constants. */
enum { CHAINS = VECTOR_REGISTERS * 3 / 4 };

#define REAL_TEMPLATE "workloads/peak/cpu_fma.inc.h"
#include "core/each_real.h"
