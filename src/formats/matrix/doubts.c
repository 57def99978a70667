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

/* Whether two cells, of which the second has a leading zero, could be one number. Where the table
 * has points, a comma can only set thousands apart. */
static bool could_be_one(span left, span right, bool has_points) {
    left.start += *left.start == '-';
    const char *point = memchr(right.start, '.', span_length(right));
    const bool grouped = span_length(left) <= 3 && *left.start != '0' &&
                         (point ? point : right.end) - right.start == 3;
    return !has_leading_zero(left) && (grouped || !has_points);
}

/* Few write the 05 of 3,05, the 000 of 1,000 or the -0 of -0,5 as a number by itself, unless all
 * numbers are padded with zeros, which the first column shows. Empty if there is no such pair. */
static span find_split_number(const sample *taken, int first, int64_t labels) {
    span split = {0};
    const span rows = {taken->lines[first].start, taken->lines[taken->count - 1].end};
    const bool has_points = memchr(rows.start, '.', span_length(rows));
    /* Rounding leaves a -0 too, so that counts only where all could be pairs. */
    bool paired = !has_points;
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
                return (span){0};
            const bool joined = column > labels && before.kind == CELL_NUMBER &&
                                before.text.end + 1 == item.text.start &&
                                is_digit(*item.text.start) && is_whole(before.text);
            paired &= (column - labels) % 2 ? joined : !line_is_over(line);
            if (joined && !split.start && has_leading_zero(item.text) &&
                could_be_one(before.text, item.text, has_points))
                split = (span){before.text.start, item.text.end};
            if (joined && span_is(before.text, "-0"))
                minus_zero = (span){before.text.start, item.text.end};
        }
    }
    return !split.start && paired ? minus_zero : split;
}

be_status doubt_commas(const source *file, const sample *taken, int first,
                       const table_layout *layout, char *notice, be_error *error) {
    const span split = find_split_number(taken, first, layout->labels);
    if (!split.start)
        return BE_OK;
    const line_shape top = shape_of(layout->first_row, ',');
    for (int i = first + 1; i < taken->count; i++)
        if (shape_of(taken->lines[i], ',').last_figure != top.last_figure)
            return SOURCE_FAIL(file, split.start, error,
                               "the rows differ in length; if %s is one number, use decimal points "
                               "and no thousands separators",
                               span_quoted(split).text);
    /* A name for each column settles it, but "Weight, kg" may be a single name. */
    if (!layout->has_header || top.width == 2)
        notice_add(notice,
                   "read %s on line %" PRId64 " as two numbers; if it is one, use decimal points "
                   "and no thousands separators",
                   span_quoted(split).text, source_line_number(file, split.start));
    return BE_OK;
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
        /* Values, if the count goes on in the next row or also runs down the first column. */
        const bool patterned = counts_from(below, separator, (int64_t)start + width) ||
                               counts_down_from(taken, 0, separator, (int64_t)start);
        if ((width > 1 && has_fraction(below, separator)) || (width >= LONG_RAMP && !patterned))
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
           sizes[2] == rows - 1 && (double)sizes[2] <= (double)sizes[0] * (double)sizes[1];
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
