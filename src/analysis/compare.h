/* Whether a later run is slower than an earlier one, case by case. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "results/record.h"

typedef enum change {
    CHANGE_SAME,    /* within the threshold, with the uncertainty of its own samples */
    CHANGE_UNCLEAR, /* none of the others */
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_BROKEN, /* right before; wrong or failed now */
    CHANGE_KINDS
} change;
extern const char *const change_names[];

/* One time of one case. A case with copies has two: its kernel's and its total. */
typedef struct compared_case {
    const result *before, *after;
    bool total;
    double ratio;    /* after / before; NaN if broken */
    double variance; /* of its logarithm, as far as the two runs' own samples show */
    interval bounds;
    change change;
} compared_case;

typedef struct difference {
    char what[160], before[256], after[256];
} difference;

typedef struct comparison {
    LIST(compared_case) cases;
    size_t counts[CHANGE_KINDS];
    size_t only_before, only_after; /* right results without a match */
    const char *lost_device; /* one that the same host had results on, and no longer has; or NULL */
    double geometric_mean;
    LIST(difference) differences; /* between the two systems */
} comparison;

/* `threshold` is the least change that counts, as 0.1 for 10%. It points into both records. */
comparison compare_records(const record *before, const record *after, double threshold);
void comparison_free(comparison *c);

/* Fills c->differences from the records and from the settings of c->cases. */
void compare_systems(const record *before, const record *after, comparison *c);

#endif
