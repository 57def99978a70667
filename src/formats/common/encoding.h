/* Text as the parsers expect it. */
#ifndef FORMATS_COMMON_ENCODING_H
#define FORMATS_COMMON_ENCODING_H

#include "formats/common/source.h"

/* Turns UTF-16 and UTF-32 into UTF-8, drops a byte-order mark, and ends every line with "\n" (a
 * "\r" before it is a blank). Content that is not text is left as it is. */
be_status encoding_normalise(source *file, bool *is_text, be_error *error);

#endif
