/* Triangle meshes in files: OBJ, PLY, STL and OFF. */
#ifndef FORMATS_MESH_H
#define FORMATS_MESH_H

#include "core/status.h"

typedef struct mesh {
    int64_t vertex_count;   /* below 2^32 - 1 */
    int64_t triangle_count; /* at least 1 */
    double *vertices;       /* x, y, z of each in the file's order; all finite */
    uint32_t *triangles;    /* 3 vertex numbers each, all in range; a number may repeat */
    const char *format;     /* "OBJ", "PLY", "STL" or "OFF" */
    char notice[256];       /* what was skipped or welded, for the user; empty if nothing */
} mesh;

/* For `weld`: STL at MESH_STL_WELD, and the other formats not at all. */
#define MESH_DEFAULT_WELD (-1.0)
#define MESH_STL_WELD 2e-7 /* a float's last place in each coordinate */

/* The content decides the format; "-" is standard input, and gzip is unpacked. Polygons are split
 * as a fan from their first corner. With `weld` >= 0, in any format, a vertex joins an earlier one
 * that is within `weld` times the bounding box's diagonal; 0 joins only equal ones. BE_BAD_INPUT
 * names the file and the place. After a failure the mesh is empty. */
be_status mesh_read(const char *path, double weld, mesh *result, be_error *error);

/* Accepts an empty (zeroed) mesh. */
void mesh_free(mesh *surface);

/* One number for each vertex. The name has no spaces, commas or quotes. */
typedef struct vertex_column {
    const char *name;
    const void *values; /* float or double */
    be_precision precision;
} vertex_column;

/* Binary PLY with double coordinates, a property for each column, and red, green and blue from
 * `colours` (3 bytes a vertex) unless that is NULL. MeshLab shows a column named "quality". */
be_status mesh_write_ply(const char *path, const mesh *surface, const vertex_column *columns,
                         int column_count, const uint8_t *colours, be_error *error);

/* CSV with a header row: "vertex", counting from 0, then the columns. Each number is the shortest
 * that reads back as the same double. */
be_status mesh_write_csv(const char *path, int64_t vertex_count, const vertex_column *columns,
                         int column_count, be_error *error);

#endif
