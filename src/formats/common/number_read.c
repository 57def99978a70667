/* Decimal to binary. One exact operation or one product with a 128-bit power of ten (the method
 * of Eisel and Lemire) settles nearly every number; strtod gets those too close to a tie. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/common/number.h"
#include "formats/common/powers.h"

enum {
    EXACT_DIGITS = 19,     /* that always fit 64 bits */
    DECIDING_DIGITS = 768, /* the most that a tie between two doubles has */
    EXACT_POWER = 22       /* the greatest power of ten that is a double */
};

/* The digits from `start` to `end`, less the decimal mark, times 10^exponent. */
typedef struct decimal {
    const char *start, *end;
    int64_t exponent;
} decimal;

/* False if digits * 10^exponent is too near a tie, or is not a normal double. */
static bool scale(uint64_t digits, int64_t exponent, double *value) {
    if (exponent < LEAST_POWER || exponent > GREATEST_POWER)
        return false;
    const int zeros = __builtin_clzll(digits);
    /* The true product is in [product, product + 2). */
    const uint128 product = power_multiply(power_bits((int)exponent), digits << zeros);
    const uint64_t high = (uint64_t)(product >> 64);
    const int dropped = 10 + (int)(high >> 63);
    const uint64_t half = UINT64_C(1) << (dropped - 1);
    const uint64_t rest = high & (2 * half - 1);
    if ((rest == half && (uint64_t)product == 0) ||
        (rest == half - 1 && (uint64_t)product == UINT64_MAX))
        return false;
    const int biased = power_exponent((int)exponent) - zeros + dropped + 1076;
    if (biased < 1 || biased > 2045)
        return false;
    /* The leading bit, and any carry from rounding, add to the exponent field. */
    const uint64_t bits = ((uint64_t)(biased - 1) << 52) + (high >> dropped) + (rest >= half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

/* Any count of digits. The text for strtod has no decimal mark, so the locale cannot matter. */
static double convert_long(decimal number) {
    char text[DECIDING_DIGITS + 32];
    int64_t count = 0;
    uint64_t leading = 0;
    bool more = false;
    for (const char *at = number.start; at < number.end; at++) {
        if (!is_digit(*at) || (count == 0 && *at == '0'))
            continue;
        if (count < EXACT_DIGITS)
            leading = leading * 10 + (uint64_t)(*at - '0');
        if (count < DECIDING_DIGITS)
            text[count] = *at;
        else
            more |= *at != '0';
        count++;
    }
    if (count == 0)
        return 0;
    double below = 0;
    double above = 0;
    const int64_t exponent = number.exponent + MAX(count - EXACT_DIGITS, 0);
    if (scale(leading, exponent, &below) &&
        scale(leading + (count > EXACT_DIGITS), exponent, &above) && below == above)
        return below;
    const int64_t kept = MIN(count, DECIDING_DIGITS);
    snprintf(text + kept, sizeof text - (size_t)kept, "%de%lld", more,
             (long long)(number.exponent + count - kept - 1));
    return strtod(text, NULL);
}

static double convert(decimal number, uint64_t digits, int64_t count) {
    static const double tens[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (count > EXACT_DIGITS)
        return convert_long(number);
    if (count <= 15 && number.exponent <= 0 && number.exponent >= -EXACT_POWER)
        return (double)(int64_t)digits / tens[-number.exponent];
    double value = 0;
    return digits == 0 || scale(digits, number.exponent, &value) ? value : convert_long(number);
}

/* Appends eight digits at once, if eight are there. */
static bool take_eight(const char *at, uint64_t *digits) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word -= 0x3030303030303030U;
    if ((word | (word + 0x7676767676767676U)) & 0x8080808080808080U)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

static const char *take_digits(const char *at, const char *end, uint64_t *digits) {
    for (; at < end && is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *take_sign(const char *at, const char *end, bool *negative) {
    if (end - at >= 3 && *at == '\xE2') { /* the minus sign, or an en dash in its place */
        *negative = memcmp(at, "\u2212", 3) == 0 || memcmp(at, "\u2013", 3) == 0;
        return at + 3 * *negative;
    }
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

static const char *take_exponent(const char *at, const char *end, bool has_fraction,
                                 int64_t *exponent) {
    const bool letter = (*at | 0x20) == 'e' || (*at | 0x20) == 'd';
    if (!letter && !(has_fraction && (*at == '+' || *at == '-')))
        return at;
    bool negative = false;
    const char *first = take_sign(at + letter, end, &negative);
    if (first == end || !is_digit(*first))
        return at;
    int64_t magnitude = 0;
    const char *after = number_read_integer(first, end, &magnitude);
    /* Fortran leaves the letter out to make room for a third digit. */
    if (!letter && (after - first != 3 || magnitude < 100 || magnitude > 324))
        return at;
    *exponent += negative ? -magnitude : magnitude;
    return after;
}

static const char *take_word(const char *at, const char *end, bool negative, double *value) {
    static const char *const words[] = {"nan", "infinity", "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t length = strlen(words[i]);
        size_t same = 0;
        while (same < length && at + same < end && (at[same] | 0x20) == words[i][same])
            same++;
        if (same == length) {
            *value = i == 0 ? NAN : negative ? -INFINITY : INFINITY;
            return at + length;
        }
    }
    return NULL;
}

const char *number_read(const char *at, const char *end, decimal_marks marks, double *value) {
    bool negative = false;
    decimal number = {.start = take_sign(at, end, &negative)};
    uint64_t digits = 0;
    at = take_digits(number.start, end, &digits);
    int64_t count = at - number.start;
    if (at < end && (*at == '.' || (*at == ',' && marks == POINT_OR_COMMA && count > 0 &&
                                    at + 1 < end && is_digit(at[1])))) {
        const char *fraction = ++at;
        while (end - at >= 8 && take_eight(at, &digits))
            at += 8;
        at = take_digits(at, end, &digits);
        number.exponent = fraction - at;
        count += at - fraction;
    }
    if (count == 0)
        return take_word(number.start, end, negative, value);
    number.end = at;
    if (at<end && * at> ' ')
        at = take_exponent(at, end, number.exponent < 0, &number.exponent);
    *value = copysign(convert(number, digits, count), 1 - 2 * (int)negative);
    return at;
}
