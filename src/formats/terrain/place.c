#include "formats/terrain/place.h"

#include <math.h>

void transform_shift(double transform[6], double cells) {
    transform[0] += cells * (transform[1] + transform[2]);
    transform[3] += cells * (transform[4] + transform[5]);
}

double degrees_in_unit(double radians) {
    const double degrees = radians * 180 / M_PI;
    return fabs(degrees - 1) < 0.005 ? 1 : degrees;
}

double height_unit(span name) {
    static const char *const feet[] = {"ft", "foot", "feet", NULL};
    static const char *const survey_feet[] = {"US survey foot", "ftUS", "us-ft", "foot_us", NULL};
    static const char *const metres[] = {"m", "metre", "meter", "metres", "meters", NULL};
    if (span_index(name, feet) >= 0)
        return FOOT_METRES;
    if (span_index(name, survey_feet) >= 0)
        return SURVEY_FOOT_METRES;
    return span_index(name, metres) >= 0 ? 1
           : span_is(name, "cm")         ? 0.01
           : span_is(name, "mm")         ? 0.001
                                         : 0;
}

/* Moves into the next UNIT["name",size], if there is one. A size that is no number gives 0. */
static bool next_unit(span *wkt, double *size) {
    if (!span_after(*wkt, "UNIT[", wkt) || !span_after(*wkt, "\",", wkt))
        return false;
    skip_blanks(wkt);
    if (!number_read(wkt->start, wkt->end, POINT_ONLY, size))
        *size = 0;
    return true;
}

/* 0 if there is none. */
static double last_unit(span wkt) {
    double size = 0;
    while (next_unit(&wkt, &size))
        continue;
    return size;
}

/* In WKT 2 the ellipsoid's and the meridian's units come before the axes, and a height's after. */
static double angular_unit(span system) {
    span axes;
    if (span_after(system, "CS[ellipsoidal", &axes))
        system = axes;
    double radians = 0;
    return next_unit(&system, &radians) ? degrees_in_unit(radians) : 0;
}

void place_from_wkt(span wkt, terrain *ground) {
    span rest;
    if (span_after(wkt, "VERTCS[", &rest) || span_after(wkt, "VERT_CS[", &rest) ||
        span_after(wkt, "VERTCRS[", &rest)) {
        ground->metres_per_height = last_unit(rest);
        wkt.end = rest.start;
    }
    if (span_after(wkt, "PROJCS[", &rest) || span_after(wkt, "PROJCRS[", &rest)) {
        ground->coordinates = TERRAIN_PROJECTED;
        ground->metres_per_unit = last_unit(rest);
    } else if (span_after(wkt, "GEOGCS[", &rest) || span_after(wkt, "GEOGCRS[", &rest)) {
        ground->coordinates = TERRAIN_GEOGRAPHIC;
        ground->degrees_per_unit = angular_unit(rest);
    }
}

bool transform_is_set(const double transform[6]) {
    for (int i = 0; i < 6; i++)
        if (transform[i] != 0)
            return true;
    return false;
}

/* Fine cells on a part of the globe; but a grid with a corner at (0, 0) is a local survey. */
static bool looks_geographic(const terrain *ground) {
    const double *t = ground->transform;
    const double far_x = t[0] + (double)ground->columns * t[1];
    const double far_y = t[3] + (double)ground->rows * t[5];
    const bool at_origin =
        fabs(t[0]) <= ground->cell_width && fmin(fabs(t[3]), fabs(far_y)) <= ground->cell_height;
    return ground->cell_width < 0.1 && !at_origin && fmin(t[0], far_x) > -181 &&
           fmax(t[0], far_x) < 361 && fmax(fabs(t[3]), fabs(far_y)) < 91;
}

static bool is_unit(double size) {
    return size > 0 && isfinite(size);
}

be_status place_finish(const source *file, terrain *ground, be_error *error) {
    double *t = ground->transform;
    const bool placed = transform_is_set(t);
    if (!placed) {
        t[1] = t[5] = 1;
        ground->coordinates = TERRAIN_UNPLACED;
    }
    if (!isfinite(t[0]) || !isfinite(t[3]) || !isnormal(t[1] * t[5] - t[2] * t[4]))
        return SOURCE_FAIL(file, NULL, error,
                           "the cell size is zero, or it or the origin is not finite");
    ground->cell_width = hypot(t[1], t[4]);
    ground->cell_height = hypot(t[2], t[5]);
    if (placed && ground->coordinates == TERRAIN_UNPLACED) {
        const bool degrees = looks_geographic(ground);
        ground->coordinates = degrees ? TERRAIN_GEOGRAPHIC : TERRAIN_PROJECTED;
        if (degrees)
            notice_add(ground->notice,
                       "took the position as degrees, for want of a coordinate system");
    }
    if (ground->coordinates != TERRAIN_PROJECTED || !is_unit(ground->metres_per_unit))
        ground->metres_per_unit = 1;
    if (ground->coordinates != TERRAIN_GEOGRAPHIC || !is_unit(ground->degrees_per_unit))
        ground->degrees_per_unit = 1;
    if (!is_unit(ground->metres_per_height)) {
        if (ground->metres_per_unit < 1)
            notice_add(ground->notice, "the coordinates are not in metres, but the heights have no "
                                       "unit and are taken as metres");
        ground->metres_per_height = 1;
    }
    return BE_OK;
}
