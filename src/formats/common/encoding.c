#include "formats/common/encoding.h"

#include <string.h>

enum { SAMPLE_BYTES = 512, REPLACEMENT = 0xFFFD, BYTE_ORDER_MARK = 0xFEFF };

typedef struct wide_encoding {
    size_t unit;
    bool big_endian;
} wide_encoding;

static uint32_t unit_at(const char *at, wide_encoding encoding) {
    uint32_t code = 0;
    for (size_t i = 0; i < encoding.unit; i++)
        code = code << 8 | (unsigned char)at[encoding.big_endian ? i : encoding.unit - 1 - i];
    return code;
}

static bool is_control(uint32_t code) {
    return code < ' ' && !is_blank((char)code);
}

/* By its byte-order mark or, without one, by a start that is mostly ASCII in that encoding. */
static bool is_encoded_as(span bytes, wide_encoding encoding) {
    const size_t units = MIN(span_length(bytes), SAMPLE_BYTES) / encoding.unit;
    size_t plain = 0;
    for (size_t i = 0; i < units; i++) {
        const uint32_t code = unit_at(bytes.start + i * encoding.unit, encoding);
        if (i == 0 && code == BYTE_ORDER_MARK)
            return true;
        if (is_control(code))
            return false;
        plain += code < 0x80;
    }
    return 2 * plain > units;
}

static char *put_utf8(char *at, uint32_t code) {
    if (code < 0x80) {
        *at++ = (char)code;
        return at;
    }
    if (code > 0x10FFFF || code >> 11 == 0x1B)
        code = REPLACEMENT;
    const int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *at++ = (char)(0xFF80U >> following | code >> (6 * following));
    for (int i = following - 1; i >= 0; i--)
        *at++ = (char)(0x80 | (code >> (6 * i) & 0x3F));
    return at;
}

/* Characters made of two UTF-16 units occur only in titles and labels, and become U+FFFD. */
static be_status narrow(source *file, wide_encoding encoding, be_error *error) {
    if (span_length(file->bytes) % encoding.unit != 0)
        return SOURCE_FAIL(file, NULL, error, "is UTF-%zu text that is cut off inside a character",
                           8 * encoding.unit);
    const int64_t units = (int64_t)(span_length(file->bytes) / encoding.unit);
    void *memory = NULL;
    TRY(source_allocate(file, units, 1, encoding.unit + 1, &memory, error));
    char *text = memory;
    char *end = text;
    for (const char *at = file->bytes.start; at < file->bytes.end; at += encoding.unit)
        end = put_utf8(end, unit_at(at, encoding));
    source_replace(file, text, (size_t)(end - text));
    return BE_OK;
}

static const char *find_lone_return(span text) {
    const char *at = text.start;
    while ((at = memchr(at, '\r', (size_t)(text.end - at))) && ++at < text.end)
        if (*at != '\n' && *at != '\r')
            return at;
    return NULL;
}

static be_status unify_line_ends(source *file, be_error *error) {
    if (!find_lone_return(file->bytes))
        return BE_OK;
    const char *old = file->bytes.start;
    const size_t size = span_length(file->bytes);
    void *memory = NULL;
    TRY(source_allocate(file, (int64_t)size, 1, 1, &memory, error));
    char *text = memcpy(memory, old, size);
    for (size_t i = 0; i + 1 < size; i++)
        if (old[i] == '\r' && old[i + 1] != '\n')
            text[i] = '\n';
    source_replace(file, text, size);
    return BE_OK;
}

be_status encoding_normalise(source *file, bool *is_text, be_error *error) {
    static const wide_encoding encodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (is_encoded_as(file->bytes, encodings[i])) {
            TRY(narrow(file, encodings[i], error));
            break;
        }
    }
    span text = file->bytes;
    while (span_starts(text, "\xEF\xBB\xBF"))
        text.start += 3;
    /* DOS ends a file with control-Z, and some exporters write their string's zero byte. */
    if (text.start < text.end && (text.end[-1] == 0x1A || text.end[-1] == 0))
        text.end--;
    *is_text = true;
    for (size_t i = 0; i < MIN(span_length(text), SAMPLE_BYTES); i++)
        *is_text &= (unsigned char)text.start[i] >= '\t';
    if (!*is_text)
        return BE_OK;
    file->bytes = text;
    return unify_line_ends(file, error);
}
