#include "report/html/markup.h"

#include <math.h>
#include <string.h>

#include "results/json.h"

static void write_escaped(FILE *file, const char *text) {
    for (uint32_t code = 0; *text;) {
        const int length = utf8_decode(text, &code);
        if (length == 0 || is_control(code) || code == 0xFFFE || code == 0xFFFF)
            fputs("&#xFFFD;", file);
        else if (length == 1 && strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fwrite(text, 1, (size_t)length, file);
        text += MAX(length, 1);
    }
}

void markup(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%' || *++c == '%') {
            fputc(*c, file);
        } else if (*c == 's') {
            write_escaped(file, va_arg(arguments, const char *));
        } else if (*c == 'd') {
            fprintf(file, "%d", va_arg(arguments, int));
        } else {
            const double value = va_arg(arguments, double);
            fprintf(file, "%.6g", isfinite(value) ? round(100 * value) / 100 : 0);
        }
    }
    va_end(arguments);
}
