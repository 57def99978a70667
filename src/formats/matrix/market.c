/* Matrix Market files, as dense matrices. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/common/pieces.h"
#include "formats/matrix/readers.h"

typedef enum symmetry { GENERAL, SYMMETRIC, HERMITIAN, SKEW } symmetry;

typedef struct market_header {
    bool coordinate, pattern;
    symmetry symmetry;
    int64_t entries; /* of a coordinate file */
} market_header;

static be_status read_choice(const source *file, span *line, const char *const *choices,
                             const char *wanted, int *choice, be_error *error) {
    *choice = span_index(peek_word(*line), choices);
    if (*choice < 0)
        return SOURCE_EXPECTED(file, *line, wanted, error);
    line->start = peek_word(*line).end;
    return BE_OK;
}

static be_status read_banner(const source *file, span line, market_header *header,
                             be_error *error) {
    static const char *const objects[] = {"matrix", NULL};
    static const char *const layouts[] = {"array", "coordinate", NULL};
    static const char *const fields[] = {"pattern",          "real", "double", "integer",
                                         "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "hermitian", "skew-symmetric",
                                             NULL};
    int choice = 0;
    line.start = peek_word(line).end;
    TRY(read_choice(file, &line, objects, "the word matrix", &choice, error));
    TRY(read_choice(file, &line, layouts, "a layout (array or coordinate)", &choice, error));
    header->coordinate = choice == 1;
    if (span_is(peek_word(line), "complex"))
        return SOURCE_FAIL(file, line.start, error,
                           "the matrix is complex; only real ones are read");
    TRY(read_choice(file, &line, fields, "a field (real, integer or pattern)", &choice, error));
    header->pattern = choice == 0;
    if (header->pattern && !header->coordinate)
        return SOURCE_FAIL(file, line.start, error, "a pattern needs the coordinate layout");
    TRY(read_choice(file, &line, symmetries, "a symmetry (general, symmetric or skew-symmetric)",
                    &choice, error));
    header->symmetry = (symmetry)choice;
    return BE_OK;
}

static be_status read_sizes(const source *file, span *text, market_header *header, matrix *result,
                            be_error *error) {
    span line;
    if (!next_line(text, &line))
        return SOURCE_FAIL(file, NULL, error, "ends before the line with the matrix's size");
    if (!next_integer(&line, &result->rows) || !next_integer(&line, &result->columns))
        return SOURCE_EXPECTED(file, line, "a number of rows or columns", error);
    if (header->coordinate && !next_integer(&line, &header->entries))
        return SOURCE_EXPECTED(file, line, "a number of entries", error);
    if (!line_is_over(line))
        return SOURCE_EXPECTED(file, line, "expected after the size", error);
    if (result->rows < 1 || result->columns < 1)
        return SOURCE_FAIL(file, line.start, error,
                           "a matrix of %" PRId64 " x %" PRId64 " is empty", result->rows,
                           result->columns);
    if (header->symmetry != GENERAL && result->rows != result->columns)
        return SOURCE_FAIL(file, line.start, error,
                           "a symmetric matrix must be square, not %" PRId64 " x %" PRId64,
                           result->rows, result->columns);
    return BE_OK;
}

static be_status allocate_zeros(const source *file, matrix *result, be_error *error) {
    void *memory = NULL;
    TRY(source_allocate(file, result->rows, result->columns, sizeof(double), &memory, error));
    result->values = memset(memory, 0, (size_t)(result->rows * result->columns) * sizeof(double));
    return BE_OK;
}

/* The file lists columns; a symmetric one from the diagonal down, a skew one from below it. */
static void place_columns(const double *listed, symmetry kind, matrix *result) {
    for (int64_t column = 0; column < result->columns; column++) {
        for (int64_t row = kind == GENERAL ? 0 : column + (kind == SKEW); row < result->rows;
             row++) {
            const double value = *listed++;
            result->values[row * result->columns + column] = value;
            if (kind != GENERAL)
                result->values[column * result->columns + row] = kind == SKEW ? 0 - value : value;
        }
    }
}

static be_status read_array(const source *file, span text, symmetry kind, matrix *result,
                            be_error *error) {
    int64_t factors[2] = {result->rows, result->columns};
    if (kind != GENERAL) { /* n (n + 1) / 2 or n (n - 1) / 2, without overflow */
        factors[1] += kind == SKEW ? -1 : 1;
        factors[factors[0] % 2] /= 2;
    }
    double *listed = NULL;
    be_status status =
        pieces_read_numbers(file, text, factors[0], factors[1], "entries", &listed, error);
    if (status == BE_OK)
        status = allocate_zeros(file, result, error);
    if (status == BE_OK)
        place_columns(listed, kind, result);
    free(listed);
    return status;
}

typedef struct entry {
    int64_t row, column; /* from 0 */
    double value;
} entry;

static be_status read_entry(const source *file, span line, const market_header *header,
                            const matrix *shape, entry *result, be_error *error) {
    int64_t row = 0;
    int64_t column = 0;
    result->value = 1;
    if (!next_integer(&line, &row) || !next_integer(&line, &column))
        return SOURCE_EXPECTED(file, line, "a row or column number", error);
    if (!header->pattern && !next_real(&line, &result->value))
        return SOURCE_EXPECTED(file, line, "a number", error);
    if (!line_is_over(line) && *peek_word(line).start != '%')
        return SOURCE_EXPECTED(file, line, "expected after the entry", error);
    if (row < 1 || row > shape->rows || column < 1 || column > shape->columns)
        return SOURCE_FAIL(file, line.start, error,
                           "row %" PRId64 ", column %" PRId64
                           " is out of range: the matrix is %" PRId64 " x %" PRId64
                           ", counted from 1",
                           row, column, shape->rows, shape->columns);
    if (header->symmetry == SKEW && row == column && result->value != 0)
        return SOURCE_FAIL(file, line.start, error,
                           "a skew-symmetric matrix has zeros on its diagonal");
    result->row = row - 1;
    result->column = column - 1;
    return BE_OK;
}

/* `given` has a bit for each place, set once the file has named it. */
static be_status read_entries(const source *file, span text, const market_header *header,
                              uint8_t *given, matrix *result, be_error *error) {
    int64_t repeated = 0;
    for (span line; next_line(&text, &line);) {
        entry item;
        TRY(read_entry(file, line, header, result, &item, error));
        const int64_t place = item.row * result->columns + item.column;
        repeated += given[place / 8] >> place % 8 & 1;
        given[place / 8] |= (uint8_t)(1 << place % 8);
        result->values[place] += item.value;
        if (header->symmetry == GENERAL || item.row == item.column)
            continue;
        const int64_t mirror = item.column * result->columns + item.row;
        if (given[mirror / 8] >> mirror % 8 & 1)
            return SOURCE_FAIL(file, line.start, error,
                               "this entry and its mirror image are both given; a symmetric file "
                               "lists one triangle, and a general file both");
        result->values[mirror] += header->symmetry == SKEW ? -item.value : item.value;
    }
    if (repeated)
        notice_add(result->notice, "summed %" PRId64 " repeated %s", repeated,
                   repeated == 1 ? "entry" : "entries");
    return BE_OK;
}

static be_status read_coordinates(const source *file, span text, const market_header *header,
                                  matrix *result, be_error *error) {
    const int64_t lines = count_lines(text);
    if (lines != header->entries)
        return SOURCE_FAIL(file, NULL, error,
                           "the header promises %" PRId64 " entries, but %" PRId64 " follow",
                           header->entries, lines);
    TRY(source_require(file, result->rows, result->columns, sizeof(double), error));
    /* The pages that a sparse matrix leaves alone cost neither time nor memory. */
    result->values = calloc((size_t)(result->rows * result->columns), sizeof(double));
    uint8_t *given =
        result->values ? calloc((size_t)(result->rows * result->columns) / 8 + 1, 1) : NULL;
    if (!given)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory while reading %s", file->name);
    const be_status status = read_entries(file, text, header, given, result, error);
    free(given);
    return status;
}

be_status market_read(const source *file, matrix *result, be_error *error) {
    span text = file->bytes;
    skip_blanks(&text);
    span banner = text;
    next_raw_line(&text, &banner);
    market_header header = {0};
    TRY(read_banner(file, banner, &header, error));
    TRY(read_sizes(file, &text, &header, result, error));
    return header.coordinate ? read_coordinates(file, text, &header, result, error)
                             : read_array(file, text, header.symmetry, result, error);
}
