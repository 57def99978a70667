#include "formats/common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/memory.h"
#include "core/text.h"

enum { WORTH_MAPPING = 1 << 20, LEAST_ROOM = 1 << 16 };

/* Content of unknown length is given up early, not when it has filled the memory. The longest
 * real run of one byte is an SRTM tile at sea level, of 25 MiB. */
enum { LONGEST_RUN = 32 << 20, ANY_RATIO_UP_TO = 1 << 30, GREATEST_RATIO = 200 };

typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

static be_status make_room(const source *file, buffer *content, be_error *error) {
    if (content->size < content->capacity)
        return BE_OK;
    if (content->size > LONGEST_RUN && memcmp(content->bytes, content->bytes + 1, LONGEST_RUN) == 0)
        return SOURCE_FAIL(file, NULL, error, "starts with over %s of one repeated byte",
                           bytes_text(LONGEST_RUN).text);
    /* Twice the step, because what is read from the content needs memory too. */
    const size_t step = MAX(content->size / 2, LEAST_ROOM);
    char *grown = NULL;
    if (memory_require(2 * step, "the file", error) == BE_OK)
        grown = realloc(content->bytes, content->size + step);
    if (!grown)
        return SOURCE_FAIL(file, NULL, error, "holds over %s, which is too much for the memory",
                           bytes_text((double)content->size).text);
    content->bytes = grown;
    content->capacity = content->size + step;
    return BE_OK;
}

static be_status read_stream(const source *file, int descriptor, buffer *content, be_error *error) {
    for (;;) {
        TRY(make_room(file, content, error));
        const ssize_t count =
            read(descriptor, content->bytes + content->size, content->capacity - content->size);
        if (count == 0)
            return BE_OK;
        if (count > 0)
            content->size += (size_t)count;
        else if (errno != EINTR)
            return SOURCE_FAIL(file, NULL, error, "cannot be read: %s", strerror(errno));
    }
}

static be_status adopt(source *file, buffer content, be_status status, be_error *error) {
    if (status == BE_OK && content.size == 0)
        status = SOURCE_FAIL(file, NULL, error, "is empty");
    if (status != BE_OK) {
        free(content.bytes);
        return status;
    }
    char *fitted = realloc(content.bytes, content.size);
    source_replace(file, fitted ? fitted : content.bytes, content.size);
    return BE_OK;
}

static be_status load(source *file, int descriptor, be_error *error) {
    struct stat facts = {0};
    if (fstat(descriptor, &facts) == 0 && S_ISDIR(facts.st_mode))
        return SOURCE_FAIL(file, NULL, error, "is a folder, not a file");
    if (S_ISREG(facts.st_mode) && facts.st_size >= WORTH_MAPPING &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        char *mapping = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (mapping != MAP_FAILED) {
            file->memory = mapping;
            file->mapped = (size_t)facts.st_size;
            file->bytes = (span){mapping, mapping + file->mapped};
            return BE_OK;
        }
    }
    buffer content = {0};
    const be_status status = read_stream(file, descriptor, &content, error);
    return adopt(file, content, status, error);
}

static bool starts_gzip(span bytes) {
    return span_starts(bytes, "\x1F\x8B\x08");
}

static be_status inflate_members(const source *file, z_stream *stream, buffer *content,
                                 be_error *error) {
    span rest = file->bytes;
    for (;;) {
        if (content->size > ANY_RATIO_UP_TO &&
            content->size / GREATEST_RATIO > (size_t)(rest.start - file->bytes.start))
            return SOURCE_FAIL(
                file, NULL, error,
                "unpacks to over %s, and over %d times its size; if that is right, unpack it first",
                bytes_text(ANY_RATIO_UP_TO).text, GREATEST_RATIO);
        TRY(make_room(file, content, error));
        stream->next_in = (const Bytef *)rest.start;
        stream->avail_in = (uInt)MIN(span_length(rest), UINT_MAX);
        stream->next_out = (Bytef *)content->bytes + content->size;
        stream->avail_out = (uInt)MIN(content->capacity - content->size, LONGEST_RUN);
        int outcome = inflate(stream, Z_NO_FLUSH);
        rest.start = (const char *)stream->next_in;
        content->size = (size_t)((char *)stream->next_out - content->bytes);
        if (outcome == Z_STREAM_END) {
            while (rest.start < rest.end && *rest.start == 0) /* padding to a block's size */
                rest.start++;
            if (rest.start == rest.end)
                return BE_OK;
            outcome = inflateReset(stream);
        }
        if (outcome == Z_BUF_ERROR)
            return SOURCE_FAIL(file, NULL, error, "the gzip data is cut off");
        if (outcome != Z_OK)
            return SOURCE_FAIL(file, NULL, error, "the gzip data is damaged: %s",
                               stream->msg ? stream->msg : zError(outcome));
    }
}

static be_status unpack(source *file, be_error *error) {
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory while unpacking %s", file->name);
    buffer content = {0};
    const be_status status = inflate_members(file, &stream, &content, error);
    inflateEnd(&stream);
    return adopt(file, content, status, error);
}

be_status source_open(const char *path, source *file, be_error *error) {
    const bool standard = strcmp(path, "-") == 0;
    *file = (source){.path = path, .name = standard ? "standard input" : path};
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SOURCE_FAIL(file, NULL, error, "cannot be opened: %s", strerror(errno));
    be_status status = load(file, descriptor, error);
    if (!standard)
        close(descriptor);
    if (status == BE_OK && starts_gzip(file->bytes))
        status = unpack(file, error);
    if (status != BE_OK)
        source_close(file);
    return status;
}

void source_close(source *file) {
    if (file->mapped)
        munmap(file->memory, file->mapped);
    else
        free(file->memory);
    file->memory = NULL;
    file->mapped = 0;
}

void source_replace(source *file, char *memory, size_t size) {
    source_close(file);
    file->memory = memory;
    file->bytes = (span){memory, memory + size};
}

void source_release(const source *file, span part) {
    if (!file->mapped)
        return;
    char *base = file->memory;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t first = (size_t)(part.start - base) / page * page;
    /* A hint: pages that are needed again come back from the system's cache. */
    madvise(base + first, (size_t)(part.end - base) - first, MADV_DONTNEED);
}

static bool take_ending(span *name, const char *ending) {
    const size_t length = strlen(ending);
    if (span_length(*name) < length || !span_is((span){name->end - length, name->end}, ending))
        return false;
    name->end -= length;
    return true;
}

bool source_has_ending(const source *file, const char *ending) {
    span name = {file->path, file->path + strlen(file->path)};
    take_ending(&name, ".gz");
    return take_ending(&name, ending);
}

int64_t source_line_number(const source *file, const char *at) {
    int64_t number = 1;
    for (const char *byte = file->bytes.start; byte < at; byte++)
        number += *byte == '\n';
    return number;
}

void source_set_message(const source *file, const char *at, be_error *error, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    if (at)
        error_prefix(error, "%s, line %" PRId64, file->name, source_line_number(file, at));
    else
        error_prefix(error, "%s", file->name);
}

void source_set_unexpected(const source *file, span line, const char *wanted, be_error *error) {
    const span word = peek_word(line);
    if (span_length(word))
        source_set_message(file, line.start, error, "%s is not %s", span_quoted(word).text, wanted);
    else
        source_set_message(file, line.start, error, "%s is missing%s", wanted,
                           line.end == file->bytes.end ? "; is the file cut off?" : "");
}

typedef struct array_name {
    char text[80];
} array_name;

static array_name name_array(int64_t rows, int64_t columns) {
    array_name name;
    TEXT_SET(name.text, "an array of %" PRId64 " x %" PRId64 " values", rows, columns);
    return name;
}

be_status source_require(const source *file, int64_t rows, int64_t columns, size_t item_bytes,
                         be_error *error) {
    if (memory_require(memory_bytes(rows, columns, item_bytes), name_array(rows, columns).text,
                       error) == BE_OK)
        return BE_OK;
    error_prefix(error, "%s", file->name);
    return BE_BAD_INPUT;
}

be_status source_allocate(const source *file, int64_t rows, int64_t columns, size_t item_bytes,
                          void **memory, be_error *error) {
    *memory = NULL;
    TRY(source_require(file, rows, columns, item_bytes, error));
    *memory = memory_allocate(memory_bytes(rows, columns, item_bytes),
                              name_array(rows, columns).text, error);
    if (*memory)
        return BE_OK;
    error_prefix(error, "%s", file->name);
    return BE_NO_MEMORY;
}

void notice_add(char *notice, const char *format, ...) {
    char remark[NOTICE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    text_append(notice, NOTICE_BYTES, "%s%s", notice[0] ? "; " : "", remark);
}
