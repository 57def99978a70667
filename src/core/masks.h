/* Visibility masks: one of marks.h for each place. */
#ifndef CORE_MASKS_H
#define CORE_MASKS_H

#include "core/marks.h"
#include "core/status.h"

C_BEGIN

/* Above the ground: a standing person's eye, and the most that an eye or a target may be. */
#define MASK_EYE_HEIGHT 1.7
#define MASK_GREATEST_HEIGHT 1e30

int64_t mask_count(const uint8_t *mask, int64_t count, uint8_t value);

/* How many bytes differ, and the first that does. Sets the check's error to their share, and
 * notes how much of `want` is visible. */
int64_t mask_compare(const uint8_t *got, const uint8_t *want, int64_t count, be_check *check,
                     int64_t *first);

/* BE_BAD_INPUT unless `what` can stand that high above the ground. */
be_status mask_require_height(const char *what, double height, be_error *error);

C_END

#endif
