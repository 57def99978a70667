#include "workloads/gemm/cpu_plain.h"

#define REAL_TEMPLATE "workloads/gemm/cpu_plain.inc.h"
#include "core/each_real.h"
