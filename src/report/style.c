#include "report/style.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "results/json.h"

#define FORMATTED(text, format)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, sizeof(text), format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

/* Prints at most `columns` characters of the first `bytes` bytes if there is a file; counts them.
 */
static int walk(FILE *file, const char *text, size_t bytes, int columns) {
    int count = 0;
    for (const char *end = text + bytes; text < end && count < columns; count++) {
        uint32_t code = 0;
        const int length = utf8_decode(text, &code);
        if (file && (length == 0 || is_control(code)))
            fputs("\xEF\xBF\xBD", file);
        else if (file)
            fwrite(text, 1, (size_t)length, file);
        text += MAX(length, 1);
    }
    return count;
}

void print_safely(FILE *file, const char *text) {
    walk(file, text, strlen(text), INT32_MAX);
}

int text_columns(const char *text) {
    return walk(NULL, text, strlen(text), INT32_MAX);
}

static bool is_terminal(FILE *file) {
    const char *type = getenv("TERM");
    return isatty(fileno(file)) && !(type && strcmp(type, "dumb") == 0);
}

void print_wrapped(FILE *file, int column, int rest, const char *text) {
    for (bool line_start = true; *text; line_start = false) {
        const int gap = (int)strspn(text, " ");
        const size_t bytes = strcspn(text += gap, " ");
        if (!line_start && column + gap + walk(NULL, text, bytes, INT32_MAX) > LINE_COLUMNS)
            column = fprintf(file, "\n%*s", rest, "") - 1;
        else if (bytes > 0)
            column += fprintf(file, "%*s", gap, "");
        column += walk(file, text, bytes, INT32_MAX);
        text += bytes;
    }
}

void print_heading(FILE *file, const char *format, ...) {
    char text[1024];
    FORMATTED(text, format);
    const char *no_colour = getenv("NO_COLOR");
    const bool bold = is_terminal(file) && !(no_colour && no_colour[0]);
    fputs(bold ? "\033[1m" : "", file);
    print_wrapped(file, 0, 2, text);
    fputs(bold ? "\033[0m\n" : "\n", file);
}

void print_paragraph(FILE *file, int first, int rest, const char *format, ...) {
    char text[4096];
    FORMATTED(text, format);
    print_wrapped(file, fprintf(file, "%*s", first, ""), rest, text);
    fputc('\n', file);
}

bool print_status(const char *text) {
    static bool shown;
    if (!is_terminal(stderr))
        return false;
    if (shown)
        fprintf(stderr, "\r%*s\r", LINE_COLUMNS - 1, "");
    shown = text != NULL;
    if (text)
        walk(stderr, text, strlen(text), LINE_COLUMNS - 1);
    return true;
}

static void print_line(const char *kind, const char *message) {
    print_status(NULL);
    fprintf(stderr, "breakeven: %s", kind);
    print_safely(stderr, message);
    fputc('\n', stderr);
}

void print_failure(const char *message) {
    print_line("", message);
}

void print_warning(const char *format, ...) {
    char text[2048];
    FORMATTED(text, format);
    print_line("warning: ", text);
}

void print_notice(const char *path, const char *notice) {
    char text[2048];
    snprintf(text, sizeof text, "%s: %s", path, notice);
    if (notice[0])
        print_line("note: ", text);
}
