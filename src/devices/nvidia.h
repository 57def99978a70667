/* What an NVIDIA card's compute capability and name say about it. */
#ifndef DEVICES_NVIDIA_H
#define DEVICES_NVIDIA_H

#include "devices/info.h"

/* Sets the FMA lanes; they stay unknown for a capability that is not in the table. */
void nvidia_describe_lanes(int capability, device_info *info);

/* The most PCIe lanes that a board of that name is wired for. */
int nvidia_board_width(const char *name);

/* Whether the name is that of a large card for data centres, with all its f64 units. */
bool nvidia_is_large_card(const char *name);

/* The same of all the cards that the driver lists, if any, without starting it. `root` is as in
 * pci.h. */
bool nvidia_lists_large_cards(const char *root);

/* What BREAKEVEN_EMULATE_F64 asks for: f64 products on INT8 tensor cores. */
typedef enum f64_emulation { EMULATE_IF_FASTER, EMULATE_ALWAYS, EMULATE_NEVER } f64_emulation;
f64_emulation nvidia_f64_emulation(void);

/* What its 15 or more INT8 products cost in f16 ones, which are a quarter as fast on GeForce cards.
 */
enum { F16_PRODUCTS_FOR_F64 = 4 };

/* Whether our kernels turn to that by themselves on a CUDA device: where it is forced, or the card
 * has few f64 units. */
bool nvidia_emulates_f64(const device_info *info);

#endif
