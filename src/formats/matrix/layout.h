/* Works out from its first lines how a table of text is laid out. The rest must then conform. */
#ifndef FORMATS_MATRIX_LAYOUT_H
#define FORMATS_MATRIX_LAYOUT_H

#include "formats/common/source.h"

typedef struct table_layout {
    char separator;  /* as for next_cell */
    span first_row;  /* the first line of numbers */
    span body;       /* from that line on */
    int64_t labels;  /* leading columns that name the rows */
    bool has_header; /* a line of as many cells lies above the first row */
    bool indexed;    /* the header shows that the first column names the rows, even by numbers */
} table_layout;

/* Adds what it skips to the notice. */
be_status layout_find(const source *file, table_layout *layout, char *notice, be_error *error);

/* As next_line, but also passes over lines of nothing but separators. */
bool next_row(span *text, span *line);

/* Whether text is a number in a form that is not read, such as 1,234.5, (3), $5 or 2.5 kg. Such
 * a cell must not be skipped as a label or a title. */
bool resembles_number(span text);

#endif
