#include "formats/mesh/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

enum { TRIANGLE_BYTES = 3 * sizeof(uint32_t) };

be_status build_vertices(const source *file, int64_t count, mesh *result, be_error *error) {
    if (count > MAX_VERTICES)
        return SOURCE_FAIL(file, NULL, error, "has %" PRId64 " vertices; the limit is %" PRId64,
                           count, MAX_VERTICES);
    void *memory = NULL;
    TRY(source_allocate(file, count, 3, sizeof(double), &memory, error));
    result->vertices = memory;
    result->vertex_count = count;
    return BE_OK;
}

be_status triangles_grow(triangle_list *list, be_error *error) {
    TRY(memory_require(list->count * TRIANGLE_BYTES, "the list of triangles", error));
    uint32_t *grown = memory_grow(list->corners, &list->capacity, list->count + 1, TRIANGLE_BYTES);
    if (!grown)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory for the list of triangles");
    list->corners = grown;
    return BE_OK;
}

be_status build_triangles(const source *file, triangle_list *lists, int64_t count, mesh *result,
                          be_error *error) {
    triangle_list all = {0};
    for (int64_t i = count - 1; i >= 0; i--) {
        all.count += lists[i].count;
        all.skipped += lists[i].skipped;
        if (lists[i].unknown.start)
            all.unknown = lists[i].unknown;
    }
    if (all.skipped)
        notice_add(result->notice, "skipped %" PRId64 " %s", all.skipped,
                   all.skipped == 1 ? "point, line or curve" : "points, lines or curves");
    if (all.unknown.start)
        notice_add(result->notice, "skipped unknown statements, such as %s on line %" PRId64,
                   span_quoted(all.unknown).text, source_line_number(file, all.unknown.start));
    result->triangle_count = (int64_t)all.count;
    if (count == 1) {
        result->triangles = lists->corners;
        lists->corners = NULL;
        return BE_OK;
    }
    void *memory = NULL;
    TRY(source_allocate(file, result->triangle_count, 3, sizeof(uint32_t), &memory, error));
    result->triangles = memory;
    for (int64_t i = 0; i < count; i++)
        if (lists[i].count > 0)
            memory = mempcpy(memory, lists[i].corners, lists[i].count * TRIANGLE_BYTES);
    return BE_OK;
}

typedef struct gathering {
    const mesh_reader *reader;
    mesh_piece_function *read;
    triangle_list *lists;
} gathering;

static be_status read_piece(void *context, const piece *part, be_error *error) {
    const gathering *work = context;
    triangle_list own = {0}; /* neighbours in the array share cache lines */
    const be_status status = work->read(work->reader, part, &own, error);
    work->lists[part->index] = own;
    return status;
}

be_status build_from_pieces(const mesh_reader *reader, const pieces *all, mesh_piece_function *read,
                            be_error *error) {
    gathering work = {reader, read, calloc((size_t)all->count + 1, sizeof(triangle_list))};
    if (!work.lists)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory while reading %s", reader->file->name);
    be_status status = pieces_read(all, read_piece, &work, error);
    if (status == BE_OK)
        status = build_triangles(reader->file, work.lists, all->count, reader->result, error);
    for (int64_t i = 0; i < all->count; i++)
        free(work.lists[i].corners);
    free(work.lists);
    return status;
}
