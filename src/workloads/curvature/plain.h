/* The tables of the plain variants, which take two passes: angles for each face, then a sum for
 * each vertex. */
#ifndef WORKLOADS_CURVATURE_PLAIN_H
#define WORKLOADS_CURVATURE_PLAIN_H

#include "workloads/curvature/curvature.h"

C_BEGIN

#define PLAIN_FACE_PHASE "faces"
#define PLAIN_VERTEX_PHASE "vertices"

/* The tables are on the job's device. */
typedef struct plain_tables {
    uint32_t vertex_count, triangle_count;
    const uint32_t *triangles;
    const uint32_t *first, *corners; /* as in incidence.h */
    const uint8_t *half_turns;       /* as in fans.h */
    void *angles, *thirds;           /* between the passes: a real for each corner, and each face */
} plain_tables;

/* The tables are freed with the job. */
be_status plain_build(be_job *job, plain_tables *tables, be_error *error);

/* A `prepare` whose state is the tables alone. */
be_status plain_prepare(be_job *job, be_error *error);

C_END

#endif
