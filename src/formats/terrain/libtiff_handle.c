/* Lets libtiff read from a source's memory, and keeps its messages off the terminal. */
#include <pthread.h>

#include "formats/terrain/libtiff.h"

static _Thread_local char last_complaint[200];

__attribute__((format(printf, 2, 0))) static void
keep_complaint(const char *origin, const char *format, va_list arguments) {
    (void)origin;
    vsnprintf(last_complaint, sizeof last_complaint, format, arguments);
    for (char *at = last_complaint; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = ' ';
}

static void install_handlers(void) {
    TIFFSetErrorHandler(keep_complaint);
    TIFFSetWarningHandler(NULL); /* it warns of every GeoTIFF tag */
}

static toff_t size_of(thandle_t context) {
    const tiff_handle *handle = context;
    return span_length(handle->file->bytes);
}

static tmsize_t read_bytes(thandle_t context, void *to, tmsize_t wanted) {
    tiff_handle *handle = context;
    if (wanted <= 0 || handle->position >= size_of(handle))
        return 0;
    const size_t count = MIN((size_t)wanted, size_of(handle) - handle->position);
    memcpy(to, handle->file->bytes.start + handle->position, count);
    handle->position += count;
    return (tmsize_t)count;
}

static tmsize_t refuse_write(thandle_t context, void *from, tmsize_t count) {
    (void)context;
    (void)from;
    (void)count;
    return -1;
}

static toff_t seek(thandle_t context, toff_t offset, int whence) {
    tiff_handle *handle = context;
    handle->position = offset + (whence == SEEK_CUR   ? handle->position
                                 : whence == SEEK_END ? size_of(handle)
                                                      : 0);
    return handle->position;
}

static int leave_open(thandle_t context) {
    (void)context;
    return 0;
}

/* A TIFF is never recoded, so the source's memory starts with its first byte. */
static int lend_memory(thandle_t context, void **base, toff_t *size) {
    const tiff_handle *handle = context;
    *base = handle->file->memory;
    *size = size_of(context);
    return 1;
}

static void leave_memory(thandle_t context, void *base, toff_t size) {
    (void)context;
    (void)base;
    (void)size;
}

be_status tiff_refuse(const source *file, const char *what, be_error *error) {
    return SOURCE_FAIL(file, NULL, error, "%s is damaged or cut off%s%s", what,
                       last_complaint[0] ? ": " : "", last_complaint);
}

be_status tiff_open(const source *file, uint64_t directory, tiff_handle *handle, be_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    last_complaint[0] = '\0';
    *handle = (tiff_handle){.file = file};
    handle->tiff = TIFFClientOpen("TIFF", "r", handle, read_bytes, refuse_write, seek, leave_open,
                                  size_of, lend_memory, leave_memory);
    if (handle->tiff && (directory == 0 || directory == TIFFCurrentDirOffset(handle->tiff) ||
                         TIFFSetSubDirectory(handle->tiff, directory)))
        return BE_OK;
    if (handle->tiff)
        TIFFClose(handle->tiff);
    tiff_refuse(file, "the TIFF directory", error);
    return BE_BAD_INPUT;
}

const void *tiff_array(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count) {
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    void *values = NULL;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return NULL;
    uint16_t short_count = 0;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) && values)
            *count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff, tag, count, &values);
    } else if (TIFFGetField(tiff, tag, &short_count, &values)) {
        *count = short_count;
    }
    if (!values)
        *count = 0;
    return values;
}
