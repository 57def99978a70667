/* Each reader fills an empty terrain, which its caller frees after a failure too. It sets the
 * transform only if the file has one, and leaves the heights as they are stored. */
#ifndef FORMATS_TERRAIN_READERS_H
#define FORMATS_TERRAIN_READERS_H

#include "formats/common/identify.h"
#include "formats/terrain.h"

/* How stored values become heights. A scale or an offset needs doubles. */
typedef struct height_coding {
    double nodata; /* NaN if the file names none */
    double scale, offset;
} height_coding;

be_status esri_read(const source *file, terrain *result, height_coding *coding, be_error *error);
be_status srtm_read(const source *file, terrain *result, height_coding *coding, be_error *error);
be_status geotiff_read(const source *file, terrain *result, height_coding *coding, be_error *error);

/* Applies the coding, refuses infinite heights, and narrows doubles to floats if none changes. */
be_status heights_decode(const source *file, height_coding coding, terrain *ground,
                         be_error *error);

/* The command that turns the file into a format that is read here, as advice for a message.
 * Any options end with a space. */
typedef struct conversion_advice {
    char text[768];
} conversion_advice;
conversion_advice advise_conversion(const source *file, const char *options);

#endif
