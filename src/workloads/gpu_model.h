/* How a workload's tuned kernel spends its time on a GPU, for predicting it on a card that was
 * never run. dispatch/card_model.c has the formula. Arrays go by precision. */
#ifndef WORKLOADS_GPU_MODEL_H
#define WORKLOADS_GPU_MODEL_H

#include "core/names.h"

typedef struct gpu_model {
    bool fitted; /* to a kernel of ours on an H200; else the figures are typical ones */
    double latency[PRECISION_COUNT]; /* seconds that no call gets under */
    double
        step_seconds[PRECISION_COUNT]; /* for each unit of size: steps that wait for each other */
    double share_of_peak[PRECISION_COUNT];
    /* For a workload that counts no flops: the operations at peak rate that a unit of work costs.
     */
    double operations[PRECISION_COUNT];
    bool always_f32;      /* those are f32 operations in either precision */
    bool on_tensor_cores; /* in f64 */
    double
        share_of_f16_peak; /* where f32 may be made of three f16 products on tensor cores; else 0 */
    bool emulates_f64;     /* f64 may be made of INT8 products */
    /* A factorisation passes over what is left once in this many columns, or fewer if it is small.
     */
    double update_depth;
    bool overlaps_copies;
    bool copies_triangles; /* and not the whole of its arrays */
    double
        outer_step_seconds; /* for each unit of size, around the kernel in a call from the host */
    double setup_seconds;   /* for each unit of work, once */
} gpu_model;

/* For any name. A workload that has none of its own gets that of a well-ported kernel. */
const gpu_model *gpu_model_of(const char *workload);

#endif
