/* Numbers as binary files store them, at any alignment. */
#ifndef FORMATS_COMMON_SCALAR_H
#define FORMATS_COMMON_SCALAR_H

#include <math.h>
#include <string.h>

#include "core/status.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the formats assume a little-endian CPU");

typedef enum scalar_kind { SCALAR_SIGNED, SCALAR_UNSIGNED, SCALAR_REAL } scalar_kind;

typedef struct scalar_type {
    scalar_kind kind;
    size_t bytes; /* 1, 2, 4 or 8; reals have at least 2 */
    bool big_endian;
} scalar_type;

static inline double scalar_from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double magnitude = exponent == 31 ? (fraction != 0 ? NAN : INFINITY)
                             : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                            : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

__attribute__((always_inline)) static inline double scalar_get(const char *at, scalar_type type) {
    uint64_t bits = 0;
    if (type.bytes == 4)
        memcpy(&bits, at, 4);
    else if (type.bytes == 8)
        memcpy(&bits, at, 8);
    else if (type.bytes == 2)
        memcpy(&bits, at, 2);
    else
        bits = (unsigned char)*at;
    const size_t unused = (64 - 8 * type.bytes) % 64;
    if (type.big_endian)
        bits = __builtin_bswap64(bits) >> unused;
    if (type.kind == SCALAR_SIGNED)
        return (double)((int64_t)(bits << unused) >> unused);
    if (type.kind == SCALAR_UNSIGNED)
        return (double)bits;
    const union {
        uint64_t bits;
        double wide;
        float narrow;
    } real = {bits};
    return type.bytes == 8   ? real.wide
           : type.bytes == 4 ? (double)real.narrow
                             : scalar_from_half(bits);
}

/* Converts `count` values that lie `stride` bytes apart into floats or doubles. */
void scalars_convert(const char *from, size_t stride, scalar_type type, int64_t count, void *to,
                     be_precision precision);

#endif
