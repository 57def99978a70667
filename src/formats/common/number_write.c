/* Binary to decimal, by Giulietti's Schubfach method: scale the interval that rounds to the double
 * by a power of ten so that it holds at least one integer and at most one multiple of ten. */
#include <math.h>
#include <string.h>

#include "formats/common/number.h"
#include "formats/common/powers.h"

typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* The integer part, made odd if there is a fraction, so that it compares with even numbers as the
 * true product does. */
static uint64_t scale_to_odd(uint128 power, uint64_t factor) {
    const uint128 product = power_multiply(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Of a finite, positive double. */
static decimal shortest(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int field = (int)(bits >> 52);
    const uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    const uint64_t significand = field ? fraction | UINT64_C(1) << 52 : fraction;
    const int exponent = MAX(field, 1) - 1075;
    const bool narrow_below = fraction == 0 && field > 1;

    /* floor(log10(the interval's width)); all that follows counts in quarters of 10^tens. */
    const int tens = (exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
    const int shift = exponent + power_exponent(-tens) + 1;
    const uint128 power = power_bits(-tens) + 1;
    const uint64_t open = significand & 1; /* a tie reads back as the even neighbour */
    const uint64_t low = scale_to_odd(power, (4 * significand - 2 + narrow_below) << shift) + open;
    const uint64_t middle = scale_to_odd(power, 4 * significand << shift);
    const uint64_t high = scale_to_odd(power, (4 * significand + 2) << shift) - open;

    const uint64_t coarse = middle / 40;
    if (coarse > 0 && (low <= 40 * coarse || 40 * coarse + 40 <= high))
        return (decimal){coarse + (low > 40 * coarse), tens + 1};
    const uint64_t fine = middle / 4;
    const bool nearer_above = middle % 4 == 3 || (middle % 4 == 2 && fine % 2 == 1);
    return (decimal){fine + (low > 4 * fine || (nearer_above && 4 * fine + 4 <= high)), tens};
}

/* Writes backwards from `end`, and returns the first digit. */
static char *spell(char *end, uint64_t value) {
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + value % 10);
    if (value >= 10)
        *--end = (char)('0' + value / 10);
    return end;
}

static char *put(char *at, const char *text, int length) {
    return mempcpy(at, text, (size_t)length);
}

char *number_write_integer(char *at, uint64_t value) {
    char text[NUMBER_BYTES];
    const char *first = spell(text + sizeof text, value);
    return put(at, first, (int)(text + sizeof text - first));
}

char *number_write(char *at, double value) {
    if (isnan(value))
        return put(at, "nan", 3);
    if (signbit(value))
        *at++ = '-';
    value = fabs(value);
    if (isinf(value))
        return put(at, "inf", 3);
    if (value < 1e15 && value == (double)(int64_t)value)
        return number_write_integer(at, (uint64_t)value);

    const decimal number = shortest(value);
    char text[NUMBER_BYTES];
    const char *digits = spell(text + sizeof text, number.digits);
    int count = (int)(text + sizeof text - digits);
    const int whole = count + number.exponent; /* digits before the point */
    while (count > 1 && digits[count - 1] == '0')
        count--;
    if (whole > -4 && whole <= 0)
        return put(put(at, "0.000", 2 - whole), digits, count);
    if (whole > 0 && whole < count)
        return put(put(put(at, digits, whole), ".", 1), digits + whole, count - whole);
    *at++ = digits[0];
    if (count > 1)
        at = put(put(at, ".", 1), digits + 1, count - 1);
    at = put(at, whole > 0 ? "e+" : "e-", 2);
    return number_write_integer(at, (uint64_t)(whole > 0 ? whole - 1 : 1 - whole));
}
