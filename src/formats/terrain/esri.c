/* ESRI ASCII grids: lines of a keyword and a value, then the heights from the north-west. */
#include <math.h>

#include "formats/common/pieces.h"
#include "formats/terrain/companions.h"
#include "formats/terrain/place.h"
#include "formats/terrain/readers.h"

typedef struct esri_header {
    bool given[ESRI_KEY_COUNT];
    double values[ESRI_KEY_COUNT];
} esri_header;

static be_status read_value(const source *file, span line, esri_key key, esri_header *header,
                            be_error *error) {
    if (header->given[key])
        return SOURCE_FAIL(file, line.start, error, "%s is given twice", esri_keywords[key]);
    header->given[key] = true;
    double *value = &header->values[key];
    span rest = line;
    if (!next_real(&rest, value) || (key != ESRI_NODATA && !isfinite(*value)))
        return SOURCE_EXPECTED(file, line, "a number", error);
    if (!line_is_over(rest))
        return SOURCE_EXPECTED(file, rest, "expected after the value", error);
    if (key <= ESRI_ROWS && !(*value >= 1 && *value < 0x1p53 && *value == floor(*value)))
        return SOURCE_EXPECTED(file, line, "a number of rows or columns", error);
    if (key >= ESRI_CELL_SIZE && key <= ESRI_CELL_HEIGHT && *value <= 0)
        return SOURCE_EXPECTED(file, line, "a cell size above 0", error);
    return BE_OK;
}

static be_status read_header(const source *file, span *text, esri_header *header, be_error *error) {
    span rest = *text;
    for (span line, word; next_line(&rest, &line); *text = rest) {
        next_word(&line, &word);
        const int key = span_index(word, esri_keywords);
        if (key < 0)
            break;
        TRY(read_value(file, line, (esri_key)key, header, error));
    }
    const bool *given = header->given;
    const bool sized = given[ESRI_CELL_SIZE] || (given[ESRI_CELL_WIDTH] && given[ESRI_CELL_HEIGHT]);
    if (!given[ESRI_COLUMNS] || !given[ESRI_ROWS] || !sized)
        return SOURCE_FAIL(file, text->start, error, "the header ends here without %s",
                           !given[ESRI_COLUMNS] ? "ncols"
                           : !given[ESRI_ROWS]  ? "nrows"
                                                : "cellsize");
    return BE_OK;
}

be_status esri_read(const source *file, terrain *result, height_coding *coding, be_error *error) {
    span text = file->bytes;
    esri_header header = {.values[ESRI_NODATA] = NAN};
    TRY(read_header(file, &text, &header, error));
    const double *values = header.values;
    const bool *given = header.given;
    result->columns = (int64_t)values[ESRI_COLUMNS];
    result->rows = (int64_t)values[ESRI_ROWS];
    coding->nodata = values[ESRI_NODATA];

    const double width = values[given[ESRI_CELL_SIZE] ? ESRI_CELL_SIZE : ESRI_CELL_WIDTH];
    const double height = values[given[ESRI_CELL_SIZE] ? ESRI_CELL_SIZE : ESRI_CELL_HEIGHT];
    const double west =
        given[ESRI_X_CENTRE] ? values[ESRI_X_CENTRE] - width / 2 : values[ESRI_X_CORNER];
    const double south =
        given[ESRI_Y_CENTRE] ? values[ESRI_Y_CENTRE] - height / 2 : values[ESRI_Y_CORNER];
    const double transform[] = {west, width, 0, south + values[ESRI_ROWS] * height, 0, -height};
    memcpy(result->transform, transform, sizeof transform);
    TRY(place_from_prj(file, result, error));

    double *heights = NULL;
    const be_status status =
        pieces_read_numbers(file, text, result->rows, result->columns, "heights", &heights, error);
    result->heights = heights;
    result->precision = BE_F64;
    return status;
}
