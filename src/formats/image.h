/* Pictures. */
#ifndef FORMATS_IMAGE_H
#define FORMATS_IMAGE_H

#include "core/status.h"

/* Writes red, green and blue bytes, row by row from the top, as a PNG file that appears whole or
 * not at all. Each side is from 1 to 2^31 - 1 pixels. */
be_status image_write_png(const char *path, const uint8_t *pixels, int64_t width, int64_t height,
                          be_error *error);

#endif
