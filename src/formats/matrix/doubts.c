#include "formats/matrix/doubts.h"

#include <inttypes.h>

#include "formats/common/pieces.h"

enum { ENOUGH_COLUMNS = 1000, ENOUGH_BYTES = 1 << 20, LONG_RAMP = 6 };

static bool has_leading_zero(span number) {
    number.start += *number.start == '-';
    return span_length(number) > 1 && *number.start == '0' && is_digit(number.start[1]);
}

static bool is_whole(span number) {
    int64_t value = 0;
    return number_read_integer(number.start, number.end, &value) == number.end;
}

/* Nobody writes the 05 of 3,05, the 000 of 1,000 or the -0 of -0,5 as a number by itself, unless
 * all numbers are padded with zeros, which the first column shows. */
be_status doubt_commas(const source *file, const sample *taken, int first, int64_t labels,
                       be_error *error) {
    span split = {0};
    const span rows = {taken->lines[first].start, taken->lines[taken->count - 1].end};
    /* Rounding leaves a -0 too, so that counts only where all could be pairs. */
    bool paired = !memchr(rows.start, '.', span_length(rows));
    span minus_zero = {0};
    for (int i = first; i < taken->count; i++) {
        span line = taken->lines[i];
        cell before = {.kind = CELL_EMPTY};
        cell item;
        for (int64_t column = 0; column < ENOUGH_COLUMNS && next_cell(&line, ',', &item);
             column++, before = item) {
            if (item.kind != CELL_NUMBER || column < labels)
                continue;
            if (column == labels && has_leading_zero(item.text))
                return BE_OK;
            const bool joined = column > labels && before.kind == CELL_NUMBER &&
                                before.text.end + 1 == item.text.start &&
                                is_digit(*item.text.start) && is_whole(before.text);
            paired &= (column - labels) % 2 ? joined : !line_is_over(line);
            if (joined && !split.start && has_leading_zero(item.text))
                split = (span){before.text.start, item.text.end};
            if (joined && span_is(before.text, "-0"))
                minus_zero = (span){before.text.start, item.text.end};
        }
    }
    if (!split.start && paired)
        split = minus_zero;
    if (!split.start)
        return BE_OK;
    return SOURCE_FAIL(file, split.start, error,
                       "%s is ambiguous: if it is one number, use decimal points and no thousands "
                       "separators; if it is two, put the line sep=, first",
                       span_quoted(split).text);
}

static bool has_fraction(span line, char separator) {
    for (cell item; next_cell(&line, separator, &item);)
        if (item.kind == CELL_NUMBER && !is_whole(item.text))
            return true;
    return false;
}

static span without_labels(span line, const table_layout *layout) {
    cell label;
    for (int64_t i = 0; i < layout->labels; i++)
        next_cell(&line, layout->separator, &label);
    return line;
}

be_status doubt_numbering(const source *file, const sample *taken, int first,
                          const table_layout *layout, char *notice, be_error *error) {
    const char separator = layout->separator;
    const int rows = taken->count - first;
    if (rows < 2)
        return BE_OK;
    const span row = without_labels(taken->lines[first], layout);
    const span below = without_labels(taken->lines[first + 1], layout);
    if (first == 0 && (counts_from(row, separator, 0) || lists_years(row, separator))) {
        const int64_t width = shape_of(row, separator).width;
        const double start = first_cell(row, separator).value;
        if (has_fraction(below, separator) ||
            (width >= LONG_RAMP && !counts_from(below, separator, (int64_t)start + width)))
            notice_add(
                notice,
                "read the first row (%.0f, %.0f, ...) as values; delete it if it is a header",
                start, start + 1);
    }
    if (layout->labels > 0 || rows < 3)
        return BE_OK;
    if (first == 0 && counts_down_from(taken, 0, separator, 0) && has_fraction(below, separator))
        notice_add(notice,
                   "read the first column (0, 1, ...) as values; delete it if it is an index");
    if (first == 0 || rows < 4 || layout->has_header ||
        !counts_down_from(taken, first, separator, 1))
        return BE_OK;
    const int64_t names = shape_of(taken->lines[first - 1], separator).texts;
    if (names > 1 && names + 1 == shape_of(row, separator).width)
        return SOURCE_FAIL(file, taken->lines[first - 1].start, error,
                           "the first column is ambiguous: if it numbers the rows, start this "
                           "header with the name id; if it holds values, start the line with #");
    return BE_OK;
}

void doubt_labels(const source *file, const table_layout *layout, char *notice) {
    span text = layout->body;
    text.end = text.start + MIN(span_length(text), ENOUGH_BYTES);
    const line_shape usual =
        shape_of((span){text.start, MIN(text.end, layout->first_row.end)}, layout->separator);
    for (span line; next_raw_line(&text, &line);) {
        if (count_lines(line) > 0)
            continue;
        const line_shape shape = shape_of(line, layout->separator);
        if (shape.width == usual.width && shape.numbers == usual.numbers) {
            notice_add(notice,
                       "skipped line %" PRId64 " as a comment; quote its label if it is a row",
                       source_line_number(file, line.start));
            return;
        }
    }
}

/* Without its banner, a list of entries would pass for a matrix of three columns. */
static bool lacks_market_banner(const source *file, const table_layout *layout, int64_t rows) {
    span line = layout->first_row;
    span banner;
    int64_t sizes[3];
    if (span_after((span){file->bytes.start, line.start}, "%MatrixMarket", &banner))
        return true;
    return source_has_ending(file, ".mtx") && next_integer(&line, &sizes[0]) &&
           next_integer(&line, &sizes[1]) && next_integer(&line, &sizes[2]) && line_is_over(line) &&
           sizes[2] == rows - 1;
}

/* Octave's own format looks like a table, also for a sparse matrix or several variables. */
static be_status doubt_octave(const source *file, span comments, int64_t rows, be_error *error) {
    static const char *const dense[] = {"matrix", "float matrix", "global matrix",
                                        "scalar", "float scalar", NULL};
    span rest;
    span type;
    if (!span_after(comments, "# name: ", &rest) || !span_after(rest, "\n# type: ", &rest) ||
        !next_raw_line(&rest, &type))
        return BE_OK;
    type.end -= type.end > type.start && type.end[-1] == '\r';
    int64_t promised = 1;
    span count;
    if (span_after(rest, "# rows: ", &count))
        next_integer(&count, &promised);
    if (span_index(type, dense) >= 0 && promised == rows && !span_after(rest, "# ndims", &count))
        return BE_OK;
    return SOURCE_FAIL(file, type.start, error,
                       "this Octave file is not one whole dense matrix; write it with "
                       "dlmwrite(FILE, full(A), \"precision\", 17)");
}

be_status doubt_comments(const source *file, const table_layout *layout, int64_t rows,
                         be_error *error) {
    if (lacks_market_banner(file, layout, rows))
        return SOURCE_FAIL(file, file->bytes.start, error,
                           "a Matrix Market file must start with its banner, such as "
                           "%%%%MatrixMarket matrix coordinate real general");
    return doubt_octave(file, (span){file->bytes.start, layout->body.start}, rows, error);
}
