#include "devices/nvidia.h"

/* FMA results a cycle on one multiprocessor, from the CUDA programming guide. */
static const struct {
    int capability, f32, f64;
} lanes[] = {
    {50, 128, 4},  {52, 128, 4},  {53, 128, 4},  {60, 64, 32},  {61, 128, 4},
    {62, 128, 4},  {70, 64, 32},  {72, 64, 2},   {75, 64, 2},   {80, 64, 32},
    {86, 128, 2},  {87, 128, 2},  {89, 128, 2},  {90, 128, 64}, {100, 128, 64},
    {103, 128, 2}, {110, 128, 2}, {120, 128, 2}, {121, 128, 2},
};

void nvidia_describe_lanes(int capability, device_info *info) {
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        if (lanes[i].capability == capability) {
            info->fma_lanes_f32 = lanes[i].f32;
            info->fma_lanes_f64 = lanes[i].f64;
        }
}
