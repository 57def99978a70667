/* Output files that appear whole or not at all.
 *
 * The bytes go to a file without a name, which takes the place of the target when it is complete.
 * A symbolic link is followed and a replaced file keeps its permissions. Pipes, devices and "-"
 * (standard output) are written directly. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include <stdio.h>

#include "core/status.h"

enum { OUTPUT_PATH_BYTES = 4096 };

typedef struct output {
    FILE *stream;          /* writes need no check: output_commit reports any that failed */
    int descriptor, cause; /* the stream's; the errno of the first failed write */
    const char *path;      /* as given, and not copied */
    char target[OUTPUT_PATH_BYTES];    /* the file to replace; empty when written directly */
    char temporary[OUTPUT_PATH_BYTES]; /* the unfinished file's name, if it needs one */
} output;

/* After BE_OK, `file` must not move until exactly one of the next three is called. */
be_status output_open(const char *path, output *file, be_error *error);

/* Closes the file and puts it in place. BE_FAILED, and no trace of it, if any write failed. */
be_status output_commit(output *file, be_error *error);

void output_discard(output *file);

/* Commits if `status` is BE_OK; otherwise discards, and returns `status`. */
be_status output_close(output *file, be_status status, be_error *error);

/* For use before the work starts: BE_BAD_INPUT if `path` is a folder, lies in a folder that is
 * missing or not writable, or is one of the inputs under any name. */
be_status output_check_path(const char *path, const char *const *inputs, int input_count,
                            be_error *error);

/* Whether the path ends with `ending`, such as ".csv", in any letter case. */
bool path_has_ending(const char *path, const char *ending);

/* Finds the path's ending in a list that ends with NULL. BE_BAD_INPUT lists them all. `index` may
 * be NULL. */
be_status output_find_ending(const char *path, const char *const *endings, int *index,
                             be_error *error);

#endif
