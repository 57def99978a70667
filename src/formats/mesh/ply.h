/* A PLY file's header: its elements, each a number of records with the same properties. */
#ifndef FORMATS_MESH_PLY_H
#define FORMATS_MESH_PLY_H

#include "formats/common/scalar.h"
#include "formats/mesh/build.h"

/* The coordinates come first, so that their role is their axis. */
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_POLYGON, PLY_STRIP, PLY_IGNORED } ply_role;

typedef struct ply_property {
    ply_role role;
    scalar_type type;
    scalar_type length_type; /* of a list; 0 bytes for a single value */
} ply_property;

typedef struct ply_element {
    span name;
    int64_t count;
    const ply_property *properties;
    int property_count;
} ply_element;

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 1024 };

typedef struct ply_header {
    bool is_text, big_endian;
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    int element_count, property_count;
    int64_t vertex_count;
    span body; /* long enough for the records, if all lists are empty */
} ply_header;

be_status ply_read_header(const source *file, ply_header *header, be_error *error);

/* The fast path for a binary element whose records all have the first one's length, and only
 * triangles. Takes the element off `body`, or returns false at anything else, errors included. */
bool ply_read_uniform(const mesh_reader *reader, const ply_element *element, span *body,
                      triangle_list *triangles);

#endif
