/* The Gaussian curvature of a triangle mesh, as an angle defect and an area for each vertex.
 *
 * The defect is 2 pi less the angles that meet at the vertex; pi less them if it ends an edge that
 * only one triangle uses; and 0 if no triangle uses it. The area is a third of its triangles'.
 *
 * `prepare` reads the triangles and nothing else, and `run` reads the positions and nothing else,
 * so one open job serves any number of position arrays. */
#ifndef WORKLOADS_CURVATURE_CURVATURE_H
#define WORKLOADS_CURVATURE_CURVATURE_H

#include "workloads/job.h"

C_BEGIN

/* Of vertices, and of triangles: it lets every table be indexed with 32 bits. */
enum { CURVATURE_MAX_COUNT = 1000000000 };

typedef struct curvature_shape {
    int64_t vertices, triangles;
    bool single_run; /* spares `prepare` the work that only many runs pay back */
} curvature_shape;

enum {
    CURVATURE_POSITIONS, /* x, y, z of each vertex */
    CURVATURE_TRIANGLES, /* three uint32_t vertex numbers each */
    CURVATURE_DEFECTS,
    CURVATURE_AREAS,
    CURVATURE_REFERENCE,
    CURVATURE_TOPOLOGY /* not an array: if its `output` is set, `prepare` puts a mesh_topology there
                        */
};

/* Sets the shape, the counts and the sizes of all arrays but the reference. The variants' `prepare`
 * gives BE_BAD_INPUT for a vertex number out of range or a mesh above CURVATURE_MAX_COUNT. */
void curvature_define(be_problem *problem, curvature_shape *shape);

/* BE_BAD_INPUT, with the vertex, for a coordinate that is not finite or so large that the length
 * of an edge might not be: above an eighth of the precision's largest number. */
be_status curvature_check_positions(const double *positions, int64_t vertices,
                                    be_precision precision, be_error *error);

extern const be_workload curvature_workload;

C_END

#endif
