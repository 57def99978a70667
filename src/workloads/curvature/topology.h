/* What a mesh's triangles say about its surface, whatever the positions. */
#ifndef WORKLOADS_CURVATURE_TOPOLOGY_H
#define WORKLOADS_CURVATURE_TOPOLOGY_H

#include "workloads/curvature/curvature.h"

typedef struct mesh_topology {
    int64_t edges;
    int64_t boundary_edges;    /* with one triangle */
    int64_t nonmanifold_edges; /* with three or more */
    int64_t unreferenced_vertices;
    int64_t pinched_vertices;    /* where sheets touch that share no edge there */
    int64_t collapsed_triangles; /* that name a vertex twice */
    int64_t first_nonmanifold, first_pinched, first_collapsed; /* a vertex of each, if any */
    int64_t components;
    int64_t euler; /* vertices in use - edges + triangles */
    /* The defects sum to this many times pi. Gauss-Bonnet says that it is 2 * euler. */
    int64_t defect_half_turns;

    bool manifold;
    /* Only for a manifold: */
    bool orientable;
    int64_t boundary_loops;
    int64_t genus; /* summed over the components; -1 unless it is an orientable manifold */
} mesh_topology;

#endif
