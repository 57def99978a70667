/* The generated mesh: a torus of radii 1 and 0.4, as a grid of quadrilaterals cut in two. */
#ifndef WORKLOADS_CURVATURE_TORUS_H
#define WORKLOADS_CURVATURE_TORUS_H

#include "workloads/curvature/curvature.h"

#define TORUS_MAJOR_RADIUS 1.0
#define TORUS_MINOR_RADIUS 0.4

/* It has rings * segments vertices, and twice as many triangles. */
typedef struct torus_grid {
    int64_t rings;    /* round the axis */
    int64_t segments; /* round the tube */
} torus_grid;

/* The grid, about twice as long as wide, that comes nearest to a number of triangles. */
torus_grid torus_nearest(int64_t triangles);

/* Fills the problem's positions and triangles. The seed turns the grid on the surface. */
void torus_fill(torus_grid grid, uint64_t seed, const be_problem *problem);

#endif
