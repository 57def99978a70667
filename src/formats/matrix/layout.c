#include "formats/matrix/layout.h"

#include <inttypes.h>
#include <string.h>

enum { SAMPLE_LINES = 100, SAMPLE_BYTES = 1 << 18 };

typedef struct sample {
    span lines[SAMPLE_LINES];
    int count;
} sample;

typedef struct line_shape {
    int64_t width; /* up to the last cell that is not empty */
    int64_t numbers, texts;
    int64_t doubtful; /* of the texts, those that resemble numbers */
    int64_t wordless; /* of the doubtful, those without a letter */
} line_shape;

bool next_row(span *text, span *line) {
    while (next_line(text, line))
        for (const char *at = line->start; at < line->end; at++)
            if (!is_blank(*at) && *at != ',' && *at != ';' && *at != '"' && *at != '|')
                return true;
    return false;
}

static bool has_letter(span text) {
    for (const char *at = text.start; at < text.end; at++) {
        const bool exponent = (*at | 0x20) == 'e' && at > text.start && is_digit(at[-1]);
        /* Of characters beyond ASCII, these start signs, currencies and full-width digits. */
        const bool foreign = (unsigned char)*at >= 0xC3 && *at != '\xE2' && *at != '\xEF';
        if ((is_letter(*at) && !exponent) || foreign)
            return true;
    }
    return false;
}

bool resembles_number(span text) {
    int digits = 0;
    int date_marks = 0;
    for (const char *at = text.start; at < text.end && at < text.start + 256; at++) {
        digits += is_digit(*at) || (text.end - at >= 3 && memcmp(at, "\xEF\xBC", 2) == 0 &&
                                    (unsigned char)at[2] - 0x90U < 10);
        const bool month_follows =
            *at == '.' && memchr(at + 1, '.', (size_t)MIN(text.end - at - 1, 3));
        if (at > text.start && is_digit(at[-1]))
            date_marks += *at == ':' || month_follows ? 2 : *at == '-' || *at == '/';
    }
    if (digits == 0 || date_marks >= 2)
        return false;
    if (!has_letter(text))
        return true;
    double value = 0;
    const char *after = number_read(text.start, text.end, POINT_OR_COMMA, &value);
    return after && after < text.end && is_digit(after[-1]) &&
           (strchr(" +-ij", *after) || memchr(text.start, '.', (size_t)(after - text.start)));
}

static line_shape shape_of(span line, char separator) {
    line_shape shape = {0};
    cell item;
    for (int64_t column = 1; next_cell(&line, separator, &item); column++) {
        if (item.kind != CELL_EMPTY)
            shape.width = column;
        shape.numbers += item.kind == CELL_NUMBER;
        shape.texts += item.kind == CELL_TEXT;
        if (item.kind == CELL_TEXT && resembles_number(item.text)) {
            shape.doubtful++;
            shape.wordless += !has_letter(item.text);
        }
    }
    return shape;
}

static sample take_sample(span text) {
    sample taken = {0};
    const char *start = text.start;
    while (taken.count < SAMPLE_LINES && (taken.count < 3 || text.start - start < SAMPLE_BYTES) &&
           next_row(&text, &taken.lines[taken.count]))
        taken.count++;
    return taken;
}

/* The separator that gives the most numbers, and then the fewest other cells beside them. */
static char choose_separator(const sample *taken) {
    static const char candidates[] = "\t;|, ";
    char best = ' ';
    int64_t most_numbers = 0;
    int64_t fewest_texts = 0;
    for (const char *separator = candidates; *separator; separator++) {
        int64_t numbers = 0;
        int64_t texts = 0;
        bool occurs = *separator == ' ';
        for (int i = 0; i < taken->count; i++) {
            span line = taken->lines[i];
            line.end = line.start + MIN(span_length(line), SAMPLE_BYTES);
            const line_shape shape = shape_of(line, *separator);
            numbers += shape.numbers + shape.doubtful * (shape.width > 1 && *separator == ';');
            texts += shape.numbers > 0 ? shape.texts : 0;
            occurs |= memchr(line.start, *separator, span_length(line)) != NULL;
        }
        if (occurs &&
            (numbers > most_numbers || (numbers == most_numbers && texts < fewest_texts))) {
            best = *separator;
            most_numbers = numbers;
            fewest_texts = texts;
        }
    }
    return best;
}

/* The place in the sample of the first line that is, or was meant to be, a row of numbers. */
static int find_first_row(const sample *taken, char separator) {
    line_shape shapes[SAMPLE_LINES];
    for (int i = 0; i < taken->count; i++)
        shapes[i] = shape_of(taken->lines[i], separator);
    int64_t usual_width = 0;
    for (int i = 0, most = 1; i < taken->count; i++) {
        int alike = 0;
        for (int j = 0; j <= i; j++)
            alike += shapes[j].numbers > 0 && shapes[j].width == shapes[i].width;
        if (alike >= most && shapes[i].numbers > 0) {
            most = alike;
            usual_width = shapes[i].width;
        }
    }
    int first = 0;
    for (; first < taken->count; first++) {
        const line_shape shape = shapes[first];
        const int64_t figures = shape.numbers + shape.doubtful;
        /* Mostly words, and more of them than a row's labels. */
        const bool wordy =
            shape.texts - shape.doubtful > figures && shape.texts > shapes[taken->count - 1].texts;
        if (shape.width == usual_width ? figures > 0 && !wordy
                                       : shape.numbers + 2 * shape.wordless > shape.texts)
            break;
    }
    return first;
}

static cell first_cell(span line, char separator) {
    cell item = {.kind = CELL_EMPTY, .text = {line.start, line.start}};
    next_cell(&line, separator, &item);
    return item;
}

/* Whether the rest of the line is the whole numbers from `first` on. */
static bool counts_from(span line, char separator, int64_t first) {
    cell item;
    int64_t expected = first;
    for (; next_cell(&line, separator, &item) && item.kind != CELL_EMPTY; expected++) {
        int64_t value = 0;
        if (number_read_integer(item.text.start, item.text.end, &value) != item.text.end ||
            value != expected)
            return false;
    }
    return expected > first;
}

static bool lists_years(span line, char separator) {
    const cell first = first_cell(line, separator);
    return first.kind == CELL_NUMBER && first.value >= 1800 && first.value <= 2100 &&
           shape_of(line, separator).numbers > 1 &&
           counts_from(line, separator, (int64_t)first.value);
}

static bool names_index(cell corner) {
    static const char *const names[] = {"#", "id", "index", "row", "Unnamed: 0", NULL};
    return corner.kind == CELL_EMPTY || span_index(corner.text, names) >= 0;
}

/* Between blanks, pandas's empty corner is an indent above the index 0. */
static bool has_blank_corner(span header, span row, char separator) {
    return separator == ' ' && is_blank(*header.start) && span_starts(row, "0 ") &&
           shape_of(header, separator).width + 1 == shape_of(row, separator).width;
}

/* A header whose names are numbers, as pandas writes, shows by its corner cell or its years. */
static bool is_numbered_header(span line, span below, char separator) {
    cell corner;
    if (has_blank_corner(line, below, separator))
        return counts_from(line, separator, 0);
    const cell label = first_cell(below, separator);
    if (!next_cell(&line, separator, &corner) || names_index(label))
        return false;
    if (!names_index(corner))
        return corner.kind == CELL_TEXT && lists_years(line, separator) &&
               next_cell(&below, separator, &corner) && !lists_years(below, separator);
    if (label.kind == CELL_TEXT)
        return true;
    return (label.value == 0 && counts_from(line, separator, 0)) ||
           (label.value == 1 && counts_from(line, separator, 1));
}

static bool header_shows_index(span header, span row, char separator) {
    if (has_blank_corner(header, row, separator))
        return true;
    const cell label = first_cell(row, separator);
    const int64_t missing = shape_of(row, separator).width - shape_of(header, separator).width;
    if (missing == 0)
        return names_index(first_cell(header, separator)) && label.kind != CELL_EMPTY;
    /* R's write.table leaves the corner out, and quotes the rows' names but not their values. */
    cell value;
    return missing == 1 && label.quoted && next_cell(&row, separator, &value) &&
           next_cell(&row, separator, &value) && !value.quoted;
}

static int64_t count_labels(const table_layout *layout) {
    span line = layout->first_row;
    int64_t labels = layout->indexed;
    cell item;
    for (int64_t column = 1; next_cell(&line, layout->separator, &item); column++) {
        if (item.kind == CELL_NUMBER && column > labels)
            break;
        if (item.kind == CELL_TEXT)
            labels = column;
    }
    return labels;
}

/* pandas without an index writes 0,1,2 above its values, and a ramp starts the same. */
static bool may_be_column_numbers(const sample *taken, char separator) {
    if (taken->count < 2 || !counts_from(taken->lines[0], separator, 0))
        return false;
    span below = taken->lines[1];
    int64_t count = 0;
    for (cell item; next_cell(&below, separator, &item); count++)
        if (!memchr(item.text.start, '.', span_length(item.text)))
            return false;
    return count > 1;
}

static void report_skipped(const source *file, const sample *taken, int first,
                           const table_layout *layout, char *notice) {
    if (first == 1)
        notice_add(notice, "skipped line %" PRId64 " as a title or header",
                   source_line_number(file, taken->lines[0].start));
    else if (first > 1)
        notice_add(notice, "skipped lines %" PRId64 " to %" PRId64 " as titles or headers",
                   source_line_number(file, taken->lines[0].start),
                   source_line_number(file, taken->lines[first - 1].start));
    else if (may_be_column_numbers(taken, layout->separator))
        notice_add(notice, "read the first row (0, 1, ...) as values; delete it if it is a header");
    if (layout->labels == 1)
        notice_add(notice, "skipped the first column as row labels");
    else if (layout->labels > 1)
        notice_add(notice, "skipped the first %" PRId64 " columns as row labels", layout->labels);
}

/* Excel's "sep=;" on the first line; 0 if there is none. */
static char take_declared_separator(span *text) {
    span rest = *text;
    span line;
    if (!next_raw_line(&rest, &line))
        return 0;
    line.start += span_starts(line, "\"");
    if (!span_starts(line, "sep=") || span_length(line) < 5 || !strchr("\t;|, ", line.start[4]))
        return 0;
    *text = rest;
    return line.start[4];
}

be_status layout_find(const source *file, table_layout *layout, char *notice, be_error *error) {
    span text = file->bytes;
    char separator = take_declared_separator(&text);
    const sample taken = take_sample(text);
    if (taken.count == 0)
        return SOURCE_FAIL(file, NULL, error, "is empty but for blanks and comments");
    if (!separator)
        separator = choose_separator(&taken);
    int first = find_first_row(&taken, separator);
    if (first == taken.count)
        return SOURCE_FAIL(file, taken.lines[0].start, error,
                           "%s is not a row of numbers, and none follows%s",
                           span_quoted(taken.lines[0]).text,
                           taken.count == SAMPLE_LINES ? " within 100 lines" : "");
    if (first + 1 < taken.count &&
        is_numbered_header(taken.lines[first], taken.lines[first + 1], separator))
        first++;
    const span row = taken.lines[first];
    *layout = (table_layout){
        .separator = separator,
        .first_row = row,
        .body = {row.start, text.end},
        .has_header = first > 0 && shape_of(taken.lines[first - 1], separator).width ==
                                       shape_of(row, separator).width,
        .indexed = first > 0 && header_shows_index(taken.lines[first - 1], row, separator)};
    layout->labels = count_labels(layout);
    report_skipped(file, &taken, first, layout, notice);
    return BE_OK;
}
