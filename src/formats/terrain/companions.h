/* The files that lie beside a grid and complete it. Without one, these functions do nothing. */
#ifndef FORMATS_TERRAIN_COMPANIONS_H
#define FORMATS_TERRAIN_COMPANIONS_H

#include <limits.h>

#include "formats/terrain/readers.h"

/* Whether a file has the grid's name with this ending: after the grid's own, or in its place. */
bool companion_find(const source *file, const char *ending, bool replaces, char path[PATH_MAX]);

be_status place_from_prj(const source *file, terrain *ground, be_error *error);
be_status place_from_world_file(const source *file, terrain *ground, be_error *error);

/* GDAL's .aux.xml, which overrides the grid's own coding and position as it does in GDAL. */
be_status read_auxiliary(const source *file, terrain *ground, height_coding *coding,
                         be_error *error);

#endif
