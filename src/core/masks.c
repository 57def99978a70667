#include "core/masks.h"

#include <string.h>

/* Short enough to count in bytes, which vectorises well. */
enum { RUN = 240 };

int64_t mask_count(const uint8_t *mask, int64_t count, uint8_t value) {
    int64_t total = 0;
    for (int64_t start = 0; start < count; start += RUN) {
        uint8_t found = 0;
        for (int64_t i = start; i < MIN(start + RUN, count); i++)
            found = (uint8_t)(found + (mask[i] == value));
        total += found;
    }
    return total;
}

int64_t mask_compare(const uint8_t *got, const uint8_t *want, int64_t count, be_check *check,
                     int64_t *first) {
    int64_t wrong = 0;
    if (memcmp(got, want, (size_t)count) != 0)
        for (int64_t i = 0; i < count; i++)
            if (got[i] != want[i] && wrong++ == 0)
                *first = i;
    check->error = (double)wrong / (double)count;
    be_add_fact(&check->metrics, "visible_share", "%.4g",
                (double)mask_count(want, count, MARK_VISIBLE) / (double)count);
    return wrong;
}

be_status mask_require_height(const char *what, double height, be_error *error) {
    if (height >= 0 && height <= MASK_GREATEST_HEIGHT)
        return BE_OK;
    return BE_FAIL(error, BE_BAD_INPUT,
                   "%s cannot be %g above the ground: give a height from 0 to %g", what, height,
                   MASK_GREATEST_HEIGHT);
}
