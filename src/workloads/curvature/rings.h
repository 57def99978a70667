/* The adjacency of the tuned variants.
 *
 * Consecutive vertices form a slice, one in each lane of a vector or a warp. Row r of a slice holds
 * the r-th neighbour round each of its vertices; a ring shorter than the slice's longest repeats
 * its last neighbour. A vertex that is not manifold or has too many neighbours is a hub: it has an
 * empty ring, and a second pass overwrites its result from a list of its corners.
 *
 * A large mesh whose numbering scatters its rings gets a better one (locality.h), which the tables
 * are then in. Each run moves the positions to that numbering and the results back. */
#ifndef WORKLOADS_CURVATURE_RINGS_H
#define WORKLOADS_CURVATURE_RINGS_H

#include "workloads/curvature/curvature.h"
#include "workloads/curvature/layout.h"

C_BEGIN

typedef struct ring_arrays {
    void *positions, *defects, *areas;
} ring_arrays;

/* The tables are on the job's device. */
typedef struct ring_tables {
    uint32_t vertex_count, slice_count, row_count, hub_count;
    uint8_t *codes;       /* RING_CODE of each vertex, in whole slices */
    uint32_t *first_rows; /* of each slice, and the end of the last; a slice has at least one */
    uint32_t *rows;
    ring_hub *hubs;
    uint32_t *pairs;
    uint32_t *places;       /* each vertex's new number; NULL if the mesh keeps its own */
    ring_arrays renumbered; /* working space, if there are `places` */
} ring_tables;

/* Builds the tables for slices of `lanes` vertices. They are freed with the job. */
be_status rings_build(be_job *job, uint32_t lanes, ring_tables *tables, be_error *error);

/* The arrays that the rings and hubs refer to, for the `run` of a job. */
ring_arrays rings_arrays(const be_job *job, const ring_tables *tables);

C_END

#endif
