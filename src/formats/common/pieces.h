/* Text in pieces of whole lines, for reading in parallel. A first pass counts each piece's records
 * (rows, vertices, numbers), so that the second knows where they go. */
#ifndef FORMATS_COMMON_PIECES_H
#define FORMATS_COMMON_PIECES_H

#include "formats/common/source.h"

typedef struct piece {
    span text;
    int64_t index;   /* among the pieces */
    int64_t first;   /* the number of records before this piece */
    int64_t records; /* in this piece */
} piece;

typedef struct pieces {
    const source *file;
    piece *items;
    int64_t count;
    int64_t records; /* in all pieces */
} pieces;

typedef int64_t count_function(span text);
typedef be_status piece_function(void *context, const piece *part, be_error *error);

/* Never splits after a line that a backslash continues. Needs pieces_free after BE_OK. */
be_status pieces_split(const source *file, span text, count_function *count, pieces *result,
                       be_error *error);

/* Of several failures, gives the first in the file. */
be_status pieces_read(const pieces *all, piece_function *read, void *context, be_error *error);

void pieces_free(pieces *all);

/* The lines that next_line gives. */
int64_t count_lines(span text);

/* Reads rows * columns numbers, set apart by blanks or line ends, into new memory. More or fewer
 * are an error that calls them `what`. The caller frees `*values`, after a failure too. */
be_status pieces_read_numbers(const source *file, span text, int64_t rows, int64_t columns,
                              const char *what, double **values, be_error *error);

#endif
