#include "analysis/device_card.h"

#include <math.h>

#include "analysis/ceiling.h"
#include "core/text.h"

/* The probes reach these shares of a data sheet's figures. */
card card_of_device(const record *r, const device_info *device) {
    const double of_arithmetic = 0.97e12;
    const double of_bandwidth = 0.9e9;
    const ceilings probed = device_ceilings(r, device->id);
    card c = {.f32_tflops = fmax(probed.fma[BE_F32] / of_arithmetic, 0),
              .f64_tflops = fmax(probed.fma[BE_F64] / of_arithmetic, 0),
              .tensor_f16_tflops = fmax(probed.tensor[BE_F32] / of_arithmetic, 0),
              .tensor_f64_tflops = fmax(probed.tensor[BE_F64] / of_arithmetic, 0),
              .memory_gb = (double)device->memory_bytes / 0x1p30,
              .bandwidth_gb_s = fmax(probed.memory / of_bandwidth, 0),
              .pcie_generation = device->pcie_slot_generation,
              .pcie_lanes = device->pcie_max_width,
              .link_gb_s = fmax(probed.link / 1e9, 0)};
    /* A run in one precision has probed only that. */
    const double a_lane = 2e-12 * device->clock_hz * device->units;
    c.f32_tflops = c.f32_tflops > 0 ? c.f32_tflops : a_lane * device->fma_lanes_f32;
    c.f64_tflops = c.f64_tflops > 0 ? c.f64_tflops : a_lane * device->fma_lanes_f64;
    c.bandwidth_gb_s = c.bandwidth_gb_s > 0 ? c.bandwidth_gb_s : device->bandwidth / 1e9;
    TEXT_SET(c.name, "%s", device->name);
    return c;
}
