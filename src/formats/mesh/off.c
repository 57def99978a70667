/* Geomview's OFF: the counts, a line for each vertex, and a line for each face. Colours, normals
 * and texture coordinates follow what is read on each line. */
#include <inttypes.h>

#include "formats/mesh/build.h"
#include "formats/mesh/readers.h"

static be_status read_face(const mesh_reader *reader, span line, triangle_list *triangles,
                           be_error *error) {
    const int64_t total = reader->result->vertex_count;
    const span whole = line;
    int64_t corners = 0;
    if (!next_integer(&line, &corners) || corners < 1)
        return SOURCE_EXPECTED(reader->file, whole, "a face's number of corners", error);
    triangles->skipped += corners < 3;
    for (polygon fan = {0}; fan.corners < corners;) {
        int64_t vertex = 0;
        if (!next_integer(&line, &vertex))
            return SOURCE_EXPECTED(reader->file, line, "a vertex index", error);
        if (vertex < 0 || vertex >= total)
            return SOURCE_FAIL(reader->file, line.start, error,
                               "vertex index %" PRId64 " is out of range: the file has %" PRId64
                               " vertices, counted from 0",
                               vertex, total);
        TRY(polygon_add(&fan, (uint32_t)vertex, triangles, error));
    }
    return BE_OK;
}

static be_status read_lines(const mesh_reader *reader, const piece *part, triangle_list *triangles,
                            be_error *error) {
    const mesh *result = reader->result;
    span text = part->text;
    span line;
    for (int64_t record = part->first; next_line(&text, &line); record++) {
        if (record >= result->vertex_count)
            TRY(read_face(reader, line, triangles, error));
        else
            for (int axis = 0; axis < 3; axis++)
                TRY(build_coordinate(reader->file, &line, &result->vertices[3 * record + axis],
                                     error));
    }
    return BE_OK;
}

/* The signature is optional, and the counts may follow it on its line, even without a blank. */
static be_status read_header(const source *file, span *text, int64_t *vertices, int64_t *faces,
                             be_error *error) {
    span line = *text;
    span after;
    next_line(text, &line);
    const span word = peek_word(line);
    if (is_off_signature(word, &after)) {
        for (const char *at = word.start; at < after.start; at++)
            if (*at == '4' || (*at == 'n' && after.start[-1] == 'F'))
                return SOURCE_FAIL(file, at, error, "only OFF files of 3 dimensions are read");
        line.start = after.start;
        if (line_is_over(line) && !next_line(text, &line))
            return SOURCE_FAIL(file, NULL, error,
                               "is cut off before the numbers of vertices and faces");
    }
    const span counts = line;
    if (!next_integer(&line, vertices) || !next_integer(&line, faces) || *vertices < 0 ||
        *faces < 0)
        return SOURCE_FAIL(file, counts.start, error, "%s is not the numbers of vertices and faces",
                           span_quoted(counts).text);
    return BE_OK;
}

be_status off_read(const source *file, mesh *result, be_error *error) {
    span text = file->bytes;
    int64_t vertices = 0;
    int64_t faces = 0;
    TRY(read_header(file, &text, &vertices, &faces, error));
    pieces all;
    TRY(pieces_split(file, text, count_lines, &all, error));
    be_status status;
    if (all.records != vertices + faces)
        status = SOURCE_FAIL(file, NULL, error,
                             "%sthe header promises %" PRId64 " vertices and %" PRId64
                             " faces, but %" PRId64 " lines follow",
                             all.records < vertices + faces ? "is cut off: " : "", vertices, faces,
                             all.records);
    else
        status = build_vertices(file, vertices, result, error);
    if (status == BE_OK)
        status = build_from_pieces(&(mesh_reader){.file = file, .result = result}, &all, read_lines,
                                   error);
    pieces_free(&all);
    return status;
}
