/* Reading and writing on all cores, with the outcome of doing it in order. */
#ifndef FORMATS_COMMON_TASKS_H
#define FORMATS_COMMON_TASKS_H

#include <stdio.h>

#include "formats/common/source.h"

int tasks_threads(void);

/* Handles the items from `first` to before `last`. */
typedef be_status task_function(void *context, int64_t first, int64_t last, be_error *error);

/* Covers `count` items in runs of `run`. Of several failures, gives that of the earliest run. */
be_status tasks_run(int64_t count, int64_t run, task_function *task, void *context,
                    be_error *error);

/* Spells the items from `first` to before `last` at `at`, and returns their end. */
typedef char *spell_function(const void *context, int64_t first, int64_t last, char *at);

/* Writes `count` items of at most `item_bytes` each, in order. Stops at a failed write, and leaves
 * that to the stream's error flag. */
be_status tasks_write(FILE *stream, int64_t count, size_t item_bytes, spell_function *spell,
                      const void *context, be_error *error);

#endif
