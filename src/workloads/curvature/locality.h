/* A better numbering for a mesh whose neighbours lie far apart in memory. */
#ifndef WORKLOADS_CURVATURE_LOCALITY_H
#define WORKLOADS_CURVATURE_LOCALITY_H

#include "core/status.h"

/* Vertex v has neighbours from neighbours[first[v]], as many as its RING_CODE has corners. */
typedef struct ring_graph {
    uint32_t count;
    const uint8_t *codes;
    const uint32_t *first, *neighbours;
} ring_graph;

/* Whether going through the vertices in order misses the cache several times for each. */
bool locality_is_poor(const ring_graph *graph);

/* Gives vertex v the number places[v], and fills `order` with the inverse. The numbers of a
 * bucket go to vertices that are close on the surface, in their old order. So moving an array to
 * the new numbering, or back, is one sequential stream for each bucket and not a miss for each
 * item. */
be_status locality_renumber(const ring_graph *graph, uint32_t *places, uint32_t *order,
                            be_error *error);

#endif
