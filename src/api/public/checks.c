#include "api/public/checks.h"

#include <inttypes.h>
#include <string.h>

#include "core/memory.h"

be_status require_shape(be_precision precision, int64_t rows, int64_t columns, be_error *error) {
    if (precision != BE_F32 && precision != BE_F64)
        return BE_FAIL(error, BE_BAD_INPUT, "the precision is neither BE_F32 nor BE_F64");
    if (rows < 1 || columns < 1 || memory_bytes(rows, columns, sizeof(double)) == SIZE_MAX)
        return BE_FAIL(error, BE_BAD_INPUT, "an array of %" PRId64 " by %" PRId64 " is %s", rows,
                       columns, rows < 1 || columns < 1 ? "empty" : "too large for any memory");
    return BE_OK;
}

static bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return a && b && (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

be_status require_apart(const be_problem *problem, be_error *error) {
    const be_array *const end = problem->arrays + BE_MAX_ARRAYS;
    for (const be_array *a = problem->arrays; a < end; a++)
        for (const be_array *b = problem->arrays; b < end; b++)
            if (a != b && (overlap(a->output, a->bytes, b->input, b->bytes) ||
                           overlap(a->output, a->bytes, b->output, b->bytes)))
                return BE_FAIL(error, BE_BAD_INPUT, "an output overlaps another array");
    return BE_OK;
}

be_status read_options(const void *given, void *ours, size_t our_bytes, be_error *error) {
    enum { IMPLAUSIBLE = 4096 };
    size_t bytes = 0;
    memcpy(&bytes, given, sizeof bytes);
    if (bytes < sizeof bytes || bytes > IMPLAUSIBLE)
        return BE_FAIL(error, BE_BAD_INPUT, "set the options' `size` to the size of their struct");
    for (size_t i = our_bytes; i < bytes; i++)
        if (((const unsigned char *)given)[i] != 0)
            return BE_FAIL(error, BE_UNAVAILABLE,
                           "an option is set that libbreakeven %s does not have",
                           BREAKEVEN_VERSION);
    memcpy(ours, given, MIN(bytes, our_bytes));
    return BE_OK;
}
