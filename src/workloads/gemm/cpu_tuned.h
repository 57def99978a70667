/* The tuned product on the CPU, for gemm's variants and for LU. */
#ifndef WORKLOADS_GEMM_CPU_TUNED_H
#define WORKLOADS_GEMM_CPU_TUNED_H

#include "core/memory.h"
#include "workloads/gemm/cpu_kernels.h"

/* The kernels, and the sizes of the caches that blocks are cut for. */
typedef struct gemm_cpu {
    const gemm_kernels *kernels;
    int64_t element_bytes;
    int64_t l1_elements;    /* a B of this size is fast without packing */
    int64_t block_elements; /* of packed B, which stays in the second-level cache */
} gemm_cpu;

gemm_cpu gemm_cpu_of(const device_info *info, be_precision precision);

/* How products of one shape are cut up. C is a grid of regions, one for each thread. A region is
 * computed in steps, each with one block of B, `depth` rows by `width` columns at most. */
typedef struct gemm_plan {
    const gemm_method *method;
    int64_t tile_columns;
    int64_t depth, width;
    int regions_down, regions_across;
    size_t scratch_bytes; /* for each thread; whole cache lines */
} gemm_plan;

/* Uses only the call's m, n and k. Small products get fewer regions than `threads`. */
gemm_plan gemm_plan_of(const gemm_cpu *cpu, const gemm_call *call, int threads);

/* The most scratch that a plan can ask for, whatever the shape. */
size_t gemm_scratch_limit(const gemm_cpu *cpu);

/* On the calling thread. Scratch is aligned to a cache line. */
void gemm_on_thread(const gemm_plan *plan, const gemm_call *call, void *scratch);

/* On a new team of as many threads as the plan was made for, or however many OpenMP grants. */
size_t gemm_team_scratch_bytes(const gemm_plan *plan);
void gemm_on_team(const gemm_plan *plan, const gemm_call *call, int threads, void *scratch);

/* Rounds large scratch up to huge pages. Scattered small pages would crowd some sets of the
 * second-level cache and leave others empty. */
static inline size_t gemm_pages(size_t bytes) {
    enum { LARGE = 256 << 10 };
    return bytes < LARGE ? bytes : ROUND_UP(bytes, HUGE_PAGE);
}

/* The step whose block of B starts at row p and that column. */
static inline gemm_call gemm_step(const gemm_plan *plan, const gemm_call *call, int64_t p,
                                  int64_t column) {
    const int64_t element = (int64_t)precision_bytes(call->precision);
    gemm_call step = gemm_part(call, 0, call->m, column, MIN(call->n - column, plan->width));
    step.k = MIN(call->k - p, plan->depth);
    step.a = (const char *)step.a + p * element;
    step.b = (const char *)step.b + p * call->ldb * element;
    step.beta = p == 0 ? call->beta : 1;
    return step;
}

#endif
