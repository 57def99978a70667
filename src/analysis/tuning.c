#include "analysis/tuning.h"

#include <string.h>

#include "analysis/verdict.h"

static bool same_kernel(const result *a, const result *b) {
    return a->backend == b->backend && a->precision == b->precision &&
           strcmp(a->variant, b->variant) == 0 && strcmp(a->device, b->device) == 0 &&
           strcmp(a->workload, b->workload) == 0;
}

bool same_but_for_shape(const result *a, const result *b) {
    return same_kernel(a, b) && same_problem(a, b);
}

bool shapes_were_searched(const record *r, const result *x) {
    LIST_EACH (const result, other, r->results)
        if (x->block.width > 0 && other->block.width > 0 && same_but_for_shape(other, x) &&
            (other->block.width != x->block.width || other->block.height != x->block.height))
            return true;
    return false;
}

const result *best_shape(const record *r, const result *x) {
    const result *best = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && same_but_for_shape(other, x) &&
            (!best || other->kernel.median < best->kernel.median))
            best = other;
    return best;
}

bool shape_ties(const result *x, const result *best) {
    return x->status == RESULT_OK &&
           (x->kernel.median < LEAST_MARGIN * best->kernel.median ||
            timing_bounds(&x->kernel).low <= timing_bounds(&best->kernel).high);
}

bool shape_wins(const record *r, const result *x) {
    const result *largest = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && same_kernel(other, x) &&
            (!largest || other->size > largest->size))
            largest = other;
    return largest && x->block.width > 0 && x == best_shape(r, largest);
}
