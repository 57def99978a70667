#ifndef CORE_SUGGEST_H
#define CORE_SUGGEST_H

#include "core/status.h"

/* Of `names`, which ends with NULL, the one that `word` may be a slip for; NULL if none is near. */
const char *nearest_name(const char *word, const char *const *names);

/* Writes "there is no WHAT 'word'", then the nearest of `names` or, if none is near, all of them.
 */
void suggest_name(const char *what, const char *word, const char *const *names, be_error *error);

#define REFUSE_NAME(what, word, names, error) (suggest_name(what, word, names, error), BE_BAD_INPUT)

#endif
