/* Decodes a band's strips or tiles in parallel, each task through a handle of its own. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/reals.h"
#include "formats/common/tasks.h"
#include "formats/terrain/libtiff.h"

enum { LEAST_RUN_CELLS = 1 << 19, RUNS_PER_THREAD = 4 };

static int64_t blocks_across(const tiff_band *band) {
    return CEIL_DIV(band->columns, band->block_columns);
}

static int64_t block_count(const tiff_band *band) {
    return blocks_across(band) * CEIL_DIV(band->rows, band->block_rows);
}

static size_t row_bytes(const tiff_band *band) {
    const int64_t bits =
        band->block_columns * band->bits * (band->interleaved ? band->band_count : 1);
    return (size_t)CEIL_DIV(bits, 8);
}

static be_status describe_samples(const tiff_handle *handle, tiff_band *band, be_error *error) {
    uint16_t bits = 0;
    uint16_t bands = 0;
    uint16_t format = 0;
    uint16_t planes = 0;
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_SAMPLEFORMAT, &format);
    TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_PLANARCONFIG, &planes);
    TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_COMPRESSION, &compression);
    const bool is_real = format == SAMPLEFORMAT_IEEEFP;
    const bool whole_bytes = bits == 8 || bits == 16 || bits == 32 || bits == 64;
    if (format > SAMPLEFORMAT_VOID || !(whole_bytes || (bits == 1 && bands == 1)) ||
        (is_real && bits < 16))
        return SOURCE_FAIL(handle->file, NULL, error, "has %ssamples of %d bits; %s",
                           format > SAMPLEFORMAT_VOID ? "complex " : "", bits,
                           advise_conversion(handle->file, "-ot Float32 ").text);
    if (!TIFFIsCODECConfigured(compression))
        return SOURCE_FAIL(handle->file, NULL, error, "this libtiff lacks compression %d; %s",
                           compression, advise_conversion(handle->file, "").text);
    band->bits = bits;
    band->band_count = bands;
    band->interleaved = planes == PLANARCONFIG_CONTIG;
    band->type.kind = is_real                      ? SCALAR_REAL
                      : format == SAMPLEFORMAT_INT ? SCALAR_SIGNED
                                                   : SCALAR_UNSIGNED;
    band->type.bytes = CEIL_DIV((size_t)bits, 8);
    return BE_OK;
}

/* The most that a byte can unpack to: exact for the simple schemes, and unbounded for others. */
static uint64_t greatest_expansion(TIFF *tiff) {
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return 1032;
    case COMPRESSION_LZW:
        return 4096;
    default:
        return UINT64_MAX;
    }
}

static be_status check_blocks(const tiff_handle *handle, const tiff_band *band, be_error *error) {
    const uint64_t size = span_length(handle->file->bytes);
    const uint64_t expansion = greatest_expansion(handle->tiff);
    const uint32_t listed =
        band->tiled ? TIFFNumberOfTiles(handle->tiff) : TIFFNumberOfStrips(handle->tiff);
    if (block_count(band) > listed || (uint64_t)block_count(band) > size)
        return tiff_refuse(handle->file, "the TIFF's list of blocks", error);
    for (uint32_t block = 0; block < block_count(band); block++) {
        const uint64_t offset = TIFFGetStrileOffset(handle->tiff, block);
        const uint64_t bytes = TIFFGetStrileByteCount(handle->tiff, block);
        const int64_t rows =
            MIN(band->block_rows, band->rows - block / blocks_across(band) * band->block_rows);
        if (offset > size || bytes > size - offset ||
            (bytes > 0 && bytes < memory_bytes(rows, 1, row_bytes(band)) / expansion))
            return SOURCE_FAIL(handle->file, NULL, error,
                               "is cut off: %s %" PRIu32 " is too short for the %" PRId64
                               " x %" PRId64 " cells that the header promises",
                               band->tiled ? "tile" : "strip", block, band->columns, band->rows);
    }
    return BE_OK;
}

be_status tiff_describe(const tiff_handle *handle, tiff_band *band, be_error *error) {
    TIFF *tiff = handle->tiff;
    uint32_t rows = 0;
    uint32_t columns = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
    uint32_t block_rows = 0;
    uint32_t block_columns = columns;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &block_rows);
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &block_columns);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &block_rows);
        block_rows = MIN(block_rows, rows);
    }
    if (!rows || !columns || !block_rows || !block_columns || MAX(rows, columns) > INT32_MAX)
        return tiff_refuse(handle->file, "the TIFF's size", error);
    *band = (tiff_band){.directory = TIFFCurrentDirOffset(tiff),
                        .rows = rows,
                        .columns = columns,
                        .block_rows = block_rows,
                        .block_columns = block_columns,
                        .tiled = TIFFIsTiled(tiff)};
    TRY(describe_samples(handle, band, error));
    return check_blocks(handle, band, error);
}

typedef struct band_reader {
    const source *file;
    const tiff_band *band;
    terrain *ground;
    bool is_mask;
    double absent;
} band_reader;

/* `samples` is NULL in a block that the file leaves out. */
static void store_row(const band_reader *reader, const char *samples, size_t first_cell,
                      int64_t count) {
    const tiff_band *band = reader->band;
    const be_precision precision = reader->ground->precision;
    void *heights = (char *)reader->ground->heights + first_cell * precision_bytes(precision);
    const size_t stride = band->type.bytes * (size_t)(band->interleaved ? band->band_count : 1);
    if (samples && band->interleaved)
        samples += (size_t)band->index * band->type.bytes;
    if (samples && !reader->is_mask && band->bits > 1) {
        scalars_convert(samples, stride, band->type, count, heights, precision);
        return;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        const double value = !samples         ? reader->absent
                             : band->bits > 1 ? scalar_get(samples + i * stride, band->type)
                                              : (unsigned char)samples[i / 8] >> (7 - i % 8) & 1;
        if (!reader->is_mask || value == 0)
            reals_set(heights, precision, i, reader->is_mask ? NAN : value);
    }
}

static be_status read_block(const band_reader *reader, TIFF *tiff, int64_t block, char *buffer,
                            be_error *error) {
    const tiff_band *band = reader->band;
    const int64_t top = block / blocks_across(band) * band->block_rows;
    const int64_t left = block % blocks_across(band) * band->block_columns;
    const int64_t rows = MIN(band->block_rows, band->rows - top);
    const tmsize_t bytes = (band->tiled ? band->block_rows : rows) * (tmsize_t)row_bytes(band);
    const uint32_t number =
        (uint32_t)(block + (band->interleaved ? 0 : band->index * block_count(band)));
    const bool present = TIFFGetStrileByteCount(tiff, number) > 0;
    if (present && (band->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, buffer,
                                                                              bytes) != bytes)
        return tiff_refuse(reader->file, band->tiled ? "a tile" : "a strip", error);
    for (int64_t row = 0; row < rows; row++)
        store_row(reader, present ? buffer + (size_t)row * row_bytes(band) : NULL,
                  (size_t)((top + row) * band->columns + left),
                  MIN(band->block_columns, band->columns - left));
    return BE_OK;
}

static be_status read_blocks(void *context, int64_t first, int64_t last, be_error *error) {
    const band_reader *reader = context;
    tiff_handle handle;
    TRY(tiff_open(reader->file, reader->band->directory, &handle, error));
    void *buffer = NULL;
    be_status status = source_allocate(reader->file, reader->band->block_rows,
                                       (int64_t)row_bytes(reader->band), 1, &buffer, error);
    for (int64_t block = first; block < last && status == BE_OK; block++)
        status = read_block(reader, handle.tiff, block, buffer, error);
    free(buffer);
    TIFFClose(handle.tiff);
    return status;
}

static be_status read_band(band_reader reader, be_error *error) {
    const int64_t blocks = block_count(reader.band);
    const int64_t runs = MIN(CEIL_DIV(reader.band->rows * reader.band->columns, LEAST_RUN_CELLS),
                             (int64_t)tasks_threads() * RUNS_PER_THREAD);
    return tasks_run(blocks, CEIL_DIV(blocks, runs), read_blocks, &reader, error);
}

be_status tiff_read_heights(const source *file, const tiff_band *band, double absent,
                            terrain *ground, be_error *error) {
    return read_band((band_reader){file, band, ground, false, absent}, error);
}

be_status tiff_apply_mask(const source *file, const tiff_band *band, terrain *ground,
                          be_error *error) {
    return read_band((band_reader){file, band, ground, true, 0}, error);
}
