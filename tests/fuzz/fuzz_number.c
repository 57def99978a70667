/* The number reader against strtod, and the writer against the reader. */
#include <math.h>
#include <string.h>

#include "formats/common/number.h"
#include "fuzz.h"

static void check_round_trip(double value) {
    char text[NUMBER_BYTES];
    const char *end = number_write(text, value);
    double back = 0;
    MUST(number_read(text, end, POINT_ONLY, &back) == end);
    MUST(isnan(value) ? isnan(back) : back == value && !signbit(back) == !signbit(value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    double value = 0;
    if (size >= sizeof value) {
        memcpy(&value, data, sizeof value);
        check_round_trip(value);
    }
    number_read(text, text + size, POINT_OR_COMMA, &value);
    const char *end = number_read(text, text + size, POINT_ONLY, &value);
    if (!end)
        return 0;
    check_round_trip(value);
    char *copy = strndup(text, (size_t)(end - text));
    MUST(copy);
    char *rest = NULL;
    const double expected = strtod(copy, &rest);
    MUST(*rest || value == expected || (isnan(value) && isnan(expected)));
    free(copy);
    return 0;
}
