#include "results/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

int utf8_decode(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    const int length = bytes[0] >= 0xF8   ? 0
                       : bytes[0] >= 0xF0 ? 4
                       : bytes[0] >= 0xE0 ? 3
                       : bytes[0] >= 0xC0 ? 2
                                          : 0;
    *code &= 0x7FU >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

json_t *json_text(const char *text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    char *valid = malloc(3 * strlen(text) + 1);
    if (!valid)
        return NULL;
    size_t used = 0;
    for (uint32_t code = 0; *text;) {
        const size_t length = (size_t)utf8_decode(text, &code);
        memcpy(valid + used, length ? text : replacement, length ? length : 3);
        used += length ? length : 3;
        text += MAX(length, 1);
    }
    json_t *string = json_stringn(valid, used);
    free(valid);
    return string;
}

json_t *json_number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void shortest_digits(double value, char text[32]) {
    for (int digits = 15; digits <= 17; digits++) {
        text_format(text, 32, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            return;
    }
}

static void print_string(FILE *file, const char *text) {
    fputc('"', file);
    for (uint32_t code = 0; *text;) {
        const int length = utf8_decode(text, &code);
        if (code == '"' || code == '\\')
            fprintf(file, "\\%c", *text);
        else if (length == 0 || is_control(code))
            fprintf(file, "\\u%04x", length ? code : 0xFFFD);
        else
            fwrite(text, 1, (size_t)length, file);
        text += MAX(length, 1);
    }
    fputc('"', file);
}

static void print_scalar(FILE *file, const json_t *value) {
    char digits[32];
    if (json_is_string(value)) {
        print_string(file, json_string_value(value));
    } else if (json_is_integer(value)) {
        fprintf(file, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        shortest_digits(json_real_value(value), digits);
        fprintf(file, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
    } else {
        fputs(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null", file);
    }
}

enum { ONE_LINE = -1, DEEPEST_INDENT = 3 };

static void print_separator(FILE *file, size_t index, int depth) {
    if (depth == ONE_LINE)
        fputs(index ? ", " : "", file);
    else
        fprintf(file, "%s\n%*s", index ? "," : "", 2 * depth, "");
}

static void print_value(FILE *file, json_t *value, int depth) {
    const bool object = json_is_object(value);
    if (!object && !json_is_array(value)) {
        print_scalar(file, value);
        return;
    }
    const bool flat =
        depth == ONE_LINE || depth == DEEPEST_INDENT ||
        (object ? json_object_size(value) == 0 : !json_is_object(json_array_get(value, 0)));
    const int inner = flat ? ONE_LINE : depth + 1;
    fputc(object ? '{' : '[', file);
    size_t index = 0;
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        print_separator(file, index++, inner);
        print_string(file, key);
        fputs(": ", file);
        print_value(file, member, inner);
    }
    json_array_foreach (value, index, member) {
        print_separator(file, index, inner);
        print_value(file, member, inner);
    }
    if (!flat)
        print_separator(file, 0, depth);
    fputc(object ? '}' : ']', file);
}

void json_print(FILE *file, json_t *value) {
    print_value(file, value, 0);
    fputc('\n', file);
}

void json_print_new(FILE *file, json_t *value) {
    json_print(file, value);
    json_decref(value);
}

char *json_compact(json_t *value) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    if (!stream)
        return NULL;
    print_value(stream, value, ONE_LINE);
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
