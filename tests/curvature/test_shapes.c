/* Every variant on meshes whose curvature is known, the awkward ones above all. Each mesh also goes
 * through the workload's check. */
#include "core/random.h"
#include "support/surfaces.h"
#include "workloads/curvature/curvature.h"

static double roundoffs(const variant_case *tested, double count) {
    return count * precision_roundoff(tested->precision);
}

static void finish(test_surface *surface, be_problem *problem) {
    problem_free(problem);
    surface_free(surface);
}

static void tetrahedron_and_flat_patch(const variant_case *tested) {
    test_surface surface = {0};
    surface_add_terrain(&surface, 3, 0, 1);
    const uint32_t unused = surface_add_vertex(&surface, 7, 8, 9);
    const uint32_t tip = surface_add_vertex(&surface, 1, 1, 1);
    surface_add_tetrahedron(&surface, tip);
    be_problem problem = surface_solve(&surface, tested);
    double patch_area = 0;
    for (uint32_t v = 0; v < 9; v++) {
        const bool corner = v % 2 == 0 && v != 4;
        assert_near(solved_defect(&problem, v), corner ? M_PI / 2 : 0, roundoffs(tested, 16));
        patch_area += solved_area(&problem, v);
    }
    assert_near(patch_area, 4, roundoffs(tested, 16));
    assert_near(solved_defect(&problem, unused), 0, 0);
    assert_near(solved_area(&problem, unused), 0, 0);
    for (uint32_t v = tip; v < tip + 4; v++) {
        assert_near(solved_defect(&problem, v), M_PI, roundoffs(tested, 16));
        assert_near(solved_area(&problem, v), 2 * sqrt(3), roundoffs(tested, 16));
    }
    finish(&surface, &problem);
}

/* The angle between two neighbouring spokes of surface_add_cone. */
static double spoke_angle(uint32_t count, double height, bool pleated) {
    const double half_chord = hypot(sin(M_PI / count), pleated ? height : 0);
    return 2 * asin(half_chord / hypot(1, height));
}

/* Pleats take the angle sum through many half turns. */
static void cones_of_every_valence(const variant_case *tested) {
    enum { MOST = 40 };
    for (int kind = 0; kind < 4; kind++) {
        const bool pleated = kind & 1;
        const bool open = kind & 2;
        const uint32_t step = pleated ? 2 : 1;
        test_surface surface = {0};
        uint32_t apexes[MOST + 1];
        for (uint32_t count = 2 + step; count <= MOST; count += step)
            apexes[count] = surface_add_cone(&surface, count, 2, pleated, open);
        be_problem problem = surface_solve(&surface, tested);
        for (uint32_t count = 2 + step; count <= MOST; count += step)
            assert_near(solved_defect(&problem, apexes[count]),
                        (open ? 1 : 2) * M_PI - (count - open) * spoke_angle(count, 2, pleated),
                        roundoffs(tested, 16 * count));
        finish(&surface, &problem);
    }
}

/* An uncompensated f32 sum of these angles is off by a hundredth. */
static void valence_of_a_hundred_thousand(const variant_case *tested) {
    enum { COUNT = 100000 };
    test_surface surface = {0};
    const uint32_t apex = surface_add_cone(&surface, COUNT, 0.5, false, false);
    be_problem problem = surface_solve(&surface, tested);
    const double angle = spoke_angle(COUNT, 0.5, false);
    assert_near(solved_defect(&problem, apex), 2 * M_PI - COUNT * angle, roundoffs(tested, 4000));
    assert_near(solved_area(&problem, apex), COUNT * 1.25 * sin(angle) / 6,
                roundoffs(tested, 4000));
    finish(&surface, &problem);
}

static void triangles_without_area(const variant_case *tested) {
    const struct {
        double x[3], angles[3];
    } lines[] = {
        {{0, 1, 3}, {0, M_PI, 0}},
        {{2, 2, 5}, {M_PI / 2, M_PI / 2, 0}},
        {{5, 2, 2}, {0, M_PI / 2, M_PI / 2}},
        {{4, 4, 4}, {M_PI / 3, M_PI / 3, M_PI / 3}},
    };
    test_surface surface = {0};
    for (uint32_t t = 0; t < COUNT_OF(lines); t++) {
        for (int k = 0; k < 3; k++)
            surface_add_vertex(&surface, lines[t].x[k], 2 * lines[t].x[k], -lines[t].x[k]);
        surface_add_triangle(&surface, 3 * t, 3 * t + 1, 3 * t + 2);
    }
    be_problem problem = surface_solve(&surface, tested);
    for (uint32_t v = 0; v < surface.vertex_count; v++) {
        assert_near(solved_defect(&problem, v), M_PI - lines[v / 3].angles[v % 3],
                    roundoffs(tested, 8));
        assert_near(solved_area(&problem, v), 0, 0);
    }
    finish(&surface, &problem);
}

/* With every vertex on one of five points of a line, each angle is 0, pi or a convention, and the
 * product of a ring stays on the axis where half turns are counted. */
static void mesh_crushed_to_a_line(const variant_case *tested) {
    test_surface surface = {0};
    surface_add_terrain(&surface, 40, 0, 2);
    for (uint32_t v = 0; v < surface.vertex_count; v++) {
        const double along = (double)(random_bits(3, v) % (v % 1000 < 500 ? 5 : 500));
        memcpy(surface.points[v], (double[]){along, 0, -along}, sizeof *surface.points);
    }
    be_problem problem = surface_solve(&surface, tested);
    double total = 0;
    for (uint32_t v = 0; v < surface.vertex_count; v++)
        total += solved_defect(&problem, v);
    assert_near(total, 2 * M_PI, roundoffs(tested, 16 * surface.vertex_count));
    finish(&surface, &problem);
}

/* A plane squeezed along one axis, by as much as the precision can hold, is still flat. */
static void slivers(const variant_case *tested) {
    enum { SIDE = 9 };
    const int most = tested->precision == BE_F32 ? 36 : 300;
    for (int digits = 3; digits <= most; digits += digits < 12 ? 3 : most / 6) {
        test_surface surface = {0};
        surface_add_terrain(&surface, SIDE, digits % 2 ? 0.2 : 0, (uint64_t)digits);
        for (uint32_t v = 0; v < surface.vertex_count; v++) {
            surface.points[v][1] *= pow(10, -digits);
            surface.points[v][2] = 0;
        }
        be_problem problem = surface_solve(&surface, tested);
        for (uint32_t v = SIDE; v < SIDE * (SIDE - 1); v++)
            if (v % SIDE != 0 && v % SIDE != SIDE - 1)
                assert_near(solved_defect(&problem, v), 0, roundoffs(tested, 32));
        finish(&surface, &problem);
    }
}

/* Even where the areas overflow or vanish. */
static void defects_do_not_depend_on_scale(const variant_case *tested) {
    test_surface surface = {0};
    surface_add_terrain(&surface, 7, 0.3, 4);
    surface_add_cone(&surface, 20, 1, true, false);
    be_problem unscaled = surface_solve(&surface, tested);
    const int most = tested->precision == BE_F32 ? 120 : 1000;
    for (int power = -most + most / 5, before = 0; power <= most; power += most / 10) {
        for (uint32_t i = 0; i < 3 * surface.vertex_count; i++)
            surface.points[i / 3][i % 3] = ldexp(surface.points[i / 3][i % 3], power - before);
        before = power;
        be_problem scaled = surface_solve(&surface, tested);
        for (uint32_t v = 0; v < surface.vertex_count; v++)
            assert_near(solved_defect(&scaled, v), solved_defect(&unscaled, v),
                        roundoffs(tested, 128));
        problem_free(&scaled);
    }
    finish(&surface, &unscaled);
}

static void vertices_that_are_not_manifold(const variant_case *tested) {
    test_surface surface = {0};
    const uint32_t pinch = surface_add_vertex(&surface, 0, 0, 0);
    for (int i = 0; i < 3; i++)
        surface_add_tetrahedron(&surface, pinch);
    /* Three right-angled pages on one spine, and two that touch at a corner. */
    const uint32_t spine = surface_add_vertex(&surface, 0, 0, 0);
    const uint32_t top = surface_add_vertex(&surface, 0, 0, 1);
    const uint32_t knot = surface_add_vertex(&surface, 0, 0, 0);
    for (int i = 0; i < 3; i++)
        surface_add_triangle(&surface, spine, top, surface_add_vertex(&surface, i, 1, 0));
    for (int sign = -1; sign <= 1; sign += 2) {
        const uint32_t wing = surface_add_vertex(&surface, sign, 0, 0);
        surface_add_triangle(&surface, knot, wing, surface_add_vertex(&surface, sign, sign, 0));
    }
    be_problem problem = surface_solve(&surface, tested);
    assert_near(solved_defect(&problem, pinch), -M_PI, roundoffs(tested, 32));
    assert_near(solved_defect(&problem, spine), -M_PI / 2, roundoffs(tested, 16));
    assert_near(solved_defect(&problem, knot), M_PI / 2, roundoffs(tested, 16));
    finish(&surface, &problem);
}

/* Triangles thrown at a few vertices: repeated, reversed, with a vertex twice. */
static void random_soups(const variant_case *tested) {
    test_surface surface = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        const uint32_t first = surface.vertex_count;
        const uint32_t count = (uint32_t)(1 + seed % 7);
        for (uint64_t i = 0; i < 3 * (uint64_t)count; i += 3)
            surface_add_vertex(&surface, random_signed(seed, i), random_signed(seed, i + 1),
                               random_signed(seed, i + 2));
        for (uint64_t i = 0; i <= 3 * (seed % 11); i += 3)
            surface_add_triangle(&surface, first + (uint32_t)(random_bits(~seed, i) % count),
                                 first + (uint32_t)(random_bits(~seed, i + 1) % count),
                                 first + (uint32_t)(random_bits(~seed, i + 2) % count));
    }
    be_problem problem = surface_solve(&surface, tested);
    finish(&surface, &problem);
}

int main(void) {
    const variant_test tests[] = {
        {"closed forms", tetrahedron_and_flat_patch},
        {"cones", cones_of_every_valence},
        {"high valence", valence_of_a_hundred_thousand},
        {"no area", triangles_without_area},
        {"crushed", mesh_crushed_to_a_line},
        {"slivers", slivers},
        {"scales", defects_do_not_depend_on_scale},
        {"not manifold", vertices_that_are_not_manifold},
        {"soups", random_soups},
    };
    return run_on_variants(&curvature_workload, tests, COUNT_OF(tests));
}
