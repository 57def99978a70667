/* The counts and the genus of surfaces whose topology is known. */
#include "core/random.h"
#include "support/surfaces.h"
#include "workloads/curvature/topology.h"
#include "workloads/curvature/variants.h"

static mesh_topology survey_and_free(test_surface *surface) {
    be_problem problem = surface_problem(surface, BE_F64);
    mesh_topology topology = {0};
    problem.arrays[CURVATURE_TOPOLOGY].output = &topology;
    assert_ok(job_compute(test_device(BE_OPENMP), &curvature_openmp_tuned, &problem, (be_block){0},
                          &error));
    problem.arrays[CURVATURE_TOPOLOGY].output = NULL;
    assert_ok(curvature_workload.check(&(be_job){.problem = &problem}, &(be_check){0}, &error));
    problem_free(&problem);
    surface_free(surface);
    return topology;
}

typedef enum seam { SEAM_OPEN, SEAM_STRAIGHT, SEAM_TWISTED } seam;

/* A square of quadrilaterals whose opposite sides may be glued. With a seed, about half of the
 * triangles are wound the other way. */
static void add_glued(test_surface *surface, seam across, seam down, uint64_t seed) {
    enum { SIDE = 60 };
    static uint32_t grid[SIDE + 1][SIDE + 1];
    for (int i = 0; i <= SIDE; i++)
        for (int j = 0; j <= SIDE; j++)
            if (j == SIDE && down != SEAM_OPEN)
                grid[i][j] = grid[i][0];
            else if (i == SIDE && across != SEAM_OPEN)
                grid[i][j] = grid[0][across == SEAM_TWISTED ? SIDE - j : j];
            else
                grid[i][j] = surface_add_vertex(surface, i, j, 0);
    for (int t = 0; t < 2 * SIDE * SIDE; t++) {
        const int i = t / 2 / SIDE;
        const int j = t / 2 % SIDE;
        const uint32_t ends[2] = {grid[i][j], grid[i + 1][j + 1]};
        const bool turn = (t % 2 == 1) != (seed && random_bits(seed, (uint64_t)t) % 2);
        surface_add_triangle(surface, ends[turn], t % 2 ? grid[i][j + 1] : grid[i + 1][j],
                             ends[!turn]);
    }
}

static void glued_squares(void **state) {
    (void)state;
    const struct {
        seam across, down;
        int64_t euler, loops, genus;
    } cases[] = {
        {SEAM_OPEN, SEAM_OPEN, 1, 1, 0},         /* disc */
        {SEAM_STRAIGHT, SEAM_OPEN, 0, 2, 0},     /* cylinder */
        {SEAM_TWISTED, SEAM_OPEN, 0, 1, -1},     /* Moebius strip */
        {SEAM_STRAIGHT, SEAM_STRAIGHT, 0, 0, 1}, /* torus */
        {SEAM_TWISTED, SEAM_STRAIGHT, 0, 0, -1}, /* Klein bottle */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (uint64_t seed = 0; seed < 3; seed++) {
            test_surface surface = {0};
            add_glued(&surface, cases[i].across, cases[i].down, seed);
            const mesh_topology found = survey_and_free(&surface);
            assert_true(found.manifold);
            assert_int_equal(found.components, 1);
            assert_int_equal(found.euler, cases[i].euler);
            assert_int_equal(found.defect_half_turns, 2 * cases[i].euler);
            assert_int_equal(found.boundary_loops, cases[i].loops);
            assert_int_equal(found.genus, cases[i].genus);
            assert_int_equal(found.orientable, cases[i].genus >= 0);
        }
}

static void several_components(void **state) {
    (void)state;
    test_surface surface = {0};
    add_glued(&surface, SEAM_STRAIGHT, SEAM_STRAIGHT, 0);
    surface_add_vertex(&surface, 0, 0, 0);
    surface_add_sphere(&surface, 2);
    surface_add_cone(&surface, 100000, 1, false, false);
    add_glued(&surface, SEAM_STRAIGHT, SEAM_STRAIGHT, 1);
    const mesh_topology found = survey_and_free(&surface);
    assert_int_equal(found.components, 4);
    assert_int_equal(found.unreferenced_vertices, 1);
    assert_int_equal(found.boundary_edges, 100000);
    assert_int_equal(found.euler, 3);
    assert_int_equal(found.genus, 2);
}

/* A pinch between closed sheets leaves Gauss-Bonnet true, and one between open sheets does not. */
static void pinched_vertices(void **state) {
    (void)state;
    test_surface surface = {0};
    surface_add_tetrahedron(&surface, surface_add_vertex(&surface, 0, 0, 0));
    surface_add_tetrahedron(&surface, 0);
    mesh_topology found = survey_and_free(&surface);
    assert_int_equal(found.pinched_vertices, 1);
    assert_int_equal(found.euler, 3);
    assert_int_equal(found.defect_half_turns, 6);
    assert_int_equal(found.genus, -1);

    for (int i = 0; i < 5; i++)
        surface_add_vertex(&surface, i, i * i, 0);
    surface_add_triangle(&surface, 0, 1, 2);
    surface_add_triangle(&surface, 0, 3, 4);
    found = survey_and_free(&surface);
    assert_int_equal(found.pinched_vertices, 1);
    assert_int_equal(found.euler, 1);
    assert_int_equal(found.defect_half_turns, 3);
}

static void crowded_edges_and_collapsed_triangles(void **state) {
    (void)state;
    test_surface surface = {0};
    surface_add_tetrahedron(&surface, surface_add_vertex(&surface, 0, 0, 0));
    surface_add_triangle(&surface, 0, 1, surface_add_vertex(&surface, 5, 5, 5));
    surface_add_triangle(&surface, 2, 2, 3);
    const mesh_topology found = survey_and_free(&surface);
    assert_false(found.manifold);
    assert_int_equal(found.edges, 6 + 2 + 1);
    assert_int_equal(found.boundary_edges, 2 + 1);
    assert_int_equal(found.nonmanifold_edges, 2);
    assert_int_equal(found.collapsed_triangles, 1);
    assert_int_equal(found.first_collapsed, 2);
    assert_int_equal(found.pinched_vertices, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glued_squares),
        cmocka_unit_test(several_components),
        cmocka_unit_test(pinched_vertices),
        cmocka_unit_test(crowded_edges_and_collapsed_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
