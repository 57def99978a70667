/* GeoTIFF's key directory: a heading of four numbers, then four for each key: its name, the tag
 * that holds its value (0 if the fourth number is the value), a count, and an offset. */
#include <math.h>
#include <stdlib.h>

#include "formats/terrain/place.h"

enum {
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_CITATION = 1026,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_ANGULAR_UNIT_SIZE = 2055,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_VERTICAL_UNIT = 4099
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, RASTER_AREA = 1, RASTER_POINT = 2 };
enum { EPSG_WGS84 = 4326, EPSG_WEB_MERCATOR = 3857, USER_DEFINED = 32767 };

/* How ESRI and GDAL store well-known text that has no EPSG code. */
static const char WKT_PREFIX[] = "ESRI PE String = ";

static void *duplicate(const void *items, size_t bytes) {
    char *copy = calloc(bytes + 1, 1);
    return copy && bytes ? memcpy(copy, items, bytes) : copy;
}

be_status keys_set(geotiff_keys *keys, const uint16_t *directory, uint32_t directory_count,
                   const double *reals, uint32_t real_count, span text, be_error *error) {
    *keys = (geotiff_keys){duplicate(directory, directory_count * sizeof *directory),
                           duplicate(reals, real_count * sizeof *reals),
                           duplicate(text.start, span_length(text)), directory_count, real_count};
    if (!keys->directory || !keys->reals || !keys->text)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory for the coordinate system");
    return BE_OK;
}

be_status keys_set_wgs84(geotiff_keys *keys, be_error *error) {
    static const uint16_t directory[][4] = {{1, 1, 0, 3},
                                            {KEY_MODEL, 0, 1, MODEL_GEOGRAPHIC},
                                            {KEY_RASTER, 0, 1, RASTER_AREA},
                                            {KEY_GEOGRAPHIC_SYSTEM, 0, 1, EPSG_WGS84}};
    return keys_set(keys, *directory, 4 * COUNT_OF(directory), NULL, 0, (span){0}, error);
}

be_status keys_set_wkt(geotiff_keys *keys, span wkt, be_error *error) {
    char text[8192];
    if (span_length(wkt) + sizeof WKT_PREFIX >= sizeof text)
        return BE_OK;
    const int length =
        snprintf(text, sizeof text, "%s%.*s|", WKT_PREFIX, (int)span_length(wkt), wkt.start);
    const uint16_t directory[][4] = {{1, 1, 0, 3},
                                     {KEY_MODEL, 0, 1, USER_DEFINED},
                                     {KEY_RASTER, 0, 1, RASTER_AREA},
                                     {KEY_PROJECTED_CITATION, TAG_KEY_TEXT, (uint16_t)length, 0}};
    return keys_set(keys, *directory, 4 * COUNT_OF(directory), NULL, 0, (span){text, text + length},
                    error);
}

static const uint16_t *find_key(const geotiff_keys *keys, int name, int tag) {
    for (size_t at = 4; at + 4 <= keys->directory_count && at / 4 <= keys->directory[3]; at += 4)
        if (keys->directory[at] == name && keys->directory[at + 1] == tag)
            return keys->directory + at;
    return NULL;
}

static int key_code(const geotiff_keys *keys, int name) {
    const uint16_t *key = find_key(keys, name, 0);
    return key ? key[3] : 0;
}

static span key_text(const geotiff_keys *keys, int name) {
    const uint16_t *key = find_key(keys, name, TAG_KEY_TEXT);
    const char *text = key ? keys->text : "";
    const size_t length = strlen(text);
    return key ? (span){text + MIN(key[3], length), text + MIN((size_t)key[3] + key[2], length)}
               : (span){text, text};
}

bool keys_count_from_centre(const geotiff_keys *keys) {
    return key_code(keys, KEY_RASTER) == RASTER_POINT;
}

/* Version 1.1 leaves units to the EPSG register; there, a system in feet says so in its name. */
static double unit_metres(int code, span name) {
    enum { METRE = 9001, FOOT = 9002, SURVEY_FOOT = 9003, KILOMETRE = 9036 };
    span rest;
    if (code == SURVEY_FOOT || (code == 0 && span_after(name, "(ftUS)", &rest)))
        return SURVEY_FOOT_METRES;
    if (code == FOOT || (code == 0 && span_after(name, "(ft)", &rest)))
        return FOOT_METRES;
    return code == METRE ? 1 : code == KILOMETRE ? 1000 : 0;
}

/* 0 for an unknown unit. The codes for ways of writing degrees count as degrees. */
static double unit_degrees(int code) {
    enum { RADIAN = 9101, DEGREE, MINUTE, SECOND, GRAD, GON, MICRORADIAN = 9109 };
    static const struct {
        int first, last;
        double degrees;
    } units[] = {{RADIAN, RADIAN, 180 / M_PI},
                 {DEGREE, DEGREE, 1},
                 {MINUTE, MINUTE, 1.0 / 60},
                 {SECOND, SECOND, 1.0 / 3600},
                 {GRAD, GON, 0.9},
                 {MICRORADIAN, MICRORADIAN, 180e-6 / M_PI},
                 {9107, 9108, 1},
                 {9110, 9111, 1},
                 {9115, 9122, 1}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (code >= units[i].first && code <= units[i].last)
            return units[i].degrees;
    return 0;
}

/* Version 1.1 leaves the unit to the EPSG register, whose systems in grads count from Paris. */
static double system_degrees(int code) {
    static const int in_grads[] = {4807, 4810, 4811, 4816, 4819, 4821, 4901, 4902};
    for (size_t i = 0; i < COUNT_OF(in_grads); i++)
        if (code == in_grads[i])
            return 0.9;
    return 1;
}

static void set_angular_unit(terrain *ground) {
    const geotiff_keys *keys = &ground->keys;
    const int unit = key_code(keys, KEY_ANGULAR_UNIT);
    const uint16_t *size = find_key(keys, KEY_ANGULAR_UNIT_SIZE, TAG_KEY_REALS);
    if (unit_degrees(unit) > 0)
        ground->degrees_per_unit = unit_degrees(unit);
    else if (size && size[3] < keys->real_count)
        ground->degrees_per_unit = degrees_in_unit(keys->reals[size[3]]);
    else if (unit == 0)
        ground->degrees_per_unit = system_degrees(key_code(keys, KEY_GEOGRAPHIC_SYSTEM));
    else
        notice_add(ground->notice, "took the unknown unit EPSG:%d as degrees", unit);
}

void place_from_keys(terrain *ground) {
    const geotiff_keys *keys = &ground->keys;
    span name = key_text(keys, KEY_CITATION);
    span vertical_name = {name.end, name.end};
    if (span_after(name, " + ", &vertical_name))
        name.end = vertical_name.start;
    if (ground->metres_per_height == 0)
        ground->metres_per_height = unit_metres(key_code(keys, KEY_VERTICAL_UNIT), vertical_name);

    const int model = key_code(keys, KEY_MODEL);
    const int unit = key_code(keys, KEY_LINEAR_UNIT);
    const uint16_t *unit_size = find_key(keys, KEY_LINEAR_UNIT_SIZE, TAG_KEY_REALS);
    span wkt;
    if (model == USER_DEFINED &&
        span_after(key_text(keys, KEY_PROJECTED_CITATION), WKT_PREFIX, &wkt)) {
        place_from_wkt(wkt, ground);
    } else if (model == MODEL_GEOGRAPHIC) {
        ground->coordinates = TERRAIN_GEOGRAPHIC;
        set_angular_unit(ground);
    } else if (model == MODEL_PROJECTED || unit || key_code(keys, KEY_PROJECTED_SYSTEM)) {
        ground->coordinates = TERRAIN_PROJECTED;
        ground->metres_per_unit = unit_size && unit_size[3] < keys->real_count
                                      ? keys->reals[unit_size[3]]
                                      : unit_metres(unit, name);
        if (unit && ground->metres_per_unit == 0)
            notice_add(ground->notice, "took the unknown unit EPSG:%d as metres", unit);
    }
    if (key_code(keys, KEY_PROJECTED_SYSTEM) == EPSG_WEB_MERCATOR)
        notice_add(ground->notice, "Web Mercator stretches distances away from the equator");
}
