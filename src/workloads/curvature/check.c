/* The reference shares only the list of corners with the variants. It takes an angle from the unit
 * edges a and b as 2 atan(|a - b| / |a + b|), and finds the boundary by sorting neighbours.
 *
 * With u the roundoff, an honest corner is off by a few u in angle, and by a few u of the product
 * of its edges in area, however thin its triangle. The tolerances add those up. */
#include "workloads/curvature/check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/reals.h"
#include "devices/cpu/topology.h"
#include "workloads/curvature/incidence.h"

typedef struct vertex_reference {
    double defect, area;
    double defect_tolerance, area_tolerance;
} vertex_reference;

typedef struct reference {
    int64_t euler; /* of the vertices in use */
    vertex_reference vertices[];
} reference;

size_t curvature_reference_bytes(const curvature_shape *shape) {
    return memory_bytes(shape->vertices + 1, 1, sizeof(vertex_reference));
}

typedef struct direction {
    double unit[3], length;
} direction;

static direction edge_between(const be_problem *problem, size_t from, size_t to) {
    const void *positions = problem->arrays[CURVATURE_POSITIONS].input;
    direction edge = {{0}, 0};
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        edge.unit[axis] = reals_get(positions, problem->precision, 3 * to + axis) -
                          reals_get(positions, problem->precision, 3 * from + axis);
        largest = MAX(largest, fabs(edge.unit[axis]));
    }
    if (largest == 0)
        return edge;
    double square = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        edge.unit[axis] /= largest;
        square += edge.unit[axis] * edge.unit[axis];
    }
    for (size_t axis = 0; axis < 3; axis++)
        edge.unit[axis] /= sqrt(square);
    edge.length = largest * sqrt(square);
    return edge;
}

typedef struct corner_sums {
    long double angles, areas, edge_products;
} corner_sums;

static void add_corner(direction a, direction b, corner_sums *sums) {
    if (a.length == 0 || b.length == 0) {
        sums->angles += a.length == b.length ? M_PI / 3 : M_PI / 2;
        return;
    }
    double apart = 0;
    double together = 0;
    for (int axis = 0; axis < 3; axis++) {
        apart += (a.unit[axis] - b.unit[axis]) * (a.unit[axis] - b.unit[axis]);
        together += (a.unit[axis] + b.unit[axis]) * (a.unit[axis] + b.unit[axis]);
    }
    const long double product = (long double)a.length * b.length;
    sums->angles += 2 * atan2(sqrt(apart), sqrt(together));
    sums->areas += product * sqrt(apart * together) / 12;
    sums->edge_products += product;
}

static int compare_vertices(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* `ends` has a vertex's neighbours, once for each triangle on the edge and twice if it is a loop.
 * Adds the edges that have no lower vertex to `edges`. */
static bool on_boundary(uint32_t vertex, uint32_t *ends, size_t count, int64_t *edges) {
    qsort(ends, count, sizeof *ends, compare_vertices);
    bool boundary = false;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && ends[end] == ends[start])
            end++;
        boundary = boundary || end - start == (ends[start] == vertex ? 2 : 1);
        *edges += ends[start] >= vertex;
    }
    return boundary;
}

static vertex_reference measure_vertex(const be_problem *problem, const incidence *mesh,
                                       uint32_t vertex, uint32_t *ends, int64_t *edges) {
    const size_t count = mesh->first[vertex + 1] - mesh->first[vertex];
    if (count == 0)
        return (vertex_reference){0};
    corner_sums sums = {0};
    for (size_t i = 0; i < count; i++) {
        incidence_ends(mesh, mesh->corners[mesh->first[vertex] + i], ends + 2 * i);
        add_corner(edge_between(problem, vertex, ends[2 * i]),
                   edge_between(problem, vertex, ends[2 * i + 1]), &sums);
    }
    const long double flat = on_boundary(vertex, ends, 2 * count, edges) ? M_PIl : 2 * M_PIl;
    const double u = precision_roundoff(problem->precision);
    const double underflow = problem->precision == BE_F32 ? (double)FLT_MIN : DBL_MIN;
    const double corners = (double)count;
    return (vertex_reference){.defect = (double)(flat - sums.angles),
                              .area = (double)sums.areas,
                              .defect_tolerance = u * (8 + 4 * corners + 4 * (double)sums.angles),
                              .area_tolerance =
                                  (double)(u * (2 * sums.edge_products + corners * sums.areas)) +
                                  corners * underflow};
}

static be_status measure_all(const be_problem *problem, const incidence *mesh, be_error *error) {
    reference *answer = problem->arrays[CURVATURE_REFERENCE].input;
    int64_t used = 0;
    int64_t edges = 0;
    bool complete = true;
#pragma omp parallel num_threads(mesh->threads) reduction(+ : used, edges) reduction(&& : complete)
    {
        uint32_t *ends = NULL;
        size_t capacity = 0;
#pragma omp for schedule(static)
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            const size_t count = mesh->first[v + 1] - mesh->first[v];
            uint32_t *grown = memory_grow(ends, &capacity, 2 * count, sizeof *ends);
            complete = complete && grown;
            if (!grown)
                continue;
            ends = grown;
            used += count > 0;
            answer->vertices[v] = measure_vertex(problem, mesh, v, ends, &edges);
        }
        free(ends);
    }
    answer->euler = used - edges + mesh->corner_count / 3;
    return complete ? BE_OK : BE_FAIL(error, BE_NO_MEMORY, "out of memory for the reference");
}

be_status curvature_make_reference(const be_problem *problem, be_error *error) {
    incidence mesh;
    be_status status =
        incidence_build(problem, cpu_topology_get()->info.usable_cores, &mesh, error);
    if (status == BE_OK)
        status = measure_all(problem, &mesh, error);
    incidence_free(&mesh);
    return status;
}

/* An area too large for the precision may be infinite. */
static double area_error(double got, const vertex_reference *want, be_precision precision) {
    const double largest = precision == BE_F32 ? (double)FLT_MAX : DBL_MAX;
    if (got == INFINITY)
        return want->area + want->area_tolerance >= largest ? 0 : INFINITY;
    return fabs(got - want->area);
}

be_status curvature_check(const be_job *job, be_check *check, be_error *error) {
    const be_problem *problem = job->problem;
    const curvature_shape *shape = problem->shape;
    const reference *answer = problem->arrays[CURVATURE_REFERENCE].input;
    const be_precision precision = problem->precision;
    double total = 0;
    double squares = 0;
    double worst_area = 0;
    check->error = 0;
    for (int64_t v = 0; v < shape->vertices; v++) {
        const vertex_reference *want = &answer->vertices[v];
        const double defect =
            reals_get(problem->arrays[CURVATURE_DEFECTS].output, precision, (size_t)v);
        const double area =
            reals_get(problem->arrays[CURVATURE_AREAS].output, precision, (size_t)v);
        const double defect_off = fabs(defect - want->defect);
        const double area_off = area_error(area, want, precision);
        check->error = MAX(check->error, defect_off);
        if (!(defect_off <= want->defect_tolerance))
            return BE_FAIL(error, BE_WRONG, "the defect of vertex %" PRId64 " is %.17g, not %.17g",
                           v, defect, want->defect);
        if (!(area_off <= want->area_tolerance))
            return BE_FAIL(error, BE_WRONG, "the area of vertex %" PRId64 " is %.17g, not %.17g", v,
                           area, want->area);
        total += defect;
        squares += defect_off * defect_off;
        if (area_off > worst_area * want->area && want->area > want->area_tolerance)
            worst_area = area_off / want->area;
    }
    be_add_fact(&check->metrics, "rms_error", "%.2g", sqrt(squares / (double)shape->vertices));
    be_add_fact(&check->metrics, "area_error", "%.2g", worst_area);
    be_add_fact(&check->metrics, "gauss_bonnet_residual", "%.2g",
                total - 2 * M_PI * (double)answer->euler);
    return BE_OK;
}
