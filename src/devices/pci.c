#include "devices/pci.h"

#include <stdlib.h>

#include "core/text.h"

/* By generation: transfers a second on a lane, and the share of them that is data. */
static const struct {
    double transfers, data;
} generations[] = {
    {0, 0},
    {2.5e9, 8.0 / 10},
    {5e9, 8.0 / 10},
    {8e9, 128.0 / 130},
    {16e9, 128.0 / 130},
    {32e9, 128.0 / 130},
    {64e9, 242.0 / 256},
};

double pcie_bandwidth(int generation, int width) {
    if (generation < 0 || generation >= (int)COUNT_OF(generations))
        return 0;
    return generations[generation].transfers * generations[generation].data * width / 8;
}

/* The number that a file starts with; -1 if there is none, as in "Unknown". */
static double read_number(const device_info *info, const char *file) {
    char line[64];
    if (!info->pci[0] ||
        !text_read_line(line, sizeof line, "/sys/bus/pci/devices/%s/%s", info->pci, file))
        return -1;
    char *end = NULL;
    const double number = strtod(line, &end);
    return end == line ? -1 : number;
}

void pci_describe_node(device_info *info) {
    const double node = read_number(info, "numa_node");
    if (node >= 0)
        TEXT_SET(info->numa_node, "%.0f", node);
}

static int read_generation(const device_info *info, const char *file) {
    const double transfers = 1e9 * read_number(info, file);
    for (int i = 1; i < (int)COUNT_OF(generations); i++)
        if (generations[i].transfers == transfers)
            return i;
    return 0;
}

/* A function that has no link of its own reports a width of 0 or 255. */
static int read_width(const device_info *info, const char *file) {
    const double width = read_number(info, file);
    return width >= 1 && width <= 32 ? (int)width : 0;
}

void pci_describe_link(device_info *info) {
    info->pcie_generation = read_generation(info, "current_link_speed");
    info->pcie_width = read_width(info, "current_link_width");
    info->pcie_max_generation = read_generation(info, "max_link_speed");
    info->pcie_max_width = read_width(info, "max_link_width");
}
