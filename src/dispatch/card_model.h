/* The part of the cost model for a card that has not run the job: its time from its data sheet. */
#ifndef DISPATCH_CARD_MODEL_H
#define DISPATCH_CARD_MODEL_H

#include "dispatch/cost_model.h"
#include "workloads/gpu_model.h"

/* In a data sheet's units. Zero is unknown. */
typedef struct card {
    char name[128];
    double f32_tflops, f64_tflops;
    double tensor_f16_tflops, tensor_f64_tflops; /* dense */
    double memory_gb, bandwidth_gb_s;
    int pcie_generation, pcie_lanes;
    double power_w;
    char source[256], url[320], derived[256];
    double link_gb_s; /* of pinned copies, where a run has measured it */
} card;

/* One call. */
typedef struct job_counts {
    be_precision precision;
    double size, work, flops;
    double traffic, copied_bytes, array_bytes; /* through memory, over the link, and held */
} job_counts;

/* What takes the largest share of a time. */
typedef enum cost_limit {
    LIMIT_LATENCY,
    LIMIT_ARITHMETIC,
    LIMIT_BANDWIDTH,
    LIMIT_COPIES,
    LIMIT_START_UP
} cost_limit;

typedef struct card_cost {
    call_cost call;
    cost_limit limit; /* of call.resident */
    bool is_emulated; /* f64 on INT8 tensor cores, which no measurement backs */
} card_cost;

/* Opening a CUDA context and loading a kernel. */
#define CARD_START_SECONDS 0.3

/* Whether the card has the figures that a prediction in that precision needs. */
bool card_can_predict(const card *c, be_precision precision);

card_cost card_predict(const card *c, const gpu_model *model, const job_counts *job);

/* What a program can allocate of the card's memory. */
double card_usable_bytes(const card *c);

/* Only NVIDIA's cards run the kernels that the models were fitted to. */
bool card_runs_cuda(const card *c);
/* The cards that the model was fitted to, emulated f64 included. */
bool card_is_hopper(const card *c);

#endif
