#include "workloads/gpu_model.h"

#include <string.h>

#define LU_MODEL                                                                                   \
    .latency = {10e-6, 10e-6}, .share_of_peak = {0.78, 0.9}, .on_tensor_cores = true,              \
    .share_of_f16_peak = 0.35, .emulates_f64 = true, .update_depth = 512

static const struct {
    const char *workload;
    gpu_model model;
} models[] = {
    {"gemm",
     {true, .latency = {11e-6, 11e-6}, .step_seconds = {8e-9, 8e-9}, .share_of_peak = {0.78, 0.9},
      .on_tensor_cores = true, .share_of_f16_peak = 0.75, .emulates_f64 = true,
      .overlaps_copies = true}},
    {"det", {true, LU_MODEL, .step_seconds = {0.77e-6, 0.8e-6}, .outer_step_seconds = 0.6e-6}},
    {"solve", {true, LU_MODEL, .step_seconds = {0.87e-6, 0.9e-6}}},
    {"cholesky",
     {true, .latency = {10e-6, 10e-6}, .step_seconds = {0.29e-6, 0.29e-6},
      .share_of_peak = {0.78, 0.9}, .on_tensor_cores = true, .emulates_f64 = true,
      .update_depth = 1024, .copies_triangles = true}},
    /* cuSOLVER's, for `offload`. Its first stage reads what is left of a triangle for each column.
     */
    {"syevd",
     {false, .latency = {1e-3, 1e-3}, .step_seconds = {10e-6, 10e-6}, .share_of_peak = {0.4, 0.4},
      .on_tensor_cores = true, .update_depth = 24}},
    {"julia", {true, .latency = {55e-6, 115e-6}, .share_of_peak = {0.95, 0.95}}},
    {"curvature",
     {true, .latency = {11e-6, 11e-6}, .share_of_peak = {1, 1}, .operations = {500, 400},
      .setup_seconds = 7e-9}},
    {"los", {true, .latency = {13e-6, 13e-6}, .share_of_peak = {1, 1}, .operations = {110, 100}}},
    {"viewshed",
     {true, .latency = {26e-6, 26e-6}, .share_of_peak = {1, 1}, .operations = {2700, 2700},
      .always_f32 = true}},
};

const gpu_model *gpu_model_of(const char *workload) {
    static const gpu_model ported = {false, .latency = {11e-6, 11e-6}, .share_of_peak = {0.5, 0.5}};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strcmp(models[i].workload, workload) == 0)
            return &models[i].model;
    return &ported;
}
