#include "formats/image.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "core/memory.h"
#include "formats/common/tasks.h"
#include "formats/output.h"

enum { PART_BYTES = 1 << 18, PARTS_PER_THREAD = 8 };

static void fail(png_structp writer, png_const_charp message) {
    be_set_message(png_get_error_ptr(writer), "cannot encode the picture: %s", message);
    png_longjmp(writer, 1);
}

static void ignore_warning(png_structp writer, png_const_charp message) {
    (void)writer;
    (void)message;
}

/* A failed write is left for output_commit, which knows its cause. NOLINTNEXTLINE: libpng's type */
static void put_bytes(png_structp writer, png_bytep bytes, size_t count) {
    fwrite(bytes, 1, count, png_get_io_ptr(writer));
}

/* The rows, each after a byte that says it has no filter, are cut into parts that are compressed
 * apart and follow each other in one zlib stream. Our pictures have few colours, which a filter
 * would only make harder to find again. */
typedef struct part {
    uint8_t plain[PART_BYTES];
    uint8_t packed[PART_BYTES + PART_BYTES / 8];
    size_t plain_bytes, packed_bytes;
    uLong checksum;
} part;

typedef struct encoding {
    const uint8_t *pixels;
    uint32_t width, height;
    size_t line_bytes, total_bytes;
    part *parts;
    int64_t part_count; /* at a time */
    size_t done_bytes;
} encoding;

static void gather(const encoding *work, size_t offset, part *piece) {
    piece->plain_bytes = MIN(work->total_bytes - offset, PART_BYTES);
    for (uint8_t *at = piece->plain, *end = at + piece->plain_bytes; at < end;) {
        const size_t place = offset + (size_t)(at - piece->plain);
        const size_t within = place % work->line_bytes;
        if (within == 0)
            *at++ = PNG_FILTER_VALUE_NONE;
        else
            at = mempcpy(at, work->pixels + place - place / work->line_bytes - 1,
                         MIN(work->line_bytes - within, (size_t)(end - at)));
    }
    piece->checksum = adler32_z(1, piece->plain, piece->plain_bytes);
}

static be_status compress_parts(void *context, int64_t first, int64_t last, be_error *error) {
    const encoding *work = context;
    for (int64_t i = first; i < last; i++) {
        part *piece = &work->parts[i];
        gather(work, work->done_bytes + (size_t)i * PART_BYTES, piece);
        z_stream stream = {.next_in = piece->plain,
                           .avail_in = (uInt)piece->plain_bytes,
                           .next_out = piece->packed,
                           .avail_out = sizeof piece->packed};
        if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL,
                         Z_DEFAULT_STRATEGY) != Z_OK)
            return BE_FAIL(error, BE_NO_MEMORY, "out of memory while compressing the picture");
        const bool whole = deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
        piece->packed_bytes = stream.total_out;
        deflateEnd(&stream);
        if (!whole)
            return BE_FAIL(error, BE_FAILED, "cannot compress the picture");
    }
    return BE_OK;
}

static be_status write_data(png_structp writer, encoding *work, be_error *error) {
    static const png_byte data_name[] = "IDAT", end_name[] = "IEND", zlib_header[] = {0x78, 0x01};
    png_write_chunk(writer, data_name, zlib_header, sizeof zlib_header);
    uLong checksum = 1;
    while (work->done_bytes < work->total_bytes && !ferror(png_get_io_ptr(writer))) {
        const int64_t count = MIN(
            work->part_count, (int64_t)CEIL_DIV(work->total_bytes - work->done_bytes, PART_BYTES));
        TRY(tasks_run(count, 1, compress_parts, work, error));
        for (const part *piece = work->parts; piece < work->parts + count; piece++) {
            png_write_chunk(writer, data_name, piece->packed, piece->packed_bytes);
            checksum = adler32_combine(checksum, piece->checksum, (z_off_t)piece->plain_bytes);
            work->done_bytes += piece->plain_bytes;
        }
    }
    png_byte trailer[6] = {0x03, 0x00}; /* an empty last block, then the checksum */
    png_save_uint_32(trailer + 2, (png_uint_32)checksum);
    png_write_chunk(writer, data_name, trailer, sizeof trailer);
    png_write_chunk(writer, end_name, NULL, 0);
    return BE_OK;
}

static be_status encode(png_structp writer, png_infop info, encoding *work, be_error *error) {
    if (setjmp(png_jmpbuf(writer)))
        return BE_FAILED;
    png_set_user_limits(writer, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(writer, info, work->width, work->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer, info);
    return write_data(writer, work, error);
}

be_status image_write_png(const char *path, const uint8_t *pixels, int64_t width, int64_t height,
                          be_error *error) {
    if (width < 1 || height < 1 || width > INT32_MAX || height > INT32_MAX)
        return BE_FAIL(error, BE_BAD_INPUT, "a PNG file cannot be %" PRId64 " x %" PRId64 " pixels",
                       width, height);
    output file;
    TRY(output_open(path, &file, error));
    png_structp writer =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore_warning);
    png_infop info = writer ? png_create_info_struct(writer) : NULL;
    encoding work = {pixels, (uint32_t)width, (uint32_t)height, .line_bytes = 3 * (size_t)width + 1,
                     .part_count = (int64_t)tasks_threads() * PARTS_PER_THREAD};
    work.total_bytes = work.line_bytes * work.height;
    work.parts = memory_allocate((size_t)work.part_count * sizeof(part), "the picture", error);
    be_status status;
    if (info && work.parts) {
        png_set_write_fn(writer, file.stream, put_bytes, NULL);
        status = encode(writer, info, &work, error);
    } else {
        status = BE_FAIL(error, BE_NO_MEMORY, "out of memory while writing %s", path);
    }
    free(work.parts);
    png_destroy_write_struct(&writer, &info);
    return output_close(&file, status, error);
}
