#include "formats/common/powers.h"

/* 10^n and 5^n differ only in their exponent. 2^1023 / 5^342 still has over 128 bits. */
enum { LIMBS = 16 };

typedef struct big_number {
    uint64_t limbs[LIMBS]; /* least first */
} big_number;

static uint128 table[GREATEST_POWER - LEAST_POWER + 1];

static uint128 leading_bits(const big_number *number) {
    int top = LIMBS - 1;
    while (top > 2 && number->limbs[top] == 0)
        top--;
    const int shift = __builtin_clzll(number->limbs[top]);
    const uint128 upper = (uint128)number->limbs[top] << 64 | number->limbs[top - 1];
    return upper << shift | (uint128)number->limbs[top - 2] << shift >> 64;
}

static void multiply_by_five(big_number *number) {
    uint128 carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (uint128)number->limbs[i] * 5;
        number->limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

static void divide_by_five(big_number *number) {
    uint128 rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        rest = rest << 64 | number->limbs[i];
        number->limbs[i] = (uint64_t)(rest / 5);
        rest %= 5;
    }
}

/* Some microseconds before main() spare every number a test for first use. */
__attribute__((constructor)) static void fill_table(void) {
    big_number rising = {.limbs[2] = 1};
    for (int n = 0; n <= GREATEST_POWER; n++) {
        table[n - LEAST_POWER] = leading_bits(&rising);
        multiply_by_five(&rising);
    }
    big_number falling = {.limbs[LIMBS - 1] = UINT64_C(1) << 63};
    for (int n = -1; n >= LEAST_POWER; n--) {
        divide_by_five(&falling);
        table[n - LEAST_POWER] = leading_bits(&falling);
    }
}

uint128 power_bits(int n) {
    return table[n - LEAST_POWER];
}
