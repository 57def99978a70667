/* How the triangles at each vertex hang together. */
#ifndef WORKLOADS_CURVATURE_FANS_H
#define WORKLOADS_CURVATURE_FANS_H

#include "workloads/curvature/incidence.h"

typedef enum fan_kind {
    FAN_UNUSED,
    FAN_CLOSED,    /* one ring of triangles all round */
    FAN_OPEN,      /* one strip of triangles, from a boundary edge to another */
    FAN_PINCHED,   /* several rings or strips, which share only the vertex */
    FAN_COLLAPSED, /* a triangle has the vertex twice */
    FAN_CROWDED    /* an edge has over two triangles */
} fan_kind;

typedef struct fan {
    uint32_t vertex;
    fan_kind kind;
    uint32_t half_turns; /* the angle sum, over pi, at which the defect is 0 */
    /* Closed and open fans: the neighbours in turn. Each two in a row span a corner, and in a
     * closed fan the last and the first do too. */
    uint32_t length;
    const uint32_t *neighbours;
    /* For each of the vertex's corners, in the incidence's order: whether its triangle is wound
     * against the order of `neighbours`. NULL if none is. */
    const bool *reversed;
} fan;

typedef struct fan_totals {
    int64_t edges, boundary_edges, nonmanifold_edges;
    int64_t unused_vertices, pinched_vertices;
    int64_t half_turns;
} fan_totals;

/* Called from several threads at once. It may overwrite its own vertex's corners. */
typedef void fan_visitor(const fan *found, void *context);

/* Visits every vertex, in time linear in the corners whatever the valence. */
be_status fans_visit(const incidence *mesh, fan_visitor *visit, void *context, fan_totals *totals,
                     be_error *error);

#endif
