/* The limits that a container or a batch system puts on this process. */
#ifndef CORE_CGROUP_H
#define CORE_CGROUP_H

#include <stddef.h>

/* The CPU quota in cores; 0 if there is none. */
double cgroup_cpu_quota(void);

/* Bytes left under the memory limit; SIZE_MAX if there is none. */
size_t cgroup_memory_left(void);

#endif
