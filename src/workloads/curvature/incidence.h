/* The corners that meet at each vertex. Corner 3 t + k is the k-th of triangle t. */
#ifndef WORKLOADS_CURVATURE_INCIDENCE_H
#define WORKLOADS_CURVATURE_INCIDENCE_H

#include "workloads/curvature/curvature.h"

typedef struct incidence {
    uint32_t vertex_count, corner_count;
    const uint32_t *triangles;
    uint32_t *first;   /* vertex v has corners[first[v]] up to, not including, first[v + 1] */
    uint32_t *corners; /* ascending for each vertex */
    int threads;       /* as many as the mesh is worth */
} incidence;

/* For the triangles of a problem. Call incidence_free after a failure too. */
be_status incidence_build(const be_problem *problem, int threads, incidence *mesh, be_error *error);
void incidence_free(incidence *mesh);

/* The host threads that a job's `prepare` may use. */
int incidence_threads(const be_job *job);

/* The two other vertices of a corner's triangle, in the triangle's own order. */
static inline void incidence_ends(const incidence *mesh, uint32_t corner, uint32_t ends[2]) {
    const uint32_t k = corner % 3;
    ends[0] = mesh->triangles[k == 2 ? corner - 2 : corner + 1];
    ends[1] = mesh->triangles[k == 0 ? corner + 2 : corner - 1];
}

#endif
