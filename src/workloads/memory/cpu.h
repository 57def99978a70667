#ifndef WORKLOADS_MEMORY_CPU_H
#define WORKLOADS_MEMORY_CPU_H

#include "devices/cpu/isa.h"
#include "workloads/memory/memory.h"

/* Each works on the elements from `start`, which is on a cache line, up to `end`. */
typedef struct memory_loops {
    void (*fill)(const memory_state *state, int64_t start, int64_t end);
    double (*run)(const memory_state *state, int64_t start, int64_t end);   /* returns dot's sum */
    int64_t (*take)(const memory_state *state, int64_t start, int64_t end); /* a wrong one, or -1 */
} memory_loops;

ISA_DECLARE(const memory_loops, memory_loops_f32);
ISA_DECLARE(const memory_loops, memory_loops_f64);

#endif
