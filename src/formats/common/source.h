/* An input file as one block of memory, and messages about places in it. */
#ifndef FORMATS_COMMON_SOURCE_H
#define FORMATS_COMMON_SOURCE_H

#include "formats/common/tokens.h"

typedef struct source {
    const char *path; /* as given */
    const char *name; /* for messages */
    span bytes;       /* no zero byte follows them */
    void *memory;     /* what holds them */
    size_t mapped;    /* the length of `memory` if it is a mapping, else 0 */
} source;

/* Loads a file, or standard input for "-", and unpacks gzip. An empty file is refused. Needs
 * source_close only after BE_OK. */
be_status source_open(const char *path, source *file, be_error *error);

void source_close(source *file);

/* Replaces the content with memory from malloc(), which the source then owns. */
void source_replace(source *file, char *memory, size_t size);

/* Says that a part has been read, so that its pages need not count as this process's. */
void source_release(const source *file, span part);

/* Whether the name has this ending, before any ".gz". */
bool source_has_ending(const source *file, const char *ending);

int64_t source_line_number(const source *file, const char *at);

/* Starts the message with the file's name, and with the line of `at` unless that is NULL. */
__attribute__((format(printf, 4, 5))) void
source_set_message(const source *file, const char *at, be_error *error, const char *format, ...);

#define SOURCE_FAIL(file, at, error, ...)                                                          \
    (source_set_message(file, at, error, __VA_ARGS__), BE_BAD_INPUT)

/* Says that the next word of the line is not `wanted`, such as "a number". */
void source_set_unexpected(const source *file, span line, const char *wanted, be_error *error);

#define SOURCE_EXPECTED(file, line, wanted, error)                                                 \
    (source_set_unexpected(file, line, wanted, error), BE_BAD_INPUT)

/* Both are for rows * columns items that the file asks for. More than is free is BE_BAD_INPUT. */
be_status source_require(const source *file, int64_t rows, int64_t columns, size_t item_bytes,
                         be_error *error);
be_status source_allocate(const source *file, int64_t rows, int64_t columns, size_t item_bytes,
                          void **memory, be_error *error);

/* Adds a remark to a notice of NOTICE_BYTES. */
enum { NOTICE_BYTES = 256 };
__attribute__((format(printf, 2, 3))) void notice_add(char *notice, const char *format, ...);

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
