/* SRTM tiles: big-endian 16-bit metres over one degree, from the north-west. The name, such as
 * N42E001, gives the centre of the south-western cell. */
#include "formats/common/scalar.h"
#include "formats/terrain/place.h"
#include "formats/terrain/readers.h"

enum { SRTM_VOID = -32768 };

static const char *take_degrees(const char *at, const char *letters, int digits, int64_t *degrees) {
    if (!*at || !strchr(letters, *at | 0x20) || !is_digit(at[1]))
        return NULL;
    const char *after = number_read_integer(at + 1, at + strlen(at), degrees);
    if ((*at | 0x20) == letters[1])
        *degrees = -*degrees;
    return after == at + 1 + digits ? after : NULL;
}

static bool find_corner(const char *path, int64_t *latitude, int64_t *longitude) {
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash + 1 : path; *at; at++) {
        const char *after = take_degrees(at, "ns", 2, latitude);
        if (after && take_degrees(after + (*after == '_'), "ew", 3, longitude))
            return *latitude >= -90 && *latitude < 90 && *longitude >= -180 && *longitude < 180;
    }
    return false;
}

be_status srtm_read(const source *file, terrain *result, height_coding *coding, be_error *error) {
    if (!srtm_shape(span_length(file->bytes), &result->rows, &result->columns))
        return SOURCE_FAIL(file, NULL, error,
                           "is cut off or no SRTM tile: it has %zu bytes, not those of 1201 x 1201 "
                           "or 3601 x 3601 heights of 2 bytes",
                           span_length(file->bytes));
    TRY(source_allocate(file, result->rows, result->columns, sizeof(float), &result->heights,
                        error));
    result->precision = BE_F32;
    scalars_convert(file->bytes.start, 2, (scalar_type){SCALAR_SIGNED, 2, true},
                    result->rows * result->columns, result->heights, BE_F32);
    coding->nodata = SRTM_VOID;
    int64_t latitude = 0;
    int64_t longitude = 0;
    if (!find_corner(file->path, &latitude, &longitude)) {
        notice_add(result->notice, "the tile has no position without a name like N42E001.hgt");
        return BE_OK;
    }
    const double transform[] = {(double)longitude,
                                1 / (double)(result->columns - 1),
                                0,
                                (double)latitude + 1,
                                0,
                                -1 / (double)(result->rows - 1)};
    memcpy(result->transform, transform, sizeof transform);
    transform_shift(result->transform, -0.5);
    result->coordinates = TERRAIN_GEOGRAPHIC;
    return keys_set_wgs84(&result->keys, error);
}
