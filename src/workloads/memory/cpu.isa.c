#include "workloads/memory/cpu.h"

#include "devices/cpu/simd.h"

#define REAL_TEMPLATE "workloads/memory/element.inc.h"
#include "core/each_real.h"
#define REAL_TEMPLATE "workloads/memory/cpu.inc.h"
#include "core/each_real.h"
