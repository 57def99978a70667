#ifndef WORKLOADS_VIEWSHED_FRACTAL_H
#define WORKLOADS_VIEWSHED_FRACTAL_H

#include "workloads/viewshed/viewshed.h"

/* Fills VIEWSHED_HEIGHTS with mountains, the highest of them under the observer. */
void viewshed_make_fractal(const be_problem *problem, uint64_t seed);

#endif
