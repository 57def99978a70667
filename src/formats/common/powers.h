/* Powers of ten to 128 bits, on which the number reader and writer rest. */
#ifndef FORMATS_COMMON_POWERS_H
#define FORMATS_COMMON_POWERS_H

#include <stdint.h>

__extension__ typedef unsigned __int128 uint128;

enum { LEAST_POWER = -342, GREATEST_POWER = 324 };

/* The leading 128 bits, rounded down: 10^n is in [bits, bits + 1) * 2^(power_exponent(n) - 127). */
uint128 power_bits(int n);

/* floor(log2(10^n)) */
static inline int power_exponent(int n) {
    return (n * 1741647) >> 19;
}

/* The upper 128 bits of a 192-bit product. */
static inline uint128 power_multiply(uint128 bits, uint64_t factor) {
    return (bits >> 64) * factor + (((uint128)(uint64_t)bits * factor) >> 64);
}

#endif
