/* A kernel takes a latency, its dependent steps, and the longer of its arithmetic and its memory
 * traffic at a share of the card's peaks. docs/predictions.md has the errors. */
#include "dispatch/card_model.h"

#include <math.h>
#include <string.h>

#include "devices/pci.h"

static const double SHARE_OF_BANDWIDTH = 0.8, SPLIT_LATENCY = 10e-6;
/* Staged copies against the link's raw rate, and against pinned copies. */
static const double SHARE_OF_LINK = 0.7, SHARE_OF_PINNED = 0.8, COPY_LATENCY = 20e-6;
/* The bytes a second that a host stages. Its first and last ones overlap nothing on the link. */
static const double STAGING_RATE = 39e9, UNOVERLAPPED_BYTES = 3e6;
/* Of the shorter of copies and kernel, what their overlap does not hide. */
static const double NOT_HIDDEN = 0.25;

bool card_can_predict(const card *c, be_precision precision) {
    return c->f32_tflops > 0 && (precision == BE_F32 || c->f64_tflops > 0);
}

bool card_runs_cuda(const card *c) {
    return !strcasestr(c->name, "AMD") && !strcasestr(c->name, "Intel");
}

bool card_is_hopper(const card *c) {
    return strstr(c->name, "H100") || strstr(c->name, "H200");
}

/* Makers count memory in units of 2^30 bytes, and the driver keeps some. */
double card_usable_bytes(const card *c) {
    return c->memory_gb > 0 ? 0.95 * 0x1p30 * c->memory_gb : (double)INFINITY;
}

/* Where it is not known, a byte for 50 operations is typical of a card for games. */
static double memory_rate(const card *c) {
    return SHARE_OF_BANDWIDTH *
           (c->bandwidth_gb_s > 0 ? 1e9 * c->bandwidth_gb_s : 1e12 * c->f32_tflops / 50);
}

static double link_rate(const card *c) {
    if (c->link_gb_s > 0)
        return SHARE_OF_PINNED * 1e9 * c->link_gb_s;
    const int generation = c->pcie_generation > 0 ? MIN(c->pcie_generation, 5) : 3;
    return SHARE_OF_LINK * pcie_bandwidth(generation, c->pcie_lanes > 0 ? c->pcie_lanes : 16);
}

static double arithmetic_seconds(const card *c, const gpu_model *model, const job_counts *job) {
    const be_precision p = job->precision;
    const bool tensor = model->on_tensor_cores && card_runs_cuda(c);
    const double tflops = p == BE_F32 || model->always_f32
                              ? c->f32_tflops
                              : fmax(c->f64_tflops, tensor ? c->tensor_f64_tflops : 0);
    const double operations =
        model->operations[p] > 0 ? model->operations[p] * job->work : job->flops;
    const double ordinary = operations / (model->share_of_peak[p] * 1e12 * tflops);
    if (p != BE_F32 || model->share_of_f16_peak == 0 || !card_runs_cuda(c) ||
        !(c->tensor_f16_tflops > 0))
        return ordinary;
    return fmin(ordinary,
                SPLIT_LATENCY + job->traffic / memory_rate(c) +
                    3 * operations / (model->share_of_f16_peak * 1e12 * c->tensor_f16_tflops));
}

static double depth_of(const gpu_model *model, const job_counts *job) {
    return fmin(model->update_depth, fmax(job->size / 16, 128));
}

/* 16 INT8 products at twice the f16 rate. The passes around them move about eight times the bytes
 * of the native product. A factorisation does that for every update, in several launches. */
static double emulated_seconds(const card *c, const gpu_model *model, const job_counts *job) {
    const double products = 16, passes = 8, launches = 50e-6;
    const double share_of_peak = card_is_hopper(c) ? 0.85 : 0.6, depth = depth_of(model, job);
    const bool has_few_f64_units = 16 * c->f64_tflops < c->f32_tflops;
    if (job->precision != BE_F64 || !model->emulates_f64 || !card_runs_cuda(c) ||
        !(has_few_f64_units || card_is_hopper(c)) || !(c->tensor_f16_tflops > 0))
        return INFINITY;
    const double updates = depth > 0 ? job->size / depth : 1;
    const double bytes = depth > 0 ? 4 * job->flops / depth : job->traffic;
    return updates * launches + passes * bytes / memory_rate(c) +
           products * job->flops / (share_of_peak * 2e12 * c->tensor_f16_tflops);
}

card_cost card_predict(const card *c, const gpu_model *model, const job_counts *job) {
    const be_precision p = job->precision;
    const double bandwidth = memory_rate(c);
    const double latency = model->latency[p] + model->step_seconds[p] * job->size;
    const double native = arithmetic_seconds(c, model, job);
    const double arithmetic = fmin(native, emulated_seconds(c, model, job));
    const double streaming = job->traffic / bandwidth;
    const double depth = depth_of(model, job);
    const double updates =
        depth > 0 ? job->flops * (double)precision_bytes(p) / depth / bandwidth : 0;
    const double resident = latency + fmax(arithmetic, streaming) + updates;
    const double copies = job->copied_bytes / fmin(link_rate(c), STAGING_RATE) +
                          fmin(job->copied_bytes, UNOVERLAPPED_BYTES) / STAGING_RATE;
    const double both = model->overlaps_copies
                            ? fmax(copies, resident) + NOT_HIDDEN * fmin(copies, resident)
                            : copies + resident;
    const double memory = streaming + updates;
    return (card_cost){{job->work, job->array_bytes,
                        COPY_LATENCY + both + model->outer_step_seconds * job->size, resident,
                        model->setup_seconds * job->work},
                       latency > fmax(arithmetic, memory) ? LIMIT_LATENCY
                       : arithmetic > memory              ? LIMIT_ARITHMETIC
                                                          : LIMIT_BANDWIDTH,
                       arithmetic < native};
}
