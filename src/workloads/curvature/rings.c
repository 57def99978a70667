#include "workloads/curvature/rings.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "workloads/curvature/locality.h"
#include "workloads/curvature/survey.h"

typedef struct builder {
    incidence mesh;  /* the corners of a vertex that has a ring are replaced by its neighbours */
    uint32_t *last;  /* the one neighbour that an open ring has beyond its corners */
    uint32_t *order; /* the old number of each vertex; NULL if they are not renumbered */
    uint32_t lanes;
    uint32_t pair_count;
    ring_tables host;
} builder;

static void note_fan(const fan *found, void *context) {
    const builder *build = context;
    const uint32_t length = found->length <= RING_MAX_LENGTH ? found->length : 0;
    build->host.codes[found->vertex] = (uint8_t)RING_CODE(length, found->half_turns);
    if (length == 0)
        return;
    const uint32_t kept = length - (found->kind == FAN_OPEN);
    memcpy(build->mesh.corners + build->mesh.first[found->vertex], found->neighbours,
           kept * sizeof(uint32_t));
    if (found->kind == FAN_OPEN)
        build->last[found->vertex] = found->neighbours[kept];
}

static uint32_t old_number(const builder *build, uint32_t vertex) {
    return build->order ? build->order[vertex] : vertex;
}

static uint32_t new_number(const builder *build, uint32_t vertex) {
    return build->order ? build->host.places[vertex] : vertex;
}

static bool is_hub(uint8_t code) {
    return code != 0 && RING_LENGTH(code) == 0;
}

static void measure_slices(builder *build) {
    ring_tables *host = &build->host;
    uint32_t hub_count = 0;
    uint32_t pair_count = 0;
#pragma omp parallel for schedule(static) num_threads(build->mesh.threads)                         \
    reduction(+ : hub_count, pair_count)
    for (uint32_t slice = 0; slice < host->slice_count; slice++) {
        uint32_t longest = 1;
        for (uint32_t v = slice * build->lanes; v < (slice + 1) * build->lanes; v++) {
            longest = MAX(longest, RING_LENGTH((uint32_t)host->codes[v]));
            if (is_hub(host->codes[v])) {
                const uint32_t *first = build->mesh.first + old_number(build, v);
                hub_count++;
                pair_count += first[1] - first[0];
            }
        }
        host->first_rows[slice + 1] = longest;
    }
    host->first_rows[0] = 0;
    for (uint32_t slice = 0; slice < host->slice_count; slice++)
        host->first_rows[slice + 1] += host->first_rows[slice];
    host->hub_count = hub_count;
    build->pair_count = pair_count;
    host->row_count = host->first_rows[host->slice_count];
}

static void fill_slice(const builder *build, uint32_t slice) {
    const ring_tables *host = &build->host;
    const size_t lanes = build->lanes;
    const uint32_t height = host->first_rows[slice + 1] - host->first_rows[slice];
    uint32_t *column = host->rows + host->first_rows[slice] * lanes;
    for (uint32_t v = slice * build->lanes; v < (slice + 1) * build->lanes; v++, column++) {
        const uint32_t length = RING_LENGTH((uint32_t)host->codes[v]);
        const bool open = length > 0 && !RING_IS_CLOSED(host->codes[v]);
        uint32_t neighbour = MIN(v, host->vertex_count - 1);
        const uint32_t old = old_number(build, neighbour);
        const uint32_t *ring = build->mesh.corners + build->mesh.first[old];
        uint32_t row = 0;
        for (; row < length - open; row++)
            column[row * lanes] = neighbour = new_number(build, ring[row]);
        for (; row < height; row++)
            column[row * lanes] = open ? new_number(build, build->last[old]) : neighbour;
    }
}

static void fill_hubs(const builder *build) {
    const ring_tables *host = &build->host;
    const incidence *mesh = &build->mesh;
    uint32_t pair = 0;
    for (uint32_t v = 0, hub = 0; hub < host->hub_count; v++) {
        if (!is_hub(host->codes[v]))
            continue;
        const uint32_t *first = mesh->first + old_number(build, v);
        host->hubs[hub++] =
            (ring_hub){v, RING_HALF_TURNS((uint32_t)host->codes[v]), pair, first[1] - first[0]};
        for (uint32_t i = first[0]; i < first[1]; i++) {
            uint32_t *ends = host->pairs + 2 * (size_t)pair++;
            incidence_ends(mesh, mesh->corners[i], ends);
            ends[0] = new_number(build, ends[0]);
            ends[1] = new_number(build, ends[1]);
        }
    }
}

/* A table is filled where it will be used if that is host memory, and otherwise in a copy. */
typedef struct table {
    void *host, *device;
    size_t bytes;
} table;

enum { CODES, FIRST_ROWS, ROWS, HUBS, PAIRS, PLACES, TABLE_COUNT };

static be_status open_table(be_job *job, table *opened, size_t bytes, be_error *error) {
    TRY(job_allocate(job, bytes, NULL, &opened->device, error));
    opened->bytes = bytes;
    opened->host = backend_on_host(job->device->backend)
                       ? opened->device
                       : memory_allocate(bytes, "adjacency", error);
    return opened->host ? BE_OK : BE_NO_MEMORY;
}

static be_status trace_rings(be_job *job, builder *build, table *tables, be_error *error) {
    ring_tables *host = &build->host;
    TRY(incidence_build(job->problem, incidence_threads(job), &build->mesh, error));
    host->vertex_count = build->mesh.vertex_count;
    host->slice_count = CEIL_DIV(host->vertex_count, build->lanes);
    build->last = memory_allocate(sizeof(uint32_t) * host->vertex_count, "adjacency", error);
    if (!build->last)
        return BE_NO_MEMORY;
    TRY(open_table(job, &tables[CODES], (size_t)host->slice_count * build->lanes, error));
    TRY(open_table(job, &tables[FIRST_ROWS], sizeof(uint32_t) * (host->slice_count + 1), error));
    host->codes = tables[CODES].host;
    host->first_rows = tables[FIRST_ROWS].host;
    memset(host->codes + host->vertex_count, 0, tables[CODES].bytes - host->vertex_count);
    return survey_fans(job->problem, &build->mesh, note_fan, build, error);
}

/* Not while the positions stay in the cache, of which a CPU's cores share out and reach less. */
static bool may_repay_renumbering(const be_job *job) {
    const curvature_shape *shape = job->problem->shape;
    const device_info *info = &job->device->info;
    const int64_t cached = info->cache_bytes / (info->kind == DEVICE_CPU ? 8 : 1);
    return !shape->single_run && job->problem->arrays[CURVATURE_POSITIONS].bytes > (size_t)cached;
}

static be_status renumber_if_scattered(be_job *job, builder *build, table *tables,
                                       be_error *error) {
    ring_tables *host = &build->host;
    const be_array *arrays = job->problem->arrays;
    const uint32_t count = host->vertex_count;
    const ring_graph graph = {count, host->codes, build->mesh.first, build->mesh.corners};
    if (!may_repay_renumbering(job) || !locality_is_poor(&graph))
        return BE_OK;
    TRY(open_table(job, &tables[PLACES], sizeof(uint32_t) * count, error));
    host->places = tables[PLACES].host;
    build->order = memory_allocate((sizeof(uint32_t) + 1) * count, "adjacency", error);
    if (!build->order)
        return BE_NO_MEMORY;
    TRY(locality_renumber(&graph, host->places, build->order, error));
    const uint8_t *old_codes = memcpy(build->order + count, host->codes, count);
#pragma omp parallel for schedule(static) num_threads(build->mesh.threads)
    for (uint32_t v = 0; v < count; v++)
        host->codes[v] = old_codes[build->order[v]];
    ring_arrays *space = &host->renumbered;
    TRY(job_allocate(job, arrays[CURVATURE_POSITIONS].bytes, NULL, &space->positions, error));
    TRY(job_allocate(job, arrays[CURVATURE_DEFECTS].bytes, NULL, &space->defects, error));
    return job_allocate(job, arrays[CURVATURE_AREAS].bytes, NULL, &space->areas, error);
}

static be_status lay_out(be_job *job, builder *build, table *tables, be_error *error) {
    ring_tables *host = &build->host;
    const size_t row_bytes = sizeof(uint32_t) * build->lanes;
    TRY(renumber_if_scattered(job, build, tables, error));
    measure_slices(build);
    TRY(open_table(job, &tables[ROWS], row_bytes * (host->row_count + RING_SPARE_ROWS), error));
    TRY(open_table(job, &tables[HUBS], sizeof(ring_hub) * host->hub_count, error));
    TRY(open_table(job, &tables[PAIRS], 2 * sizeof(uint32_t) * build->pair_count, error));
    host->rows = tables[ROWS].host;
    host->hubs = tables[HUBS].host;
    host->pairs = tables[PAIRS].host;
#pragma omp parallel for schedule(static) num_threads(build->mesh.threads)
    for (uint32_t slice = 0; slice < host->slice_count; slice++)
        fill_slice(build, slice);
    memset(host->rows + (size_t)host->row_count * build->lanes, 0, row_bytes * RING_SPARE_ROWS);
    fill_hubs(build);
    return BE_OK;
}

be_status rings_build(be_job *job, uint32_t lanes, ring_tables *tables, be_error *error) {
    builder build = {.lanes = lanes};
    table built[TABLE_COUNT] = {{0}};
    be_status status = trace_rings(job, &build, built, error);
    if (status == BE_OK)
        status = lay_out(job, &build, built, error);
    incidence_free(&build.mesh);
    free(build.last);
    free(build.order);
    for (const table *at = built; at < built + TABLE_COUNT; at++) {
        if (at->host == at->device)
            continue;
        if (status == BE_OK)
            status = device_upload(job->device, at->device, 0, at->host, at->bytes, error);
        free(at->host);
    }
    *tables = build.host;
    tables->codes = built[CODES].device;
    tables->first_rows = built[FIRST_ROWS].device;
    tables->rows = built[ROWS].device;
    tables->hubs = built[HUBS].device;
    tables->pairs = built[PAIRS].device;
    tables->places = built[PLACES].device;
    return status;
}

ring_arrays rings_arrays(const be_job *job, const ring_tables *tables) {
    const ring_arrays own = {job->arrays[CURVATURE_POSITIONS], job->arrays[CURVATURE_DEFECTS],
                             job->arrays[CURVATURE_AREAS]};
    return tables->places ? tables->renumbered : own;
}
