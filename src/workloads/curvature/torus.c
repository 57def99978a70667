#include "workloads/curvature/torus.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "core/reals.h"

torus_grid torus_nearest(int64_t triangles) {
    const int64_t ideal = MAX(llround(sqrt((double)triangles / 4)), 3);
    torus_grid best = {3, 3};
    /* Outwards from the ideal width, so that it wins a tie. */
    for (int64_t step = 0; step <= ideal / 4 + 2; step++) {
        const int64_t segments = ideal + (step % 2 ? -(step + 1) / 2 : step / 2);
        const int64_t rings = (triangles + segments) / (2 * segments);
        if (segments >= 3 && rings >= 3 &&
            llabs(2 * rings * segments - triangles) <
                llabs(2 * best.rings * best.segments - triangles))
            best = (torus_grid){rings, segments};
    }
    return best;
}

static void fill_ring(torus_grid grid, uint64_t seed, int64_t ring, const be_problem *problem) {
    void *positions = problem->arrays[CURVATURE_POSITIONS].input;
    uint32_t *triangles = problem->arrays[CURVATURE_TRIANGLES].input;
    const double longitude = 2 * M_PI * ((double)ring + random_unit(seed, 0)) / (double)grid.rings;
    const double east = cos(longitude);
    const double north = sin(longitude);
    const int64_t here = ring * grid.segments;
    const int64_t ahead = (ring + 1) % grid.rings * grid.segments;
    for (int64_t segment = 0; segment < grid.segments; segment++) {
        const double latitude =
            2 * M_PI * ((double)segment + random_unit(seed, 1)) / (double)grid.segments;
        const double radius = TORUS_MAJOR_RADIUS + TORUS_MINOR_RADIUS * cos(latitude);
        const double point[3] = {radius * east, radius * north, TORUS_MINOR_RADIUS * sin(latitude)};
        const int64_t next = segment + 1 < grid.segments ? segment + 1 : 0;
        const int64_t corners[6] = {here + segment, ahead + segment, ahead + next,
                                    here + segment, ahead + next,    here + next};
        const size_t vertex = (size_t)(here + segment);
        for (size_t axis = 0; axis < 3; axis++)
            reals_set(positions, problem->precision, 3 * vertex + axis, point[axis]);
        for (size_t k = 0; k < 6; k++)
            triangles[6 * vertex + k] = (uint32_t)corners[k];
    }
}

void torus_fill(torus_grid grid, uint64_t seed, const be_problem *problem) {
#pragma omp parallel for schedule(static) if (grid.rings > 256)
    for (int64_t ring = 0; ring < grid.rings; ring++)
        fill_ring(grid, seed, ring, problem);
}
