#include "support/surfaces.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/reals.h"
#include "workloads/curvature/curvature.h"

void surface_free(test_surface *surface) {
    free(surface->points);
    free(surface->triangles);
    *surface = (test_surface){0};
}

uint32_t surface_add_vertex(test_surface *surface, double x, double y, double z) {
    surface->points = memory_grow(surface->points, &surface->point_capacity,
                                  surface->vertex_count + 1, sizeof *surface->points);
    REQUIRE(surface->points, "out of memory");
    memcpy(surface->points[surface->vertex_count], (double[]){x, y, z}, sizeof *surface->points);
    return surface->vertex_count++;
}

void surface_add_triangle(test_surface *surface, uint32_t a, uint32_t b, uint32_t c) {
    surface->triangles = memory_grow(surface->triangles, &surface->triangle_capacity,
                                     surface->triangle_count + 1, sizeof *surface->triangles);
    REQUIRE(surface->triangles, "out of memory");
    memcpy(surface->triangles[surface->triangle_count++], (uint32_t[]){a, b, c},
           sizeof *surface->triangles);
}

void surface_add_tetrahedron(test_surface *surface, uint32_t corner) {
    double at[3];
    memcpy(at, surface->points[corner], sizeof at);
    const uint32_t a = surface_add_vertex(surface, at[0], at[1] + 2, at[2] + 2);
    const uint32_t b = surface_add_vertex(surface, at[0] + 2, at[1], at[2] + 2);
    const uint32_t c = surface_add_vertex(surface, at[0] + 2, at[1] + 2, at[2]);
    surface_add_triangle(surface, corner, a, b);
    surface_add_triangle(surface, corner, b, c);
    surface_add_triangle(surface, corner, c, a);
    surface_add_triangle(surface, a, c, b);
}

uint32_t surface_add_cone(test_surface *surface, uint32_t count, double height, bool pleated,
                          bool open) {
    const uint32_t apex = surface_add_vertex(surface, 0, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        surface_add_vertex(surface, cos(2 * M_PI * i / count), sin(2 * M_PI * i / count),
                           pleated && i % 2 ? -height : height);
    for (uint32_t i = open; i < count; i++)
        surface_add_triangle(surface, apex, apex + 1 + i, apex + 1 + (i + 1) % count);
    return apex;
}

void surface_add_terrain(test_surface *surface, uint32_t side, double roughness, uint64_t seed) {
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const uint64_t draw = 4 * (uint64_t)surface->vertex_count;
            const uint32_t v =
                surface_add_vertex(surface, column + roughness * random_signed(seed, draw),
                                   row + roughness * random_signed(seed, draw + 1),
                                   roughness * random_signed(seed, draw + 2));
            if (row == 0 || column == 0)
                continue;
            const uint32_t square[4] = {v - side - 1, v - side, v, v - 1};
            const uint64_t k = random_bits(seed, draw + 3) % 2;
            surface_add_triangle(surface, square[k], square[k + 1], square[k + 2]);
            surface_add_triangle(surface, square[k], square[k + 2], square[(k + 3) % 4]);
        }
}

static uint32_t add_on_sphere(test_surface *surface, double x, double y, double z) {
    const double length = sqrt(x * x + y * y + z * z);
    return surface_add_vertex(surface, x / length, y / length, z / length);
}

/* `known` has six places for each vertex, for the middles of its edges to higher vertices. */
static uint32_t middle_of(test_surface *surface, uint32_t (*known)[6][2], uint32_t a, uint32_t b) {
    uint32_t(*place)[2] = known[MIN(a, b)];
    while ((*place)[0] != 0 && (*place)[0] != MAX(a, b))
        place++;
    if ((*place)[0] == 0) {
        const double *p = surface->points[a];
        const double *q = surface->points[b];
        (*place)[0] = MAX(a, b);
        (*place)[1] = add_on_sphere(surface, p[0] + q[0], p[1] + q[1], p[2] + q[2]);
    }
    return (*place)[1];
}

static void quarter_triangles(test_surface *surface, uint32_t first) {
    uint32_t(*known)[6][2] = calloc(surface->vertex_count, sizeof *known);
    REQUIRE(known, "out of memory");
    for (uint32_t t = first, end = surface->triangle_count; t < end; t++) {
        uint32_t corners[3];
        uint32_t middles[3];
        memcpy(corners, surface->triangles[t], sizeof corners);
        for (int k = 0; k < 3; k++)
            middles[k] = middle_of(surface, known, corners[k], corners[(k + 1) % 3]);
        for (int k = 0; k < 3; k++)
            surface_add_triangle(surface, corners[k], middles[k], middles[(k + 2) % 3]);
        memcpy(surface->triangles[t], middles, sizeof middles);
    }
    free(known);
}

void surface_add_sphere(test_surface *surface, int levels) {
    const uint32_t first = surface->triangle_count;
    const uint32_t north = add_on_sphere(surface, 0, 0, 1);
    const uint32_t south = add_on_sphere(surface, 0, 0, -1);
    const uint32_t belt = south + 1;
    for (uint32_t i = 0; i < 10; i++) {
        add_on_sphere(surface, cos(M_PI * i / 5), sin(M_PI * i / 5), i % 2 ? -0.5 : 0.5);
        const uint32_t near = belt + (i % 2 ? (i + 2) % 10 : i);
        const uint32_t far = belt + (i % 2 ? i : (i + 2) % 10);
        surface_add_triangle(surface, i % 2 ? south : north, near, far);
        surface_add_triangle(surface, belt + (i + 1) % 10, far, near);
    }
    for (int level = 0; level < levels; level++)
        quarter_triangles(surface, first);
}

be_problem surface_problem(const test_surface *surface, be_precision precision) {
    return surface_problem_in_order(surface, precision, "given");
}

be_problem surface_problem_in_order(const test_surface *surface, be_precision precision,
                                    const char *vertex_order) {
    const be_file file = {.name = "made up",
                          .rows = surface->vertex_count,
                          .columns = 3,
                          .values = (const double *)surface->points,
                          .triangle_count = surface->triangle_count,
                          .triangles = (const uint32_t *)surface->triangles};
    const be_request request = {
        .precision = precision, .options = {vertex_order}, .file_count = 1, .files = &file};
    return problem_make(&curvature_workload, &request);
}

be_problem surface_solve(const test_surface *surface, const variant_case *tested) {
    be_problem problem = surface_problem(surface, tested->precision);
    variant_compute(tested, &problem);
    be_check check = {0};
    assert_ok(curvature_workload.check(&(be_job){.problem = &problem}, &check, &error));
    return problem;
}

double solved_defect(const be_problem *problem, size_t vertex) {
    return reals_get(problem->arrays[CURVATURE_DEFECTS].output, problem->precision, vertex);
}

double solved_area(const be_problem *problem, size_t vertex) {
    return reals_get(problem->arrays[CURVATURE_AREAS].output, problem->precision, vertex);
}
