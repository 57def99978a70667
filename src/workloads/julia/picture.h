/* Colours for the counts. */
#ifndef WORKLOADS_JULIA_PICTURE_H
#define WORKLOADS_JULIA_PICTURE_H

#include "workloads/julia/julia.h"

/* Writes a red, a green and a blue byte for each count. Pixels that reach the limit are black. */
void julia_colour(const julia_shape *shape, const int32_t *counts, uint8_t *pixels);

#endif
