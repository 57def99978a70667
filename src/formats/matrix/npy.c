/* NumPy's .npy: a Python dictionary that gives the type, order and shape, then the values. */
#include <inttypes.h>

#include "core/memory.h"
#include "formats/common/scalar.h"
#include "formats/common/tasks.h"
#include "formats/matrix/readers.h"

enum { VERSION_OFFSET = 6, LENGTH_OFFSET = 8, RUN_VALUES = 1 << 18, TILE = 32 };

typedef struct npy_array {
    scalar_type type;
    bool fortran_order;
    const char *data;
    matrix *result;
} npy_array;

static bool take_character(span *text, char wanted) {
    skip_blanks(text);
    const bool found = text->start < text->end && *text->start == wanted;
    text->start += found;
    return found;
}

static bool take_quote(span *text) {
    return take_character(text, '\'') || take_character(text, '"');
}

static bool find_value(span header, const char *key, span *value) {
    if (!span_after(header, key, value) || !take_quote(value) || !take_character(value, ':'))
        return false;
    skip_blanks(value);
    return true;
}

static be_status read_type(const source *file, span text, scalar_type *type, be_error *error) {
    if (!take_quote(&text))
        return SOURCE_FAIL(file, NULL, error, "the array holds records, not plain numbers");
    span name = {text.start, text.start};
    while (name.end < text.end && *name.end != '\'' && *name.end != '"')
        name.end++;
    text = name;
    type->big_endian = take_character(&text, '>');
    if (span_length(text) > 0 && strchr("<|=", *text.start))
        text.start++;
    const int letter = span_length(text) == 2 ? text.start[0] : 0;
    if (span_starts(text, "c"))
        return SOURCE_FAIL(file, NULL, error, "the array is complex; only real ones are read");
    type->kind = letter == 'f' ? SCALAR_REAL : letter == 'i' ? SCALAR_SIGNED : SCALAR_UNSIGNED;
    if (letter && strchr("fiub", letter) && text.start[1] &&
        strchr(letter == 'f' ? "248" : "1248", text.start[1])) {
        type->bytes = (size_t)(text.start[1] - '0');
        return BE_OK;
    }
    return SOURCE_FAIL(file, NULL, error,
                       "the array's type %s is not read; save it with astype('float64')",
                       span_quoted(name).text);
}

/* Beyond two dimensions, those of length 1 are dropped. One dimension is a single row. */
static be_status read_shape(const source *file, span text, matrix *result, be_error *error) {
    enum { MAX_DIMENSIONS = 64 };
    int64_t lengths[MAX_DIMENSIONS];
    int count = 0;
    bool sound = take_character(&text, '(');
    while (sound && !take_character(&text, ')')) {
        const char *after = count < MAX_DIMENSIONS
                                ? number_read_integer(text.start, text.end, &lengths[count])
                                : NULL;
        sound = after && lengths[count++] >= 0;
        if (sound) {
            text.start = after;
            take_character(&text, 'L'); /* Python 2 */
            take_character(&text, ',');
        }
    }
    if (!sound)
        return SOURCE_FAIL(file, NULL, error, "the shape in the .npy header is damaged");
    result->rows = result->columns = 1;
    for (int i = 0, kept = 0; i < count; i++) {
        if (lengths[i] == 0)
            return SOURCE_FAIL(file, NULL, error, "the array is empty");
        if (lengths[i] == 1 && count > 2)
            continue;
        if (++kept > 2)
            return SOURCE_FAIL(file, NULL, error, "the array has %d dimensions, not 2", count);
        result->rows = result->columns;
        result->columns = lengths[i];
    }
    return BE_OK;
}

static be_status read_header(const source *file, npy_array *array, be_error *error) {
    const size_t size = span_length(file->bytes);
    const char *start = file->bytes.start;
    if (size < LENGTH_OFFSET + 4)
        return SOURCE_FAIL(file, NULL, error, "the .npy header is cut off");
    const int version = (unsigned char)start[VERSION_OFFSET];
    if (version < 1 || version > 3)
        return SOURCE_FAIL(file, NULL, error, ".npy version %d is not known", version);
    const scalar_type length_type = {SCALAR_UNSIGNED, version == 1 ? 2 : 4, false};
    const size_t length = (size_t)scalar_get(start + LENGTH_OFFSET, length_type);
    start += LENGTH_OFFSET + length_type.bytes;
    if (length > (size_t)(file->bytes.end - start))
        return SOURCE_FAIL(file, NULL, error, "the .npy header is cut off");
    const span header = {start, start + length};
    span type;
    span order;
    span shape;
    if (!find_value(header, "descr", &type) || !find_value(header, "shape", &shape) ||
        !find_value(header, "fortran_order", &order) ||
        !(span_starts(order, "True") || span_starts(order, "False")))
        return SOURCE_FAIL(file, NULL, error, "the .npy header is damaged");
    array->fortran_order = span_starts(order, "True");
    array->data = header.end;
    TRY(read_type(file, type, &array->type, error));
    return read_shape(file, shape, array->result, error);
}

static be_status convert_values(void *context, int64_t first, int64_t last, be_error *error) {
    (void)error;
    const npy_array *array = context;
    scalars_convert(array->data + (size_t)first * array->type.bytes, array->type.bytes, array->type,
                    last - first, array->result->values + first, BE_F64);
    return BE_OK;
}

/* A few columns at a time, so that both sides stay in the cache. */
static be_status transpose_rows(void *context, int64_t first, int64_t last, be_error *error) {
    (void)error;
    const npy_array *array = context;
    const matrix *result = array->result;
    const size_t bytes = array->type.bytes;
    for (int64_t column = 0; column < result->columns; column += TILE)
        for (int64_t row = first; row < last; row++)
            scalars_convert(array->data + (size_t)(column * result->rows + row) * bytes,
                            (size_t)result->rows * bytes, array->type,
                            MIN(TILE, result->columns - column),
                            result->values + row * result->columns + column, BE_F64);
    return BE_OK;
}

be_status npy_read(const source *file, matrix *result, be_error *error) {
    npy_array array = {.result = result};
    TRY(read_header(file, &array, error));
    const size_t held = (size_t)(file->bytes.end - array.data);
    const size_t needed = memory_bytes(result->rows, result->columns, array.type.bytes);
    if (needed > held)
        return SOURCE_FAIL(file, NULL, error,
                           "is cut off: the header promises %" PRId64 " x %" PRId64
                           " values, but %zu follow",
                           result->rows, result->columns, held / array.type.bytes);
    if (needed < held)
        notice_add(result->notice, "skipped %zu bytes after the array", held - needed);
    void *memory = NULL;
    TRY(source_allocate(file, result->rows, result->columns, sizeof(double), &memory, error));
    result->values = memory;
    if (array.fortran_order)
        return tasks_run(result->rows, MAX(RUN_VALUES / result->columns, TILE), transpose_rows,
                         &array, error);
    return tasks_run(result->rows * result->columns, RUN_VALUES, convert_values, &array, error);
}
