/* Text that is a regular table of numbers, but was perhaps not meant as the one that it gives.
 * `first` is the place of the first row of numbers in the sample. */
#ifndef FORMATS_MATRIX_DOUBTS_H
#define FORMATS_MATRIX_DOUBTS_H

#include "formats/matrix/layout.h"

/* Tells of commas that may lie inside numbers; refuses them if the rows differ in length. */
be_status doubt_commas(const source *file, const sample *taken, int first,
                       const table_layout *layout, char *notice, be_error *error);

/* Tells of, or refuses, a first row or column that may only number the others. */
be_status doubt_numbering(const source *file, const sample *taken, int first,
                          const table_layout *layout, char *notice, be_error *error);

/* Tells of a row whose label, such as "% fat", has made it a comment. */
void doubt_labels(const source *file, const table_layout *layout, char *notice);

/* Refuses a file whose comments say that it is no single dense matrix of that many rows. */
be_status doubt_comments(const source *file, const table_layout *layout, int64_t rows,
                         be_error *error);

#endif
