/* A terrain's cells as places on the earth: coordinates, and distances and areas in metres. */
#ifndef CLI_VIEWSHED_EARTH_H
#define CLI_VIEWSHED_EARTH_H

#include "formats/terrain.h"

/* The mean radius, in metres. */
#define EARTH_RADIUS 6371008.8

typedef struct earth_point {
    double x, y;
} earth_point;

earth_point earth_cell_centre(const terrain *ground, int64_t column, int64_t row);

/* The cell that holds a point; BE_BAD_INPUT, with the grid's extent, if none does. */
be_status earth_find_cell(const terrain *ground, earth_point point, int64_t *column, int64_t *row,
                          be_error *error);

/* The width and height of a cell, in metres. */
earth_point earth_cell_sides(const terrain *ground, int64_t column, int64_t row);

/* The area of the cells that a mask has as visible, in square metres. */
double earth_visible_area(const terrain *ground, const uint8_t *mask);

/* Measures straight lines from one cell's centre to others, at sea level. */
typedef struct earth_ruler {
    const terrain *ground;
    int64_t column, row;
    double *turns; /* on a geographic grid, for each column: 4 sin^2 (half the longitude between) */
} earth_ruler;

/* The ruler needs earth_ruler_free in any case. */
be_status earth_ruler_make(const terrain *ground, int64_t column, int64_t row, earth_ruler *ruler,
                           be_error *error);
void earth_ruler_free(earth_ruler *ruler);

/* The squared distance to a cell of one row is constant + factor * along, with `along` from
 * earth_squared_distance. */
typedef struct earth_row {
    const earth_ruler *ruler;
    double constant, factor, shift;
} earth_row;

earth_row earth_measure_row(const earth_ruler *ruler, int64_t row);

static inline double earth_squared_distance(const earth_row *row, int64_t column) {
    const double offset = (double)(column - row->ruler->column) + row->shift;
    return row->constant +
           row->factor * (row->ruler->turns ? row->ruler->turns[column] : offset * offset);
}

/* The straight line that spans a distance along the ground. */
double earth_chord(const terrain *ground, double distance);

#endif
