/* STL, which lists the three corners of each triangle anew. */
#include <inttypes.h>

#include "formats/common/scalar.h"
#include "formats/common/tasks.h"
#include "formats/mesh/build.h"
#include "formats/mesh/readers.h"

enum { NORMAL_BYTES = 12, RUN_FACETS = 1 << 15 };

static be_status allocate(const source *file, int64_t corners, mesh *result, be_error *error) {
    TRY(build_vertices(file, corners, result, error));
    void *memory = NULL;
    TRY(source_allocate(file, corners, 1, sizeof(uint32_t), &memory, error));
    result->triangles = memory;
    result->triangle_count = corners / 3;
    for (int64_t i = 0; i < corners; i++)
        result->triangles[i] = (uint32_t)i;
    return BE_OK;
}

static be_status read_facets(void *context, int64_t first, int64_t last, be_error *error) {
    const mesh_reader *reader = context;
    const char *facets = reader->file->bytes.start + STL_HEADER_BYTES;
    for (int64_t facet = first; facet < last; facet++) {
        float coordinates[9];
        memcpy(coordinates, facets + facet * STL_FACET_BYTES + NORMAL_BYTES, sizeof coordinates);
        for (int i = 0; i < 9; i++) {
            if (!isfinite(coordinates[i]))
                return SOURCE_FAIL(reader->file, NULL, error,
                                   "triangle %" PRId64 " has a coordinate that is not finite",
                                   facet);
            reader->result->vertices[9 * facet + i] = (double)coordinates[i];
        }
    }
    source_release(reader->file,
                   (span){facets + first * STL_FACET_BYTES, facets + last * STL_FACET_BYTES});
    return BE_OK;
}

be_status stl_read_binary(const source *file, mesh *result, be_error *error) {
    const int64_t bytes = (int64_t)span_length(file->bytes) - STL_HEADER_BYTES;
    if (bytes < 0)
        return SOURCE_FAIL(file, NULL, error, "is cut off inside the STL header");
    const int64_t held = bytes / STL_FACET_BYTES;
    const int64_t promised = (int64_t)scalar_get(file->bytes.start + STL_HEADER_BYTES - 4,
                                                 (scalar_type){SCALAR_UNSIGNED, 4, false});
    /* An exporter that writes to a pipe cannot go back to fill in the count. */
    const bool uncounted = promised == 0 && bytes % STL_FACET_BYTES == 0;
    if (promised != held && !uncounted)
        return SOURCE_FAIL(file, NULL, error,
                           "%sthe STL header promises %" PRId64 " triangles, but %" PRId64
                           " follow",
                           promised > held ? "is cut off: " : "", promised, held);
    TRY(allocate(file, 3 * held, result, error));
    return tasks_run(held, RUN_FACETS, read_facets, &(mesh_reader){.file = file, .result = result},
                     error);
}

/* As next_word, but passes over the names of solids and the facets' normals. */
static bool next_keyword(span *line, span *word) {
    if (!next_word(line, word))
        return false;
    span ignored;
    if (span_is(*word, "normal")) {
        for (int axis = 0; axis < 3; axis++)
            next_word(line, &ignored);
    } else if (span_starts(*word, "solid") || span_starts(*word, "endsolid") ||
               span_is(*word, "color")) {
        /* Only in a file of one line does anything follow a name. */
        const char *facet = memmem(line->start, span_length(*line), "facet normal", 12);
        line->start = facet ? facet : line->end;
        *word = (span){word->start, word->start};
    }
    return true;
}

static int64_t count_corners(span text) {
    int64_t count = 0;
    for (span line, word; next_line(&text, &line);)
        while (next_keyword(&line, &word))
            count += span_is(word, "vertex");
    return count;
}

static be_status read_corners(void *context, const piece *part, be_error *error) {
    static const char *const structure[] = {"facet",    "normal", "outer", "loop", "endloop",
                                            "endfacet", "",       "end",   NULL};
    const mesh_reader *reader = context;
    int64_t corner = part->first;
    int in_a_row = 0;
    span text = part->text;
    for (span line, word; next_line(&text, &line);) {
        while (next_keyword(&line, &word)) {
            const bool is_vertex = span_is(word, "vertex");
            if (!is_vertex && span_index(word, structure) < 0)
                return SOURCE_EXPECTED(reader->file, word, "an STL keyword", error);
            in_a_row = is_vertex ? in_a_row + 1 : 0;
            if (is_vertex ? in_a_row > 3 : corner % 3 != 0)
                return SOURCE_FAIL(reader->file, word.start, error, "a facet must have 3 vertices");
            for (int axis = 0; is_vertex && axis < 3; axis++)
                TRY(build_coordinate(reader->file, &line,
                                     &reader->result->vertices[3 * corner + axis], error));
            corner += is_vertex;
        }
    }
    return BE_OK;
}

static bool is_closed(span text) {
    for (const char *at = text.end; at > text.start;) {
        const span rest = {--at, text.end};
        if (span_starts(rest, "endsolid") || span_starts(rest, "end solid"))
            return true;
        if (span_starts(rest, "endfacet"))
            break;
    }
    return false;
}

be_status stl_read_text(const source *file, mesh *result, be_error *error) {
    if (!is_closed(file->bytes))
        return SOURCE_FAIL(file, file->bytes.end, error,
                           "the file is cut off: \"endsolid\" is missing");
    pieces all;
    TRY(pieces_split(file, file->bytes, count_corners, &all, error));
    be_status status = allocate(file, all.records, result, error);
    if (status == BE_OK)
        status =
            pieces_read(&all, read_corners, &(mesh_reader){.file = file, .result = result}, error);
    if (status == BE_OK && all.records % 3 != 0)
        status = SOURCE_FAIL(file, file->bytes.end, error, "the last facet must have 3 vertices");
    pieces_free(&all);
    return status;
}
