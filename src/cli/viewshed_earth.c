/* Projected coordinates are taken at face value; angles are on the WGS 84 ellipsoid. */
#include "cli/viewshed_earth.h"

#include <math.h>
#include <stdlib.h>

#include "core/masks.h"
#include "core/memory.h"

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

static earth_point to_coordinates(const terrain *ground, double column, double row) {
    const double *t = ground->transform;
    return (earth_point){t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]};
}

earth_point earth_cell_centre(const terrain *ground, int64_t column, int64_t row) {
    return to_coordinates(ground, (double)column + 0.5, (double)row + 0.5);
}

static double determinant(const terrain *ground) {
    const double *t = ground->transform;
    return t[1] * t[5] - t[2] * t[4];
}

be_status earth_find_cell(const terrain *ground, earth_point point, int64_t *column, int64_t *row,
                          be_error *error) {
    const double *t = ground->transform;
    const double across = ((point.x - t[0]) * t[5] - (point.y - t[3]) * t[2]) / determinant(ground);
    const double down = ((point.y - t[3]) * t[1] - (point.x - t[0]) * t[4]) / determinant(ground);
    if (across >= 0 && across < (double)ground->columns && down >= 0 &&
        down < (double)ground->rows) {
        *column = (int64_t)across;
        *row = (int64_t)down;
        return BE_OK;
    }
    const earth_point far = to_coordinates(ground, (double)ground->columns, (double)ground->rows);
    return BE_FAIL(error, BE_BAD_INPUT,
                   "the observer at %.10g,%.10g is outside the grid, whose corners are %.10g,%.10g "
                   "and %.10g,%.10g%s",
                   point.x, point.y, t[0], t[3], far.x, far.y,
                   ground->coordinates == TERRAIN_GEOGRAPHIC ? " (longitude first)" : "");
}

static double to_radians(const terrain *ground, double angle) {
    return angle * ground->degrees_per_unit * (M_PI / 180);
}

/* The radius of curvature from east to west, at a latitude in radians. */
static double normal_radius(double latitude) {
    const double sine = sin(latitude);
    return EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
}

/* How many metres one unit of each coordinate spans at a cell. */
static earth_point metres_per_unit(const terrain *ground, int64_t column, int64_t row) {
    if (ground->coordinates != TERRAIN_GEOGRAPHIC)
        return (earth_point){ground->metres_per_unit, ground->metres_per_unit};
    const double latitude = to_radians(ground, earth_cell_centre(ground, column, row).y);
    const double normal = normal_radius(latitude);
    const double meridian = (1 - ECCENTRICITY_SQUARED) * pow(normal / EQUATOR_RADIUS, 2) * normal;
    const double unit = to_radians(ground, 1);
    return (earth_point){normal * fabs(cos(latitude)) * unit, meridian * unit};
}

earth_point earth_cell_sides(const terrain *ground, int64_t column, int64_t row) {
    const double *t = ground->transform;
    const earth_point unit = metres_per_unit(ground, column, row);
    return (earth_point){hypot(t[1] * unit.x, t[4] * unit.y), hypot(t[2] * unit.x, t[5] * unit.y)};
}

double earth_visible_area(const terrain *ground, const uint8_t *mask) {
    double area = 0;
    for (int64_t row = 0; row < ground->rows; row++) {
        const earth_point unit = metres_per_unit(ground, ground->columns / 2, row);
        area += (double)mask_count(mask + row * ground->columns, ground->columns, MARK_VISIBLE) *
                unit.x * unit.y;
    }
    return area * fabs(determinant(ground));
}

be_status earth_ruler_make(const terrain *ground, int64_t column, int64_t row, earth_ruler *ruler,
                           be_error *error) {
    *ruler = (earth_ruler){ground, column, row, NULL};
    if (ground->coordinates != TERRAIN_GEOGRAPHIC)
        return BE_OK;
    if (ground->transform[2] != 0 || ground->transform[4] != 0)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "distances need a geographic grid with north up: gdalwarp makes one");
    ruler->turns =
        memory_allocate(memory_bytes(ground->columns, 1, sizeof(double)), "a row", error);
    if (!ruler->turns)
        return BE_NO_MEMORY;
    for (int64_t i = 0; i < ground->columns; i++)
        ruler->turns[i] =
            pow(2 * sin(to_radians(ground, (double)(i - column) * ground->transform[1]) / 2), 2);
    return BE_OK;
}

void earth_ruler_free(earth_ruler *ruler) {
    free(ruler->turns);
    ruler->turns = NULL;
}

/* A parallel's radius, and its height above the equator. */
static earth_point parallel_of(const terrain *ground, int64_t row) {
    const double latitude = to_radians(ground, earth_cell_centre(ground, 0, row).y);
    const double normal = normal_radius(latitude);
    return (earth_point){normal * fabs(cos(latitude)),
                         normal * (1 - ECCENTRICITY_SQUARED) * sin(latitude)};
}

earth_row earth_measure_row(const earth_ruler *ruler, int64_t row) {
    const terrain *ground = ruler->ground;
    if (ruler->turns) {
        const earth_point here = parallel_of(ground, ruler->row);
        const earth_point there = parallel_of(ground, row);
        return (earth_row){ruler, pow(there.x - here.x, 2) + pow(there.y - here.y, 2),
                           there.x * here.x, 0};
    }
    /* Across the row and along it; on a sheared grid the row's nearest point is shifted. */
    const double *t = ground->transform;
    const double down = (double)(row - ruler->row);
    const double step = t[1] * t[1] + t[4] * t[4];
    const double unit = ground->metres_per_unit * ground->metres_per_unit;
    return (earth_row){ruler, pow(down * determinant(ground), 2) / step * unit, step * unit,
                       down * (t[1] * t[2] + t[4] * t[5]) / step};
}

double earth_chord(const terrain *ground, double distance) {
    if (ground->coordinates != TERRAIN_GEOGRAPHIC)
        return distance;
    return distance < M_PI * EARTH_RADIUS ? 2 * EARTH_RADIUS * sin(distance / (2 * EARTH_RADIUS))
                                          : INFINITY;
}
