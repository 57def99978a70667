/* A counting sort without atomics. Each thread owns a range of vertices and reads, in order, the
 * blocks of triangles that reach into it, so the result does not depend on the threads. */
#include "workloads/curvature/incidence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

enum { BLOCK = 1024, AHEAD = 16, CORNERS_PER_THREAD = 1 << 15, MAX_THREADS = 64 };

typedef struct vertex_range {
    uint32_t low, high; /* both included */
} vertex_range;

int incidence_threads(const be_job *job) {
    return backend_on_host(job->device->backend) ? job->threads : job->device->host_threads;
}

/* Returns the highest vertex number of all. */
static uint32_t find_ranges(const incidence *mesh, vertex_range *blocks) {
    uint32_t highest = 0;
#pragma omp parallel for schedule(static) num_threads(mesh->threads) reduction(max : highest)
    for (uint32_t start = 0; start < mesh->corner_count; start += BLOCK) {
        const uint32_t end = MIN(start + BLOCK, mesh->corner_count);
        vertex_range range = {UINT32_MAX, 0};
        for (size_t corner = start; corner < end; corner++) {
            range.low = MIN(range.low, mesh->triangles[corner]);
            range.high = MAX(range.high, mesh->triangles[corner]);
        }
        blocks[start / BLOCK] = range;
        highest = MAX(highest, range.high);
    }
    return highest;
}

static be_status name_bad_corner(const incidence *mesh, be_error *error) {
    uint32_t corner = 0;
    while (mesh->triangles[corner] < mesh->vertex_count)
        corner++;
    return BE_FAIL(error, BE_BAD_INPUT,
                   "triangle %" PRIu32 " uses vertex %" PRIu32 ", which is out of range: there are "
                   "%" PRIu32 " vertices, counted from 0",
                   corner / 3, mesh->triangles[corner], mesh->vertex_count);
}

static uint32_t part_start(const incidence *mesh, int part) {
    return (uint32_t)((int64_t)mesh->vertex_count * part / mesh->threads);
}

/* Advances first[v + 1] for each corner of the part's vertices, after storing the corner there if
 * `place` is set. Returns how many corners that were. */
static uint32_t scan_part(const incidence *mesh, const vertex_range *blocks, int part, bool place) {
    const uint32_t low = part_start(mesh, part);
    const uint32_t count = part_start(mesh, part + 1) - low;
    const uint32_t *triangles = mesh->triangles;
    uint32_t *cursors = mesh->first + 1;
    uint32_t total = 0;
    for (uint32_t start = 0; start < mesh->corner_count; start += BLOCK) {
        if (blocks[start / BLOCK].high < low || blocks[start / BLOCK].low >= low + count)
            continue;
        /* Picked without a branch, which would be a coin toss on an unordered mesh. */
        uint32_t owned[BLOCK] = {0};
        uint32_t found = 0;
        const uint32_t end = MIN(start + BLOCK, mesh->corner_count);
        for (uint32_t corner = start; corner < end; corner++) {
            owned[found] = corner;
            found += triangles[corner] - low < count;
        }
        for (uint32_t i = 0; i < found; i++) {
            __builtin_prefetch(&cursors[triangles[owned[MIN(i + 2 * AHEAD, found - 1)]]]);
            if (place)
                __builtin_prefetch(
                    &mesh->corners[cursors[triangles[owned[MIN(i + AHEAD, found - 1)]]]], 1);
            const uint32_t at = cursors[triangles[owned[i]]]++;
            if (place)
                mesh->corners[at] = owned[i];
        }
        total += found;
    }
    return total;
}

static void sort_corners(const incidence *mesh, const vertex_range *blocks) {
    uint32_t *cursors = mesh->first + 1;
    uint32_t totals[MAX_THREADS];
    mesh->first[0] = 0;
#pragma omp parallel for schedule(static) num_threads(mesh->threads)
    for (int part = 0; part < mesh->threads; part++) {
        const uint32_t low = part_start(mesh, part);
        memset(cursors + low, 0, (part_start(mesh, part + 1) - low) * sizeof *cursors);
        totals[part] = scan_part(mesh, blocks, part, false);
    }
#pragma omp parallel for schedule(static) num_threads(mesh->threads)
    for (int part = 0; part < mesh->threads; part++) {
        uint32_t sum = 0;
        for (int earlier = 0; earlier < part; earlier++)
            sum += totals[earlier];
        const uint32_t end = part_start(mesh, part + 1);
        for (uint32_t v = part_start(mesh, part); v < end; v++) {
            const uint32_t count = cursors[v];
            cursors[v] = sum;
            sum += count;
        }
        scan_part(mesh, blocks, part, true);
    }
}

be_status incidence_build(const be_problem *problem, int threads, incidence *mesh,
                          be_error *error) {
    const curvature_shape *shape = problem->shape;
    *mesh = (incidence){0};
    if (shape->vertices > CURVATURE_MAX_COUNT || shape->triangles > CURVATURE_MAX_COUNT)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "the mesh has %" PRId64 " vertices and %" PRId64
                       " triangles; the limit is %d of each",
                       shape->vertices, shape->triangles, CURVATURE_MAX_COUNT);
    const uint32_t corners = 3 * (uint32_t)shape->triangles;
    const int worth = MIN((int)(corners / CORNERS_PER_THREAD) + 1, MAX_THREADS);
    *mesh = (incidence){.vertex_count = (uint32_t)shape->vertices,
                        .corner_count = corners,
                        .triangles = problem->arrays[CURVATURE_TRIANGLES].input,
                        .threads = MIN(threads, worth)};
    mesh->first = memory_allocate(sizeof(uint32_t) * (mesh->vertex_count + 1), "adjacency", error);
    mesh->corners = memory_allocate(sizeof(uint32_t) * corners, "adjacency", error);
    vertex_range *blocks =
        memory_allocate(sizeof *blocks * CEIL_DIV(corners, BLOCK), "adjacency", error);
    be_status status = mesh->first && mesh->corners && blocks ? BE_OK : BE_NO_MEMORY;
    if (status == BE_OK && corners > 0 && find_ranges(mesh, blocks) >= mesh->vertex_count)
        status = name_bad_corner(mesh, error);
    if (status == BE_OK)
        sort_corners(mesh, blocks);
    free(blocks);
    return status;
}

void incidence_free(incidence *mesh) {
    free(mesh->first);
    free(mesh->corners);
    *mesh = (incidence){0};
}
