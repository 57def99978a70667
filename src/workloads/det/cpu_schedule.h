/* Blocked LU on a team of threads. */
#ifndef WORKLOADS_DET_CPU_SCHEDULE_H
#define WORKLOADS_DET_CPU_SCHEDULE_H

#include "workloads/det/cpu_blocks.h"

/* What the threads share: a few packed panels, and their progress. */
size_t det_shared_bytes(const gemm_cpu *gemm, int64_t n, int threads);

/* Factors the matrix on a new team of `threads`, or however many OpenMP grants. `first` is the
 * first thread's worker, and the others' scratch follows its own. `shared` is aligned to a cache
 * line. */
void det_factor_on_team(const det_worker *first, int threads, void *shared);

#endif
