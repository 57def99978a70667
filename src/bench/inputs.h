#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "bench/protocol.h"

/* Reads a user's file, once, and appends it to the shared memory `files` for the workers. Its
 * hash is of the values, so the same data in another file is the same case. */
be_status input_share(int files, const char *path, be_file_kind kind, shared_file *shared,
                      be_error *error);

#endif
