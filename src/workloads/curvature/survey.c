/* The fans give all that is local. Components, orientability and boundary loops come from joining
 * vertices into sets. */
#include "workloads/curvature/survey.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "workloads/curvature/topology.h"

/* Sets are trees of links, each a vertex number. `flip` on a link says that the fans of its two
 * vertices were traced in opposite senses. */
static const uint32_t flip = 1U << 31;

typedef struct survey {
    incidence mesh;
    fan_visitor *visit;
    void *context;
    uint32_t *links;
    bool *reversed;      /* for each corner, as in `fan` */
    uint32_t (*rims)[2]; /* the two boundary neighbours of each open fan */
    uint8_t *kinds;      /* fan_kind */
} survey;

static void note_fan(const fan *found, void *context) {
    const survey *work = context;
    const uint32_t vertex = found->vertex;
    const uint32_t first = work->mesh.first[vertex];
    work->links[vertex] = vertex;
    work->kinds[vertex] = (uint8_t)found->kind;
    if (found->kind == FAN_OPEN) {
        work->rims[vertex][0] = found->neighbours[0];
        work->rims[vertex][1] = found->neighbours[found->length - 1];
    }
    for (uint32_t i = first; found->reversed && i < work->mesh.first[vertex + 1]; i++)
        work->reversed[work->mesh.corners[i]] = found->reversed[i - first];
    work->visit(found, work->context);
}

/* The link from a vertex straight to its root. Halves the path on the way. */
static inline uint32_t find_root(uint32_t *links, uint32_t vertex) {
    uint32_t flipped = 0;
    while (links[vertex] != vertex) {
        const uint32_t link = links[links[vertex] & ~flip] ^ (links[vertex] & flip);
        links[vertex] = link;
        flipped ^= link & flip;
        vertex = link & ~flip;
    }
    return vertex | flipped;
}

/* Joins the sets of two results of find_root, and returns whether they were apart. `a` stays a
 * link to the root. */
static inline bool join(uint32_t *links, uint32_t *a, uint32_t b) {
    const uint32_t low = MIN(*a & ~flip, b & ~flip);
    const uint32_t high = MAX(*a & ~flip, b & ~flip);
    if (low == high)
        return false;
    links[high] = low | ((*a ^ b) & flip);
    *a = (*a & ~flip) == low ? *a : b;
    return true;
}

static void join_triangles(const survey *work, mesh_topology *topology) {
    enum { AHEAD = 48 };
    int64_t joins = 0;
    topology->orientable = true;
    for (size_t corner = 0; corner < work->mesh.corner_count; corner += 3) {
        const uint32_t *vertices = work->mesh.triangles + corner;
        const bool *reversed = work->reversed + corner;
        for (size_t k = AHEAD; k < AHEAD + 3 && corner + k < work->mesh.corner_count; k++)
            __builtin_prefetch(&work->links[vertices[k]]);
        uint32_t root = find_root(work->links, vertices[0]) ^ (reversed[0] ? flip : 0);
        for (int k = 1; k < 3; k++) {
            const uint32_t other = find_root(work->links, vertices[k]) ^ (reversed[k] ? flip : 0);
            if (other == (root ^ flip))
                topology->orientable = false;
            joins += join(work->links, &root, other);
        }
        if (vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0])
            if (topology->collapsed_triangles++ == 0)
                topology->first_collapsed = vertices[vertices[1] == vertices[2]];
    }
    topology->components = work->mesh.vertex_count - topology->unreferenced_vertices - joins;
}

/* On a manifold each boundary vertex has two boundary neighbours, so each loop can be walked. */
static int64_t count_loops(const survey *work) {
    int64_t loops = 0;
    for (uint32_t start = 0; start < work->mesh.vertex_count; start++) {
        loops += work->kinds[start] == FAN_OPEN;
        for (uint32_t vertex = start; work->kinds[vertex] == FAN_OPEN;) {
            work->kinds[vertex] = FAN_UNUSED;
            vertex = work->rims[vertex][work->kinds[work->rims[vertex][0]] != FAN_OPEN];
        }
    }
    return loops;
}

static int64_t first_of_kind(const survey *work, fan_kind kind) {
    const uint8_t *found = memchr(work->kinds, (int)kind, work->mesh.vertex_count);
    return found ? found - work->kinds : 0;
}

static be_status take_survey(survey *work, mesh_topology *topology, be_error *error) {
    const size_t vertices = work->mesh.vertex_count;
    const int64_t triangles = work->mesh.corner_count / 3;
    work->links = memory_allocate(vertices * sizeof *work->links, "adjacency", error);
    work->kinds = memory_allocate(vertices, "adjacency", error);
    /* Most meshes write to few pages of these two. */
    work->rims = calloc(vertices + 1, sizeof *work->rims);
    work->reversed = calloc(work->mesh.corner_count + 1, sizeof *work->reversed);
    if (!work->links || !work->kinds || !work->rims || !work->reversed)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory for adjacency");
    fan_totals totals;
    TRY(fans_visit(&work->mesh, note_fan, work, &totals, error));
    *topology = (mesh_topology){
        .edges = totals.edges,
        .boundary_edges = totals.boundary_edges,
        .nonmanifold_edges = totals.nonmanifold_edges,
        .unreferenced_vertices = totals.unused_vertices,
        .pinched_vertices = totals.pinched_vertices,
        .first_nonmanifold = first_of_kind(work, FAN_CROWDED),
        .first_pinched = first_of_kind(work, FAN_PINCHED),
        .euler = (int64_t)vertices - totals.unused_vertices - totals.edges + triangles,
        .defect_half_turns = totals.half_turns - triangles,
        .genus = -1,
    };
    join_triangles(work, topology);
    topology->manifold = topology->nonmanifold_edges == 0 && topology->pinched_vertices == 0 &&
                         topology->collapsed_triangles == 0;
    topology->orientable = topology->orientable && topology->manifold;
    if (topology->manifold)
        topology->boundary_loops = count_loops(work);
    if (topology->orientable)
        topology->genus = topology->components - (topology->euler + topology->boundary_loops) / 2;
    return BE_OK;
}

be_status survey_fans(const be_problem *problem, const incidence *mesh, fan_visitor *visit,
                      void *context, be_error *error) {
    mesh_topology *topology = problem->arrays[CURVATURE_TOPOLOGY].output;
    if (!topology)
        return fans_visit(mesh, visit, context, &(fan_totals){0}, error);
    survey work = {.mesh = *mesh, .visit = visit, .context = context};
    const be_status status = take_survey(&work, topology, error);
    free(work.links);
    free(work.reversed);
    free(work.rims);
    free(work.kinds);
    return status;
}
