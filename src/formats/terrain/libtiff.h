/* TIFF files through libtiff. Files named libtiff_* are built only where it is installed. */
#ifndef FORMATS_TERRAIN_LIBTIFF_H
#define FORMATS_TERRAIN_LIBTIFF_H

#include <tiffio.h>

#include "formats/common/scalar.h"
#include "formats/terrain/readers.h"

/* Serves one thread, and must not move while it is open. */
typedef struct tiff_handle {
    TIFF *tiff;
    const source *file;
    uint64_t position;
} tiff_handle;

/* Opens at the image whose directory has that offset, or at the first for 0. TIFFClose ends it. */
be_status tiff_open(const source *file, uint64_t directory, tiff_handle *handle, be_error *error);

/* BE_BAD_INPUT, with what libtiff last reported on this thread. */
be_status tiff_refuse(const source *file, const char *what, be_error *error);

/* The values of a tag that libtiff may or may not know; NULL unless they have that type. */
const void *tiff_array(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count);

/* One band of one image, stored in blocks: tiles, or strips as wide as the image. */
typedef struct tiff_band {
    uint64_t directory;
    int64_t rows, columns, block_rows, block_columns;
    bool tiled, interleaved;
    int index, band_count, bits;
    scalar_type type; /* of one byte for a single bit */
} tiff_band;

/* Describes band 0 of the handle's image, and checks that the file can hold it. */
be_status tiff_describe(const tiff_handle *handle, tiff_band *band, be_error *error);

/* Fills the terrain's heights. Blocks that a sparse file leaves out get the value `absent`. */
be_status tiff_read_heights(const source *file, const tiff_band *band, double absent,
                            terrain *ground, be_error *error);

/* Makes nodata of each cell where a band of the terrain's size is 0. */
be_status tiff_apply_mask(const source *file, const tiff_band *band, terrain *ground,
                          be_error *error);

#endif
