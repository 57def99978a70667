#include "devices/nvidia.h"
#include "core/text.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

/* Boards that fit an x16 slot and connect only some of its lanes, whatever their chip reports. */
static const struct {
    const char *model;
    int width;
} narrow_boards[] = {
    {"GeForce GT 710", 8},   {"GeForce GT 730", 8},   {"GeForce GT 1030", 4},
    {"GeForce RTX 3050", 8}, {"GeForce RTX 4060", 8}, {"GeForce RTX 5050", 8},
    {"GeForce RTX 5060", 8}, {"RTX 2000 Ada", 8},     {"RTX A400", 8},
    {"RTX A1000", 8},        {"NVIDIA A2", 8},
};

int nvidia_board_width(const char *name) {
    for (size_t i = 0; i < COUNT_OF(narrow_boards); i++) {
        const char *found = strstr(name, narrow_boards[i].model);
        const char *after = found ? found + strlen(narrow_boards[i].model) : NULL;
        if (after && (*after == '\0' || *after == ' '))
            return narrow_boards[i].width;
    }
    return 16;
}

bool nvidia_is_large_card(const char *name) {
    static const char *const models[] = {"A100", "H100", "H200", "B200"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const char *found = strstr(name, models[i]);
        if (found && found[strlen(models[i])] != '0') /* as in the RTX A1000 */
            return true;
    }
    return false;
}

bool nvidia_lists_large_cards(const char *root) {
    char pattern[PATH_MAX];
    TEXT_SET(pattern, "%s/proc/driver/nvidia/gpus/*/information", root);
    glob_t files = {0};
    bool large = glob(pattern, 0, NULL, &files) == 0;
    for (size_t i = 0; large && i < files.gl_pathc; i++) {
        char model[128];
        large = text_read_field(files.gl_pathv[i], "Model", model, sizeof model) &&
                nvidia_is_large_card(model);
    }
    globfree(&files);
    return large;
}

f64_emulation nvidia_f64_emulation(void) {
    const char *wanted = getenv("BREAKEVEN_EMULATE_F64");
    return wanted && strcmp(wanted, "always") == 0  ? EMULATE_ALWAYS
           : wanted && strcmp(wanted, "never") == 0 ? EMULATE_NEVER
                                                    : EMULATE_IF_FASTER;
}

bool nvidia_emulates_f64(const device_info *info) {
    const f64_emulation wanted = nvidia_f64_emulation();
    return info->capability >= 75 &&
           (wanted == EMULATE_IF_FASTER ? info->fma_lanes_f64 == 2 : wanted == EMULATE_ALWAYS);
}
