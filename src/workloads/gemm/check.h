#ifndef WORKLOADS_GEMM_CHECK_H
#define WORKLOADS_GEMM_CHECK_H

#include "workloads/gemm/gemm.h"

size_t gemm_reference_bytes(const gemm_shape *shape);

/* Fills the array GEMM_REFERENCE from A and B. */
void gemm_make_reference(const be_problem *problem, uint64_t seed);

/* BE_UNAVAILABLE if a right product could overflow. */
be_status gemm_require_checkable(const be_problem *problem, be_error *error);

be_status gemm_check(const be_job *job, be_check *check, be_error *error);

#endif
