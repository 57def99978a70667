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
            !same_block(other->block, x->block))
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

const result *default_shape(const record *r, const result *x) {
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && same_but_for_shape(other, x) &&
            same_block(other->block, other->default_block))
            return other;
    return NULL;
}

bool shape_wins(const record *r, const result *x) {
    const result *largest = NULL;
    LIST_EACH (const result, other, r->results)
        if (other->status == RESULT_OK && same_kernel(other, x) &&
            (!largest || other->size > largest->size))
            largest = other;
    if (!largest || x->block.width == 0)
        return false;
    const result *best = best_shape(r, largest);
    const result *usual = default_shape(r, largest);
    return x == (usual && shape_ties(usual, best) ? usual : best);
}
