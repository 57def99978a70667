#include "workloads/curvature/locality.h"

#include <stdlib.h>
#include <string.h>

#include "workloads/curvature/layout.h"

static uint32_t neighbour_count(const ring_graph *graph, uint32_t vertex) {
    const uint32_t code = graph->codes[vertex];
    return RING_LENGTH(code) - (RING_LENGTH(code) > 0 && !RING_IS_CLOSED(code));
}

/* Plays some stretches of the mesh through a small cache. A grid misses under once a vertex, and a
 * random order six times. */
bool locality_is_poor(const ring_graph *graph) {
    enum { STRETCHES = 32, STRETCH = 1024, LINES = 2048, POINTS_A_LINE = 4, MISSES_A_VERTEX = 3 };
    uint32_t lines[LINES] = {0};
    uint32_t vertices = 0;
    uint32_t misses = 0;
    for (uint64_t stretch = 0; stretch < STRETCHES; stretch++) {
        const uint32_t start = (uint32_t)(graph->count * stretch / STRETCHES);
        for (uint32_t v = start; v < MIN(start + STRETCH, graph->count); v++, vertices++)
            for (uint32_t i = 0; i < neighbour_count(graph, v); i++) {
                const uint32_t line = graph->neighbours[graph->first[v] + i] / POINTS_A_LINE;
                const uint32_t slot = line * 0x9E3779B1U / (UINT32_MAX / LINES + 1);
                misses += lines[slot] != line;
                lines[slot] = line;
            }
    }
    return misses > MISSES_A_VERTEX * vertices;
}

/* Ranks the vertices breadth first, which keeps each ring within three fronts. */
static void rank_vertices(const ring_graph *graph, uint32_t *ranks, uint32_t *queue) {
    enum { AHEAD = 8 };
    memset(ranks, 0xFF, graph->count * sizeof *ranks);
    uint32_t queued = 0;
    for (uint32_t next = 0, seed = 0; next < graph->count; next++) {
        if (next == queued) {
            while (ranks[seed] != UINT32_MAX)
                seed++;
            ranks[seed] = queued;
            queue[queued++] = seed;
        }
        /* Three loads in a row would each miss, so each is asked for a step before the next. */
        if (next + 3 * AHEAD < queued) {
            __builtin_prefetch(&graph->first[queue[next + 3 * AHEAD]]);
            __builtin_prefetch(&graph->codes[queue[next + 3 * AHEAD]]);
            __builtin_prefetch(&graph->neighbours[graph->first[queue[next + 2 * AHEAD]]]);
            const uint32_t soon = queue[next + AHEAD];
            for (uint32_t i = 0; i < neighbour_count(graph, soon); i++)
                __builtin_prefetch(&ranks[graph->neighbours[graph->first[soon] + i]]);
        }
        const uint32_t *ring = graph->neighbours + graph->first[queue[next]];
        for (uint32_t left = neighbour_count(graph, queue[next]); left > 0; left--, ring++)
            if (ranks[*ring] == UINT32_MAX) {
                ranks[*ring] = queued;
                queue[queued++] = *ring;
            }
    }
}

be_status locality_renumber(const ring_graph *graph, uint32_t *places, uint32_t *order,
                            be_error *error) {
    enum { BUCKET = 128 };
    uint32_t *filled = calloc(graph->count / BUCKET + 1, sizeof *filled);
    if (!filled)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory for adjacency");
    rank_vertices(graph, places, order);
    for (uint32_t v = 0; v < graph->count; v++) {
        const uint32_t which = places[v] / BUCKET;
        places[v] = which * BUCKET + filled[which]++;
        order[places[v]] = v;
    }
    free(filled);
    return BE_OK;
}
