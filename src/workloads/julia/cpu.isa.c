#include "workloads/julia/cpu.h"

#include "devices/cpu/simd.h"

#define REAL_TEMPLATE "workloads/julia/cpu_plain.inc.h"
#include "core/each_real.h"

#define REAL_TEMPLATE "workloads/julia/cpu_tuned.inc.h"
#include "core/each_real.h"

#define REAL_TEMPLATE "workloads/julia/reference.inc.h"
#include "core/each_real.h"
