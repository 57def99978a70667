/* GeoTIFF: the first band of the first image, with what GeoTIFF's and GDAL's tags say of it. */
#include "core/names.h"
#include "formats/terrain/companions.h"
#include "formats/terrain/libtiff.h"
#include "formats/terrain/place.h"

enum { MAX_IMAGES = 64 }; /* searched for a mask, among the overviews */

static span tag_text(TIFF *tiff, uint32_t tag) {
    uint32_t count = 0;
    const char *text = tiff_array(tiff, tag, TIFF_ASCII, &count);
    if (!text)
        text = "";
    return (span){text, text + strnlen(text, count)};
}

/* The content of band 0's <Item ... sample="0" role="ROLE">content</Item>. */
static bool find_item(span xml, const char *role, span *content) {
    span rest;
    while (span_after(xml, "<Item", &xml) && span_after(xml, ">", content)) {
        const span attributes = {xml.start, content->start};
        if (span_after(attributes, role, &rest) && span_after(attributes, "sample=\"0\"", &rest) &&
            span_after(*content, "<", &rest)) {
            content->end = rest.start - 1;
            return true;
        }
        xml = *content;
    }
    return false;
}

static be_status read_coding(const tiff_handle *handle, terrain *result, height_coding *coding,
                             be_error *error) {
    span text = tag_text(handle->tiff, TAG_GDAL_NODATA);
    if (!line_is_over(text) && !next_real(&text, &coding->nodata))
        return SOURCE_FAIL(handle->file, NULL, error, "the nodata value %s is not a number",
                           span_quoted(text).text);
    const span xml = tag_text(handle->tiff, TAG_GDAL_METADATA);
    if ((find_item(xml, "role=\"scale\"", &text) && !next_real(&text, &coding->scale)) ||
        (find_item(xml, "role=\"offset\"", &text) && !next_real(&text, &coding->offset)))
        coding->scale = NAN;
    if (find_item(xml, "role=\"unittype\"", &text))
        result->metres_per_height = height_unit(text);
    return BE_OK;
}

static void read_transform(TIFF *tiff, terrain *result) {
    uint32_t scale_count = 0;
    uint32_t tie_count = 0;
    uint32_t matrix_count = 0;
    const double *scale = tiff_array(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    const double *tie = tiff_array(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &tie_count);
    const double *m = tiff_array(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &matrix_count);
    if (scale_count >= 2 && tie_count >= 6 && scale[0] != 0 && scale[1] != 0) {
        /* Some programs negate the second scale, and still mean north to be up; so does GDAL. */
        const double height = fabs(scale[1]);
        const double transform[] = {tie[3] - tie[0] * scale[0], scale[0], 0,
                                    tie[4] + tie[1] * height,   0,        -height};
        memcpy(result->transform, transform, sizeof transform);
    } else if (matrix_count == 16) {
        const double transform[] = {m[3], m[0], m[1], m[7], m[4], m[5]};
        memcpy(result->transform, transform, sizeof transform);
    } else if (tie_count > 0) {
        notice_add(result->notice,
                   "skipped the control points; gdalwarp makes a placed grid of them");
    }
    if (keys_count_from_centre(&result->keys))
        transform_shift(result->transform, -0.5);
}

static be_status read_place(const tiff_handle *handle, terrain *result, be_error *error) {
    uint32_t directory_count = 0;
    uint32_t real_count = 0;
    const uint16_t *directory =
        tiff_array(handle->tiff, TAG_KEY_DIRECTORY, TIFF_SHORT, &directory_count);
    const double *reals = tiff_array(handle->tiff, TAG_KEY_REALS, TIFF_DOUBLE, &real_count);
    if (directory_count > 4) {
        TRY(keys_set(&result->keys, directory, directory_count, reals, real_count,
                     tag_text(handle->tiff, TAG_KEY_TEXT), error));
        place_from_keys(result);
    } else {
        TRY(place_from_prj(handle->file, result, error));
    }
    read_transform(handle->tiff, result);
    return transform_is_set(result->transform) ? BE_OK
                                               : place_from_world_file(handle->file, result, error);
}

/* The index of the band that says which cells have data, or 0. */
static int find_alpha(TIFF *tiff, const tiff_band *band) {
    uint16_t count = 0;
    uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const bool found =
        count > 0 && count < band->band_count && kinds &&
        (kinds[count - 1] == EXTRASAMPLE_ASSOCALPHA || kinds[count - 1] == EXTRASAMPLE_UNASSALPHA);
    return found ? band->band_count - 1 : 0;
}

static be_status apply_mask_image(const source *file, terrain *result, be_error *error) {
    tiff_handle handle;
    tiff_band band;
    TRY(tiff_open(file, 0, &handle, error));
    be_status status = tiff_describe(&handle, &band, error);
    if (status == BE_OK && (band.rows != result->rows || band.columns != result->columns))
        status = SOURCE_FAIL(file, NULL, error, "the mask has another size than its grid");
    if (status == BE_OK)
        status = tiff_apply_mask(file, &band, result, error);
    TIFFClose(handle.tiff);
    return status;
}

static be_status apply_mask_file(const source *grid, terrain *result, be_error *error) {
    char path[PATH_MAX];
    if (!companion_find(grid, ".msk", false, path))
        return BE_OK;
    source file;
    TRY(source_open(path, &file, error));
    const be_status status = apply_mask_image(&file, result, error);
    source_close(&file);
    return status;
}

static be_status apply_masks(const tiff_handle *handle, tiff_band band, terrain *result,
                             be_error *error) {
    band.index = find_alpha(handle->tiff, &band);
    if (band.index > 0)
        TRY(tiff_apply_mask(handle->file, &band, result, error));
    if (band.band_count - (band.index > 0) > 1)
        notice_add(result->notice, "read the first of %d bands", band.band_count);
    for (int image = 1; image < MAX_IMAGES && TIFFReadDirectory(handle->tiff); image++) {
        uint32_t kind = 0;
        TIFFGetFieldDefaulted(handle->tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (kind & FILETYPE_REDUCEDIMAGE)
            continue;
        if (kind != FILETYPE_MASK) {
            notice_add(result->notice, "read the first of several images");
            break;
        }
        TRY(tiff_describe(handle, &band, error));
        if (band.rows == result->rows && band.columns == result->columns)
            return tiff_apply_mask(handle->file, &band, result, error);
    }
    return apply_mask_file(handle->file, result, error);
}

static be_status read_image(const tiff_handle *handle, terrain *result, height_coding *coding,
                            be_error *error) {
    uint16_t colours = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(handle->tiff, TIFFTAG_PHOTOMETRIC, &colours);
    if (colours > PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_PALETTE)
        return SOURCE_FAIL(handle->file, NULL, error,
                           "is a colour picture, not a grid of heights; if one band holds them, %s",
                           advise_conversion(handle->file, "-b 1 ").text);
    tiff_band band;
    TRY(tiff_describe(handle, &band, error));
    TRY(read_coding(handle, result, coding, error));
    TRY(read_place(handle, result, error));
    TRY(read_auxiliary(handle->file, result, coding, error));
    if (!isnormal(coding->scale) || !isfinite(coding->offset))
        return SOURCE_FAIL(handle->file, NULL, error,
                           "the scale or offset of the heights is damaged");
    const bool fits_float = band.bits <= (band.type.kind == SCALAR_REAL ? 32 : 16);
    const bool scaled = coding->scale != 1 || coding->offset != 0;
    result->precision = fits_float && !scaled ? BE_F32 : BE_F64;
    if (band.type.kind == SCALAR_REAL && band.bits == 32)
        coding->nodata = (double)(float)coding->nodata;
    result->rows = band.rows;
    result->columns = band.columns;
    TRY(source_allocate(handle->file, band.rows, band.columns, precision_bytes(result->precision),
                        &result->heights, error));
    TRY(tiff_read_heights(
        handle->file, &band,
        span_length(tag_text(handle->tiff, TAG_GDAL_NODATA)) || !isnan(coding->nodata) ? (double)NAN
                                                                                       : 0,
        result, error));
    return apply_masks(handle, band, result, error);
}

be_status geotiff_read(const source *file, terrain *result, height_coding *coding,
                       be_error *error) {
    tiff_handle handle;
    TRY(tiff_open(file, 0, &handle, error));
    const be_status status = read_image(&handle, result, coding, error);
    TIFFClose(handle.tiff);
    return status;
}
