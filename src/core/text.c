#include "core/text.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drop_split_character(char *text, size_t length) {
    size_t start = length;
    while (start > 0 && ((unsigned char)text[start - 1] & 0xC0) == 0x80)
        start--;
    if (start == 0)
        return;
    const unsigned char lead = (unsigned char)text[start - 1];
    const size_t needed = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    if (length - (start - 1) < needed)
        text[start - 1] = '\0';
}

__attribute__((format(printf, 3, 0))) static void
format_list(char *text, size_t capacity, const char *format, va_list arguments) {
    const int wanted = vsnprintf(text, capacity, format, arguments);
    if (wanted < 0)
        text[0] = '\0';
    else if ((size_t)wanted >= capacity)
        drop_split_character(text, capacity - 1);
}

void text_format(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_list(text, capacity, format, arguments);
    va_end(arguments);
}

void text_append(char *text, size_t capacity, const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    format_list(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

void error_prefix(be_error *error, const char *format, ...) {
    const be_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    format_list(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    TEXT_APPEND(error->message, ": %s", cause.message);
}

bool text_read_line(char *line, size_t capacity, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    format_list(path, sizeof path, format, arguments);
    va_end(arguments);
    return text_read_field(path, "", line, capacity);
}

bool text_read_field(const char *path, const char *key, char *value, size_t capacity) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const size_t key_length = strlen(key);
    char line[4096];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, key_length) == 0;
    fclose(file);
    if (found) {
        line[strcspn(line, "\n")] = '\0';
        text_format(value, capacity, "%s", line + key_length + strspn(line + key_length, " \t:"));
    }
    return found;
}

const char *facts_find(const be_facts *facts, const char *name) {
    for (int i = 0; i < facts->count; i++)
        if (strcmp(facts->items[i].name, name) == 0)
            return facts->items[i].value;
    return NULL;
}

be_status text_to_number(const char *what, const char *text, double *number, be_error *error) {
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(*number))
        return BE_FAIL(error, BE_BAD_INPUT, "%s takes a number, not '%s'", what, text);
    return BE_OK;
}

short_text bytes_text(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    short_text result;
    if (bytes >= 100 && bytes < 1024)
        TEXT_SET(result.text, "%.0f %s", bytes, units[unit]);
    else
        TEXT_SET(result.text, "%.3g %s", bytes, units[unit]);
    return result;
}
