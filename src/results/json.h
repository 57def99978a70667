/* Making and printing JSON, on top of Jansson. */
#ifndef RESULTS_JSON_H
#define RESULTS_JSON_H

#include <jansson.h>

#include "core/status.h"

/* A string from any bytes: what is not UTF-8 becomes U+FFFD. */
json_t *json_text(const char *text);

/* A number, or null for a NaN or an infinity. */
json_t *json_number_or_null(double value);

/* The fewest digits that read back as the same double. */
void shortest_digits(double value, char text[32]);

/* Indented, with lists of numbers on one line, and no character that a terminal would obey. */
void json_print(FILE *file, json_t *value);
/* The same, and lets go of the value. */
void json_print_new(FILE *file, json_t *value);

/* On one line, for free(); NULL without memory. */
char *json_compact(json_t *value);

/* The length of the UTF-8 character at `text`, with its code; 0 if the bytes are not valid. */
int utf8_decode(const char *text, uint32_t *code);

/* Whether a terminal would obey the character, or reorder the text around it. */
bool is_control(uint32_t code);

#endif
