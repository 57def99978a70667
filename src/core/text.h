/* Bounded strings, and the one-line files of /sys and /proc. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/status.h"

C_BEGIN

/* As snprintf, but a text that is too long is cut between UTF-8 characters. */
__attribute__((format(printf, 3, 4))) void text_format(char *text, size_t capacity,
                                                       const char *format, ...);
__attribute__((format(printf, 3, 4))) void text_append(char *text, size_t capacity,
                                                       const char *format, ...);

/* For a `char array[N]`. */
#define TEXT_SET(array, ...) text_format(array, sizeof(array), __VA_ARGS__)
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Puts "PREFIX: " before the message. */
__attribute__((format(printf, 2, 3))) void error_prefix(be_error *error, const char *format, ...);

/* The first line of the file whose path the format gives; false if there is none. */
__attribute__((format(printf, 3, 4))) bool text_read_line(char *line, size_t capacity,
                                                          const char *format, ...);

/* What follows "KEY" and blanks or a colon on the first line of a file that starts with it. */
bool text_read_field(const char *path, const char *key, char *value, size_t capacity);

/* The value of the fact of that name, or NULL. */
const char *facts_find(const be_facts *facts, const char *name);

/* All of `text` as a finite number; BE_BAD_INPUT, naming `what`, otherwise. */
be_status text_to_number(const char *what, const char *text, double *number, be_error *error);

/* A size for people, such as "1.5 GiB". Use as bytes_text(n).text. */
typedef struct short_text {
    char text[32];
} short_text;
short_text bytes_text(double bytes);

C_END

#endif
