#include <inttypes.h>

#include "core/memory.h"
#include "formats/mesh/ply.h"

/* A binary file's line ends are as the writer left them, and data may start with a line feed. */
static bool next_header_line(span *text, bool returns_only, span *line) {
    if (!returns_only)
        return next_raw_line(text, line);
    const char *end = memchr(text->start, '\r', span_length(*text));
    if (end) {
        *line = (span){text->start, end};
        text->start = end + 1;
    }
    return end;
}

static be_status read_type(const source *file, span *line, bool big_endian, scalar_type *type,
                           be_error *error) {
    static const char *const names[] = {
        "char", "int8",    "uchar", "uint8",   "short",  "int16",   "ushort", "uint16",
        "int",  "int32",   "uint",  "uint32",  "long",   "int64",   "ulong",  "uint64",
        "half", "float16", "float", "float32", "double", "float64", NULL};
    enum { FIRST_REAL = 16 };
    const span word = peek_word(*line);
    const int index = span_index(word, names);
    if (index < 0)
        return SOURCE_EXPECTED(file, *line, "a PLY type", error);
    line->start = word.end;
    if (index >= FIRST_REAL)
        *type = (scalar_type){SCALAR_REAL, (size_t)2 << (index - FIRST_REAL) / 2, big_endian};
    else
        *type = (scalar_type){index & 2 ? SCALAR_UNSIGNED : SCALAR_SIGNED, (size_t)1 << index / 4,
                              big_endian};
    return BE_OK;
}

static bool has_role(const ply_element *element, ply_role role) {
    for (int i = 0; i < element->property_count; i++)
        if (element->properties[i].role == role)
            return true;
    return false;
}

static ply_role role_of(span element, span name, bool is_list) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    if (!is_list && span_is(element, "vertex") && span_index(name, axes) >= 0)
        return (ply_role)span_index(name, axes);
    if (!is_list || !(span_is(name, "vertex_indices") || span_is(name, "vertex_index")))
        return PLY_IGNORED;
    return span_is(element, "face")        ? PLY_POLYGON
           : span_is(element, "tristrips") ? PLY_STRIP
                                           : PLY_IGNORED;
}

static be_status read_property(const source *file, span line, ply_header *header, be_error *error) {
    if (header->element_count == 0)
        return SOURCE_FAIL(file, line.start, error, "a property comes before any element");
    if (header->property_count == PLY_MAX_PROPERTIES)
        return SOURCE_FAIL(file, line.start, error, "the limit is %d properties",
                           PLY_MAX_PROPERTIES);
    ply_element *element = &header->elements[header->element_count - 1];
    ply_property property = {0};
    const bool is_list = span_is(peek_word(line), "list");
    if (is_list) {
        line.start = peek_word(line).end;
        TRY(read_type(file, &line, header->big_endian, &property.length_type, error));
    }
    TRY(read_type(file, &line, header->big_endian, &property.type, error));
    property.role = role_of(element->name, peek_word(line), is_list);
    if (property.role != PLY_IGNORED && has_role(element, property.role))
        return SOURCE_FAIL(file, line.start, error, "the property %s is given twice",
                           span_quoted(peek_word(line)).text);
    header->properties[header->property_count++] = property;
    element->property_count++;
    return BE_OK;
}

static be_status read_element(const source *file, span line, ply_header *header, be_error *error) {
    if (header->element_count == PLY_MAX_ELEMENTS)
        return SOURCE_FAIL(file, line.start, error, "the limit is %d elements", PLY_MAX_ELEMENTS);
    ply_element element = {.properties = header->properties + header->property_count};
    next_word(&line, &element.name);
    const span count = line;
    if (!next_integer(&line, &element.count) || element.count < 0)
        return SOURCE_EXPECTED(file, count, "a number of records", error);
    for (int i = 0; i < header->element_count; i++)
        if (span_is(element.name, "vertex") && span_is(header->elements[i].name, "vertex"))
            return SOURCE_FAIL(file, line.start, error, "the element \"vertex\" is given twice");
    header->elements[header->element_count++] = element;
    return BE_OK;
}

static be_status read_lines(const source *file, ply_header *header, be_error *error) {
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian",
                                          NULL};
    span text = file->bytes;
    const bool returns_only =
        span_starts(text, "ply\r") && span_length(text) > 4 && is_letter(text.start[4]);
    int format = -1;
    for (span line, word; next_header_line(&text, returns_only, &line);) {
        next_word(&line, &word);
        if (span_is(word, "format") && format < 0) {
            format = span_index(peek_word(line), formats);
            if (format < 0)
                return SOURCE_EXPECTED(file, line, "a PLY format", error);
            header->is_text = format == 0;
            header->big_endian = format == 2;
        } else if (span_is(word, "element")) {
            if (format < 0)
                return SOURCE_FAIL(file, line.start, error,
                                   "the line \"format ...\" must come first");
            TRY(read_element(file, line, header, error));
        } else if (span_is(word, "property")) {
            TRY(read_property(file, line, header, error));
        } else if (span_is(word, "end_header")) {
            header->body = text;
            return BE_OK;
        } /* Besides comment and obj_info, some exporters write their name on a line by itself. */
    }
    return SOURCE_FAIL(file, NULL, error, "is cut off: the PLY header has no \"end_header\"");
}

static be_status check_element(const source *file, ply_header *header, ply_element *element,
                               size_t *room, be_error *error) {
    if (span_is(element->name, "vertex")) {
        if (!has_role(element, PLY_X) || !has_role(element, PLY_Y) || !has_role(element, PLY_Z))
            return SOURCE_FAIL(file, element->name.start, error,
                               "the vertices need properties x, y and z");
        header->vertex_count = element->count;
    }
    if (span_is(element->name, "face") && element->count > 0 && !has_role(element, PLY_POLYGON))
        return SOURCE_FAIL(file, element->name.start, error,
                           "the faces need a list vertex_indices");
    if (element->property_count == 0)
        element->count = 0;
    size_t least = 0;
    for (int i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        least += header->is_text               ? 1
                 : property->length_type.bytes ? property->length_type.bytes
                                               : property->type.bytes;
    }
    const size_t needed = memory_bytes(element->count, 1, least);
    if (needed > *room)
        return SOURCE_FAIL(file, NULL, error,
                           "is cut off: the header promises %" PRId64
                           " records of %s, and there is room for %zu",
                           element->count, span_quoted(element->name).text, *room / MAX(least, 1));
    *room -= needed;
    return BE_OK;
}

be_status ply_read_header(const source *file, ply_header *header, be_error *error) {
    *header = (ply_header){0};
    TRY(read_lines(file, header, error));
    size_t room = span_length(header->body);
    for (int i = 0; i < header->element_count; i++)
        TRY(check_element(file, header, &header->elements[i], &room, error));
    return BE_OK;
}
