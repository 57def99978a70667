#ifndef WORKLOADS_PEAK_CPU_FMA_H
#define WORKLOADS_PEAK_CPU_FMA_H

#include "devices/cpu/isa.h"
#include "workloads/peak/peak.h"

typedef struct peak_loop {
    int count; /* the numbers that one call keeps in registers */
    void (*run)(const peak_state *state, int part, double sign, double first, double second);
} peak_loop;

ISA_DECLARE(const peak_loop, peak_loop_f32);
ISA_DECLARE(const peak_loop, peak_loop_f64);

#endif
