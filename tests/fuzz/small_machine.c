/* Stands in for core/cgroup.c, so that a header which asks for much memory is refused rather than
 * slowing the fuzzer down. */
#include "core/cgroup.h"

double cgroup_cpu_quota(void) {
    return 1;
}

size_t cgroup_memory_left(void) {
    return 64 << 20;
}
