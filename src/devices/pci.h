/* What the kernel knows of the card at info->pci, whoever made it. */
#ifndef DEVICES_PCI_H
#define DEVICES_PCI_H

#include "devices/info.h"

void pci_describe_node(device_info *info);
void pci_describe_link(device_info *info);

/* B/s each way after the line code, before packet headers; 0 for an unknown generation. */
double pcie_bandwidth(int generation, int width);

#endif
