#include <inttypes.h>
#include <string.h>

#include "core/reals.h"
#include "formats/common/tasks.h"
#include "formats/mesh.h"
#include "formats/output.h"

enum { POSITION_BYTES = 3 * sizeof(double), FACE_BYTES = 1 + 3 * sizeof(uint32_t) };

typedef struct vertex_table {
    const mesh *surface;
    const vertex_column *columns;
    int column_count;
    const uint8_t *colours;
} vertex_table;

static char *pack_vertices(const void *context, int64_t first, int64_t last, char *at) {
    const vertex_table *table = context;
    for (int64_t vertex = first; vertex < last; vertex++) {
        at = mempcpy(at, table->surface->vertices + 3 * vertex, POSITION_BYTES);
        for (int i = 0; i < table->column_count; i++) {
            const vertex_column *column = &table->columns[i];
            if (column->precision == BE_F32)
                at = mempcpy(at, (const float *)column->values + vertex, sizeof(float));
            else
                at = mempcpy(at, (const double *)column->values + vertex, sizeof(double));
        }
        if (table->colours)
            at = mempcpy(at, table->colours + 3 * vertex, 3);
    }
    return at;
}

static char *pack_faces(const void *context, int64_t first, int64_t last, char *at) {
    const mesh *surface = context;
    for (int64_t face = first; face < last; face++) {
        *at++ = 3;
        at = mempcpy(at, surface->triangles + 3 * face, FACE_BYTES - 1);
    }
    return at;
}

static be_status write_ply(FILE *stream, const vertex_table *table, be_error *error) {
    const mesh *surface = table->surface;
    fprintf(stream,
            "ply\nformat binary_little_endian 1.0\nelement vertex %" PRId64 "\n"
            "property double x\nproperty double y\nproperty double z\n",
            surface->vertex_count);
    for (int i = 0; i < table->column_count; i++)
        fprintf(stream, "property %s %s\n",
                table->columns[i].precision == BE_F32 ? "float" : "double", table->columns[i].name);
    if (table->colours)
        fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", stream);
    /* Some programs know only int. */
    fprintf(stream, "element face %" PRId64 "\nproperty list uchar %s vertex_indices\nend_header\n",
            surface->triangle_count, surface->vertex_count <= INT32_MAX ? "int" : "uint");
    TRY(tasks_write(stream, surface->vertex_count,
                    POSITION_BYTES + (size_t)table->column_count * sizeof(double) + 3,
                    pack_vertices, table, error));
    return tasks_write(stream, surface->triangle_count, FACE_BYTES, pack_faces, surface, error);
}

be_status mesh_write_ply(const char *path, const mesh *surface, const vertex_column *columns,
                         int column_count, const uint8_t *colours, be_error *error) {
    const vertex_table table = {surface, columns, column_count, colours};
    output file;
    TRY(output_open(path, &file, error));
    return output_close(&file, write_ply(file.stream, &table, error), error);
}

static char *spell_rows(const void *context, int64_t first, int64_t last, char *at) {
    const vertex_table *table = context;
    for (int64_t vertex = first; vertex < last; vertex++) {
        at = number_write_integer(at, (uint64_t)vertex);
        for (int i = 0; i < table->column_count; i++) {
            const vertex_column *column = &table->columns[i];
            *at++ = ',';
            at = number_write(at, reals_get(column->values, column->precision, (size_t)vertex));
        }
        *at++ = '\n';
    }
    return at;
}

be_status mesh_write_csv(const char *path, int64_t vertex_count, const vertex_column *columns,
                         int column_count, be_error *error) {
    output file;
    TRY(output_open(path, &file, error));
    fputs("vertex", file.stream);
    for (int i = 0; i < column_count; i++)
        fprintf(file.stream, ",%s", columns[i].name);
    fputc('\n', file.stream);
    const vertex_table table = {.columns = columns, .column_count = column_count};
    const size_t row_bytes = (size_t)(column_count + 1) * (NUMBER_BYTES + 1);
    return output_close(
        &file, tasks_write(file.stream, vertex_count, row_bytes, spell_rows, &table, error), error);
}
