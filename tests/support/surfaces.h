/* Meshes made in memory. Each `surface_add_*` puts one more piece into a mesh that starts zeroed.
 */
#ifndef TESTS_SUPPORT_SURFACES_H
#define TESTS_SUPPORT_SURFACES_H

#include "support/variants.h"

typedef struct test_surface {
    double (*points)[3];
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
    size_t point_capacity, triangle_capacity;
} test_surface;

void surface_free(test_surface *surface);

uint32_t surface_add_vertex(test_surface *surface, double x, double y, double z);
void surface_add_triangle(test_surface *surface, uint32_t a, uint32_t b, uint32_t c);

/* A regular tetrahedron with edges of sqrt 8. Its first corner is an existing vertex. */
void surface_add_tetrahedron(test_surface *surface, uint32_t corner);

/* Returns the apex, at the origin. `count` rim vertices lie evenly on a circle of radius 1 at
 * `height`, or in turn above and below if `pleated`. An open cone lacks one triangle. */
uint32_t surface_add_cone(test_surface *surface, uint32_t count, double height, bool pleated,
                          bool open);

/* side x side vertices near a unit grid, up to `roughness` away. Each square gets one diagonal or
 * the other, so the valence goes from 4 to 8. */
void surface_add_terrain(test_surface *surface, uint32_t side, double roughness, uint64_t seed);

/* The unit sphere: an icosahedron whose triangles are quartered `levels` times. */
void surface_add_sphere(test_surface *surface, int levels);

/* The curvature problem, with its reference; for problem_free. */
be_problem surface_problem(const test_surface *surface, be_precision precision);
be_problem surface_problem_in_order(const test_surface *surface, be_precision precision,
                                    const char *vertex_order);

/* The same, solved by the variant and checked. */
be_problem surface_solve(const test_surface *surface, const variant_case *tested);

double solved_defect(const be_problem *problem, size_t vertex);
double solved_area(const be_problem *problem, size_t vertex);

#endif
