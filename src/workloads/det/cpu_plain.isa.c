#include "workloads/det/cpu_plain.h"

#define REAL_TEMPLATE "workloads/det/cpu_plain.inc.h"
#include "core/each_real.h"
