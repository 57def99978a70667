/* Where a grid lies: its transform, its units, and GeoTIFF's keys. */
#ifndef FORMATS_TERRAIN_PLACE_H
#define FORMATS_TERRAIN_PLACE_H

#include "formats/common/source.h"
#include "formats/terrain.h"

/* The TIFF tags of GeoTIFF and of GDAL. */
enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEY_DIRECTORY = 34735,
    TAG_KEY_REALS = 34736,
    TAG_KEY_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

#define FOOT_METRES 0.3048
#define SURVEY_FOOT_METRES (1200.0 / 3937)

/* Copies the tables, any of which may be empty. */
be_status keys_set(geotiff_keys *keys, const uint16_t *directory, uint32_t directory_count,
                   const double *reals, uint32_t real_count, span text, be_error *error);

be_status keys_set_wgs84(geotiff_keys *keys, be_error *error);
be_status keys_set_wkt(geotiff_keys *keys, span wkt, be_error *error);

/* Whether the file's raster coordinates count from the first cell's centre, not its corner. */
bool keys_count_from_centre(const geotiff_keys *keys);

/* A terrain starts with a transform of zeros. */
bool transform_is_set(const double transform[6]);

/* Moves the transform's origin by that many cells along both axes. */
void transform_shift(double transform[6], double cells);

/* For an angular unit of that many radians. Files round the size of a degree, some of them to
 * three digits, so what is near it gives exactly 1. */
double degrees_in_unit(double radians);

/* Both set the kind of coordinates and the units, where they are named. */
void place_from_keys(terrain *ground);
void place_from_wkt(span wkt, terrain *ground);

/* The metres in a unit of that name; 0 if it is unknown. */
double height_unit(span name);

/* Checks the transform, sets the cell size, and guesses what the file has left unsaid. */
be_status place_finish(const source *file, terrain *ground, be_error *error);

#endif
