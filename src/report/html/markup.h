/* Writing HTML and SVG so that text stays text. */
#ifndef REPORT_HTML_MARKUP_H
#define REPORT_HTML_MARKUP_H

#include "core/status.h"

/* As fprintf, but the format is markup and each %s is text, which is escaped. It takes %s, %d,
 * %%, and %f for a coordinate. */
__attribute__((format(printf, 2, 3))) void markup(FILE *file, const char *format, ...);

#endif
