#include "core/suggest.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"

enum { LONGEST = 40 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, LONGEST);
    const size_t columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *nearest_name(const char *word, const char *const *names) {
    const size_t length = strlen(word);
    const char *nearest = NULL;
    size_t least = 2 + length / 5;
    for (const char *const *name = names; *name; name++) {
        const bool begins = length >= 3 && strncmp(*name, word, length) == 0;
        const size_t distance = begins ? 1 : edit_distance(word, *name);
        if (distance < least) {
            least = distance;
            nearest = *name;
        }
    }
    return nearest;
}

void suggest_name(const char *what, const char *word, const char *const *names, be_error *error) {
    const char *nearest = nearest_name(word, names);
    TEXT_SET(error->message, "there is no %s '%s'", what, word);
    if (nearest)
        TEXT_APPEND(error->message, "; did you mean '%s'?", nearest);
    for (size_t i = 0; !nearest && names[i]; i++)
        TEXT_APPEND(error->message, "%s%s", i ? ", " : "; choose from ", names[i]);
}
