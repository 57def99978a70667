/* Seeded random numbers. Number `index` of a sequence is a pure function of the two, so any
 * thread, rank or device can make any part of an input. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

/* The SplitMix64 finaliser: a bijection in which each input bit flips half the output bits. */
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(uint64_t seed, uint64_t index) {
    return random_mix(random_mix(seed) + (index + 1) * 0x9E3779B97F4A7C15U);
}

/* Uniform in [0, 1). */
static inline double random_unit(uint64_t seed, uint64_t index) {
    return (double)(int64_t)(random_bits(seed, index) >> 11) * 0x1p-53;
}

/* Uniform in [-1, 1). */
static inline double random_signed(uint64_t seed, uint64_t index) {
    return 2 * random_unit(seed, index) - 1;
}

#endif
