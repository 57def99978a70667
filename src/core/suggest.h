#ifndef CORE_SUGGEST_H
#define CORE_SUGGEST_H

#include "core/status.h"

/* Writes "there is no WHAT 'word'", then the nearest of `names` (which ends with NULL) or, if
 * none is near, all of them. */
void suggest_name(const char *what, const char *word, const char *const *names, be_error *error);

#define REFUSE_NAME(what, word, names, error) (suggest_name(what, word, names, error), BE_BAD_INPUT)

#endif
