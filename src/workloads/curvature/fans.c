/* Corner i of a vertex has two ends, 2 i and 2 i + 1: the other vertices of its triangle. Ends that
 * are the same neighbour lie on the same edge, and a fan is traced from one such end to its mate.
 */
#include "workloads/curvature/fans.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/random.h"

enum { SMALL_FAN = 12, LOOK_AHEAD = 48 };
static const uint32_t none = UINT32_MAX;

typedef struct corner_end {
    uint32_t neighbour;
    uint32_t uses; /* of the edge, on its first end; 0 on the others */
    uint32_t mate; /* another end on the edge, or none */
} corner_end;

/* One thread's working space. */
typedef struct tracer {
    const incidence *mesh;
    fan_totals totals;
    uint32_t small[SMALL_FAN];
    char *space;
    size_t space_bytes;
    corner_end *ends;
    uint32_t *slots, *neighbours;
    bool *reversed;
} tracer;

/* The usual case: a few triangles, wound alike, that close a ring. Each corner's successor is the
 * first that starts where it ends, so a cycle through all of them has no neighbour twice. */
static bool trace_small_ring(tracer *work, const uint32_t *corners, uint32_t count, fan *found) {
    uint32_t ends[SMALL_FAN][2];
    uint32_t successors[SMALL_FAN];
    for (uint32_t i = 0; i < count; i++)
        incidence_ends(work->mesh, corners[i], ends[i]);
    uint32_t higher = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t successor = none;
        for (uint32_t j = count; j-- > 0;)
            successor = ends[j][0] == ends[i][1] ? j : successor;
        if (successor == none || ends[i][0] == found->vertex)
            return false;
        successors[i] = successor;
        higher += ends[i][0] > found->vertex;
    }
    for (uint32_t i = 0, at = 0; i < count; i++) {
        work->small[i] = ends[at][0];
        at = successors[at];
        if ((at == 0) != (i == count - 1))
            return false;
    }
    *found = (fan){found->vertex, FAN_CLOSED, 2, count, work->small, NULL};
    work->totals.edges += higher;
    return true;
}

static bool make_room(tracer *work, size_t count, size_t slot_count) {
    const size_t bytes =
        2 * count * sizeof(corner_end) + (slot_count + count + 1) * sizeof(uint32_t) + count;
    char *space = memory_grow(work->space, &work->space_bytes, bytes, 1);
    if (!space)
        return false;
    work->space = space;
    work->ends = (corner_end *)space;
    work->slots = (uint32_t *)(work->ends + 2 * count);
    work->neighbours = work->slots + slot_count;
    work->reversed = (bool *)(work->neighbours + count + 1);
    return true;
}

/* Groups the ends by neighbour, in a hash table that holds the first end of each. */
static void match_ends(tracer *work, const uint32_t *corners, uint32_t count, size_t slot_count) {
    corner_end *ends = work->ends;
    for (size_t slot = 0; slot < slot_count; slot++)
        work->slots[slot] = none;
    for (uint32_t end = 0; end < 2 * count; end++) {
        uint32_t pair[2];
        incidence_ends(work->mesh, corners[end / 2], pair);
        const uint32_t neighbour = pair[end % 2];
        size_t slot = random_mix(neighbour) & (slot_count - 1);
        while (work->slots[slot] != none && ends[work->slots[slot]].neighbour != neighbour)
            slot = (slot + 1) & (slot_count - 1);
        const uint32_t first = work->slots[slot];
        ends[end] = (corner_end){neighbour, first == none, first};
        if (first == none) {
            work->slots[slot] = end;
        } else {
            ends[first].uses++;
            ends[first].mate = end;
        }
    }
}

/* Counts each edge at its lower vertex. Returns an end on the boundary, or else end 0. */
static uint32_t classify_edges(tracer *work, uint32_t count, fan *found) {
    uint32_t start = 0;
    bool collapsed = false;
    bool crowded = false;
    for (uint32_t end = 2 * count; end-- > 0;) {
        const corner_end *edge = &work->ends[end];
        const bool loop = edge->neighbour == found->vertex;
        const uint32_t uses = loop ? edge->uses / 2 : edge->uses; /* a loop has both ends here */
        collapsed = collapsed || loop;
        crowded = crowded || uses > 2;
        if (uses == 1) {
            start = found->half_turns == 2 || end % 2 == 0 ? end : start;
            found->half_turns = 1;
        }
        if (uses > 0 && edge->neighbour >= found->vertex) {
            work->totals.edges++;
            work->totals.boundary_edges += uses == 1;
            work->totals.nonmanifold_edges += uses > 2;
        }
    }
    const fan_kind manifold = found->half_turns == 1 ? FAN_OPEN : FAN_CLOSED;
    found->kind = crowded ? FAN_CROWDED : collapsed ? FAN_COLLAPSED : manifold;
    return start;
}

static void walk(tracer *work, uint32_t count, uint32_t start, fan *found) {
    const corner_end *ends = work->ends;
    uint32_t length = 0;
    uint32_t end = start;
    bool any_reversed = false;
    do {
        work->neighbours[length++] = ends[end].neighbour;
        work->neighbours[length] = ends[end ^ 1].neighbour;
        work->reversed[end / 2] = end % 2;
        any_reversed = any_reversed || end % 2;
        end = ends[end ^ 1].mate;
    } while (end != none && end != start);
    if (length < count) {
        found->kind = FAN_PINCHED;
        return;
    }
    found->length = length + (found->kind == FAN_OPEN);
    found->neighbours = work->neighbours;
    found->reversed = any_reversed ? work->reversed : NULL;
}

/* False if memory ran out. */
static bool trace_fan(tracer *work, uint32_t vertex, fan *found) {
    const incidence *mesh = work->mesh;
    const uint32_t *corners = mesh->corners + mesh->first[vertex];
    const uint32_t count = mesh->first[vertex + 1] - mesh->first[vertex];
    *found = (fan){.vertex = vertex};
    if (count == 0 || (count <= SMALL_FAN && trace_small_ring(work, corners, count, found)))
        return true;
    size_t slot_count = 4;
    while (slot_count < 3 * (size_t)count)
        slot_count *= 2;
    if (count > INT32_MAX || !make_room(work, count, slot_count))
        return false;
    match_ends(work, corners, count, slot_count);
    found->half_turns = 2;
    const uint32_t start = classify_edges(work, count, found);
    if (found->kind == FAN_OPEN || found->kind == FAN_CLOSED)
        walk(work, count, start, found);
    return true;
}

static bool visit_range(tracer *work, uint32_t start, uint32_t end, fan_visitor *visit,
                        void *context) {
    const incidence *mesh = work->mesh;
    uint32_t fetched = mesh->first[start];
    for (uint32_t vertex = start; vertex < end; vertex++) {
        const uint32_t wanted = MIN(mesh->first[vertex] + LOOK_AHEAD, mesh->first[end]);
        for (fetched = MAX(fetched, mesh->first[vertex]); fetched < wanted; fetched++)
            __builtin_prefetch(&mesh->triangles[mesh->corners[fetched]]);
        fan found;
        if (!trace_fan(work, vertex, &found))
            return false;
        work->totals.unused_vertices += found.kind == FAN_UNUSED;
        work->totals.pinched_vertices += found.kind == FAN_PINCHED;
        work->totals.half_turns += found.half_turns;
        visit(&found, context);
    }
    return true;
}

be_status fans_visit(const incidence *mesh, fan_visitor *visit, void *context, fan_totals *totals,
                     be_error *error) {
    enum { CHUNK = 2048 };
    bool complete = true;
    *totals = (fan_totals){0};
#pragma omp parallel num_threads(mesh->threads) reduction(&& : complete)
    {
        tracer work = {.mesh = mesh};
#pragma omp for schedule(guided)
        for (uint32_t start = 0; start < mesh->vertex_count; start += CHUNK)
            complete = complete && visit_range(&work, start, MIN(start + CHUNK, mesh->vertex_count),
                                               visit, context);
        free(work.space);
#pragma omp critical(fan_totals)
        {
            totals->edges += work.totals.edges;
            totals->boundary_edges += work.totals.boundary_edges;
            totals->nonmanifold_edges += work.totals.nonmanifold_edges;
            totals->unused_vertices += work.totals.unused_vertices;
            totals->pinched_vertices += work.totals.pinched_vertices;
            totals->half_turns += work.totals.half_turns;
        }
    }
    return complete ? BE_OK : BE_FAIL(error, BE_NO_MEMORY, "out of memory for adjacency");
}
