/* The cores that this process may use, read once from the kernel. */
#ifndef DEVICES_CPU_TOPOLOGY_H
#define DEVICES_CPU_TOPOLOGY_H

#include "devices/info.h"

C_BEGIN

enum { MAX_CPUS = 1024 };

typedef struct cpu_topology {
    device_info info;
    /* The allowed logical CPUs in the order in which to hand them to threads: one of each
     * physical core first, then the siblings. */
    int order[MAX_CPUS];
    int allowed;
} cpu_topology;

const cpu_topology *cpu_topology_get(void);

C_END

#endif
