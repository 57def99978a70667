/* Every variant on generated meshes: its check, convergence, and what must not change a result. */
#include "core/random.h"
#include "core/reals.h"
#include "support/surfaces.h"
#include "workloads/curvature/rings.h"
#include "workloads/curvature/torus.h"

static void passes_its_check(const variant_case *tested) {
    const int64_t sizes[] = {1, 64, 130, 2050, 24000};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        be_request request = workload_request(&curvature_workload, tested->precision, sizes[i / 2]);
        request.options[0] = i % 2 ? "shuffled" : "given";
        variant_require_right(tested, &request);
    }
}

static double gaussian(const be_problem *problem, size_t vertex) {
    return solved_defect(problem, vertex) / solved_area(problem, vertex);
}

/* At the icosahedron's own twelve vertices a third of the triangles is not the right area at any
 * level, so it is the mean over the surface that converges. */
static double sphere_error(const variant_case *tested, int levels) {
    test_surface surface = {0};
    surface_add_sphere(&surface, levels);
    be_problem problem = surface_solve(&surface, tested);
    double error = 0;
    for (uint32_t v = 0; v < surface.vertex_count; v++)
        error += fabs(gaussian(&problem, v) - 1) * solved_area(&problem, v) / (4 * M_PI);
    problem_free(&problem);
    surface_free(&surface);
    return error;
}

/* The curvature of a torus is cos t / (r (R + r cos t)), where R + r cos t is the radius. */
static double torus_error(const variant_case *tested, int64_t triangles) {
    const be_request request = workload_request(&curvature_workload, tested->precision, triangles);
    be_problem problem = problem_make(&curvature_workload, &request);
    variant_compute(tested, &problem);
    const void *positions = problem.arrays[CURVATURE_POSITIONS].input;
    double worst = 0;
    for (size_t v = 0; v < (size_t)triangles / 2; v++) {
        const double radius = hypot(reals_get(positions, tested->precision, 3 * v),
                                    reals_get(positions, tested->precision, 3 * v + 1));
        const double cosine = (radius - TORUS_MAJOR_RADIUS) / TORUS_MINOR_RADIUS;
        const double error = fabs(gaussian(&problem, v) - cosine / (TORUS_MINOR_RADIUS * radius));
        worst = error <= worst ? worst : error;
    }
    problem_free(&problem);
    return worst;
}

/* Halving the edges quarters the error. */
static void converges_to_the_smooth_surface(const variant_case *tested) {
    double sphere = sphere_error(tested, 1);
    double torus = torus_error(tested, 400);
    for (int level = 2; level <= 3; level++) {
        const double finer_sphere = sphere_error(tested, level);
        const double finer_torus = torus_error(tested, 100 << (2 * level));
        assert_near(sphere / finer_sphere, 4, 1);
        assert_near(torus / finer_torus, 4, 1);
        sphere = finer_sphere;
        torus = finer_torus;
    }
    assert_near(sphere, 0, 0.01);
    assert_near(torus, 0, 0.02);
}

/* Boundaries, mixed valences and a hub. */
static test_surface mixed_surface(uint32_t side, uint64_t seed) {
    test_surface surface = {0};
    surface_add_terrain(&surface, side, 0.25, seed);
    surface_add_cone(&surface, 30, 0.5, true, seed % 2);
    surface_add_sphere(&surface, 1);
    return surface;
}

static void move_rigidly(test_surface *surface, uint64_t seed) {
    for (uint64_t axis = 0; axis < 3; axis++) {
        const double angle = M_PI * random_signed(seed, axis);
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            double *x = &surface->points[v][axis];
            double *y = &surface->points[v][(axis + 1) % 3];
            const double turned = *x * cos(angle) - *y * sin(angle);
            *y = *x * sin(angle) + *y * cos(angle);
            *x = turned + 3 * random_signed(seed, 3 + axis);
        }
    }
}

static void require_alike(const be_problem *a, size_t in_a, const be_problem *b, size_t in_b,
                          double roundoffs) {
    const double tolerance = roundoffs * precision_roundoff(a->precision);
    assert_near(solved_defect(a, in_a), solved_defect(b, in_b), tolerance);
    assert_near(solved_area(a, in_a), solved_area(b, in_b), tolerance);
}

/* The moved positions go into the job that is already open, whose triangles are gone. */
static void rigid_motion_changes_nothing(const variant_case *tested) {
    test_surface surface = mixed_surface(12, 1);
    be_problem still = surface_solve(&surface, tested);
    be_problem moving = surface_problem(&surface, tested->precision);
    be_job job;
    assert_ok(job_open(&job, tested->device, tested->variant, &moving, (be_block){0}, &error));
    free(moving.arrays[CURVATURE_TRIANGLES].input);
    moving.arrays[CURVATURE_TRIANGLES].input = NULL;
    for (uint64_t seed = 0; seed < 4; seed++) {
        move_rigidly(&surface, seed);
        for (uint32_t i = 0; i < 3 * surface.vertex_count; i++)
            reals_set(moving.arrays[CURVATURE_POSITIONS].input, tested->precision, i,
                      ldexp(surface.points[i / 3][i % 3], (int)seed));
        assert_ok(job_poison(&job, &error));
        assert_ok(job_run_from_host(&job, &error));
        for (uint32_t v = 0; v < surface.vertex_count; v++) {
            void *areas = moving.arrays[CURVATURE_AREAS].output;
            reals_set(areas, tested->precision, v, ldexp(solved_area(&moving, v), -2 * (int)seed));
            require_alike(&moving, v, &still, v, 1000);
        }
    }
    job_close(&job);
    problem_free(&still);
    problem_free(&moving);
    surface_free(&surface);
}

/* Vertices and triangles in another order, and each triangle from any corner, in either sense. */
static void renumbering_changes_nothing(const variant_case *tested) {
    const uint64_t prime = 7919; /* multiplying by it permutes any shorter list */
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_surface surface = mixed_surface(15, seed);
        test_surface other = mixed_surface(15, seed);
        const uint32_t count = surface.vertex_count;
        REQUIRE(count > 0 && count < prime && surface.triangle_count < prime, "not a permutation");
        for (uint32_t v = 0; v < count; v++)
            memcpy(other.points[v * prime % count], surface.points[v], sizeof *other.points);
        for (uint32_t t = 0; t < surface.triangle_count; t++) {
            const uint64_t start = random_bits(seed, t) % 3;
            const uint64_t step = 1 + random_bits(~seed, t) % 2;
            for (uint64_t k = 0; k < 3; k++)
                other.triangles[t * prime % surface.triangle_count][(start + k * step) % 3] =
                    (uint32_t)(surface.triangles[t][k] * prime % count);
        }
        be_problem before = surface_solve(&surface, tested);
        be_problem after = surface_solve(&other, tested);
        for (uint32_t v = 0; v < count; v++)
            require_alike(&before, v, &after, v * prime % count, 128);
        problem_free(&before);
        problem_free(&after);
        surface_free(&surface);
        surface_free(&other);
    }
}

static void same_bits_every_time(const variant_case *tested) {
    test_surface surface = mixed_surface(110, 5);
    be_problem first = surface_solve(&surface, tested);
    be_problem again = surface_problem(&surface, tested->precision);
    const int thread_counts[] = {1, 2, 7};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        variant_case other = *tested;
        const device_address address = {BE_OPENMP, .threads = thread_counts[i]};
        if (tested->variant->backend == BE_OPENMP)
            assert_ok(device_open(&address, &other.device, &error));
        variant_compute(&other, &again);
        if (other.device != tested->device)
            device_close(other.device);
        for (int array = CURVATURE_DEFECTS; array <= CURVATURE_AREAS; array++)
            assert_memory_equal(again.arrays[array].output, first.arrays[array].output,
                                first.arrays[array].bytes);
    }
    problem_free(&first);
    problem_free(&again);
    surface_free(&surface);
}

/* On a device with next to no cache, the tuned variants renumber a shuffled mesh. */
static void scattered_vertices_give_the_same_bits(const variant_case *tested) {
    const bool tuned = tested->variant->flags & BE_CONTENDER;
    test_surface surface = mixed_surface(tuned ? 170 : 10, 7);
    surface_add_vertex(&surface, 1, 2, 3);
    surface_add_terrain(&surface, 3, 0, 0);
    memset(surface.points[surface.vertex_count - 2], 0, 2 * sizeof *surface.points);
    be_problem ordered = surface_solve(&surface, tested);
    be_problem shuffled = surface_problem_in_order(&surface, tested->precision, "shuffled");
    const int64_t cache_bytes = tested->device->info.cache_bytes;
    tested->device->info.cache_bytes = 1;
    be_job job;
    assert_ok(job_open(&job, tested->device, tested->variant, &shuffled, (be_block){0}, &error));
    tested->device->info.cache_bytes = cache_bytes;
    if (tuned)
        assert_non_null(((const ring_tables *)job.state)->places);
    assert_ok(job_poison(&job, &error));
    assert_ok(job_run_from_host(&job, &error));
    assert_ok(curvature_workload.check(&job, &(be_check){0}, &error));
    const uint32_t *numbers = shuffled.arrays[CURVATURE_TRIANGLES].input;
    for (uint32_t i = 0; i < 3 * surface.triangle_count; i++)
        require_alike(&ordered, surface.triangles[i / 3][i % 3], &shuffled, numbers[i], 0);
    job_close(&job);
    problem_free(&ordered);
    problem_free(&shuffled);
    surface_free(&surface);
}

static void refuses_a_vertex_out_of_range(const variant_case *tested) {
    const be_request request = workload_request(&curvature_workload, tested->precision, 400);
    be_problem problem = problem_make(&curvature_workload, &request);
    ((uint32_t *)problem.arrays[CURVATURE_TRIANGLES].input)[3 * 399 + 2] = 200;
    assert_fails(job_compute(tested->device, tested->variant, &problem, (be_block){0}, &error),
                 BE_BAD_INPUT, "triangle 399 uses vertex 200");
    problem_free(&problem);
}

static void vertices_without_triangles(const variant_case *tested) {
    for (int64_t vertices = 0; vertices <= 3; vertices += 3) {
        double positions[9] = {0};
        double results[2][3] = {{1, 1, 1}, {1, 1, 1}};
        be_problem problem = {.precision = tested->precision};
        curvature_shape shape = {.vertices = vertices};
        curvature_define(&problem, &shape);
        problem.arrays[CURVATURE_POSITIONS].input = positions;
        problem.arrays[CURVATURE_DEFECTS].output = results[0];
        problem.arrays[CURVATURE_AREAS].output = results[1];
        variant_compute(tested, &problem);
        for (size_t v = 0; v < (size_t)vertices; v++)
            assert_true(solved_defect(&problem, v) == 0 && solved_area(&problem, v) == 0);
    }
}

int main(void) {
    const variant_test tests[] = {
        {"check", passes_its_check},
        {"convergence", converges_to_the_smooth_surface},
        {"rigid motion", rigid_motion_changes_nothing},
        {"renumbering", renumbering_changes_nothing},
        {"same bits", same_bits_every_time},
        {"scattered", scattered_vertices_give_the_same_bits},
        {"out of range", refuses_a_vertex_out_of_range},
        {"no triangles", vertices_without_triangles},
    };
    return run_on_variants(&curvature_workload, tests, COUNT_OF(tests));
}
