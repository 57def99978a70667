/* The moduli, and the tables that follow from them. */
#ifndef LINALG_GEMM_CUDA_EMULATED_MODULI_CUH
#define LINALG_GEMM_CUDA_EMULATED_MODULI_CUH

#include "linalg/gemm/cuda/emulated/emulated.h"

/* The largest numbers up to 256 that have no factor in common. */
constexpr unsigned MODULI[EMULATED_MOST_MODULI] = {256, 255, 253, 251, 247, 241, 239, 233,
                                                   229, 227, 223, 217, 211, 199, 197, 193};

struct modulus {
    unsigned value;
    unsigned reciprocal;     /* 2^39 / value, rounded up */
    unsigned byte_values[2]; /* 256^j modulo value, for each byte j of a 64-bit number */
    unsigned offset;         /* -2^63 modulo value */
    float inverse;

    /* For x < 2^30. */
    __device__ unsigned reduce(unsigned x) const {
        return x - (__umulhi(x, reciprocal) >> 7) * value;
    }

    /* The remainder nearest to zero, for x < 2^20. Its bits are those of a subnormal float, so the
     * product is rounded to an integer, and on other units than the integers' products. */
    __device__ unsigned reduce_small(unsigned x) const {
        unsigned quotient;
        asm("mul.rn.f32 %0, %1, %2;" : "=r"(quotient) : "r"(x), "f"(inverse));
        return x - quotient * value;
    }
};

constexpr int LIMBS = 8, LIMB_BITS = 16, PAIRS = EMULATED_MOST_MODULI / 2, QUOTIENT_BITS = 40;

/* For M, the product of the first so many moduli. A number is the sum of its residues times the
 * weights, less a multiple of M. The weights and M are shifted left until M has 128 bits. */
struct remainder_table {
    int bits_of_a, bits_of_b; /* ha and hb, with 2^(ha + hb) < 0.49 M */
    int shift;
    unsigned reciprocal;            /* 2^QUOTIENT_BITS over M, in units of the top limb */
    unsigned weights[PAIRS][LIMBS]; /* a word has that limb for two moduli */
    unsigned minus_product[LIMBS];  /* 2^128 - M */
};

struct emulation_tables {
    modulus moduli[EMULATED_MOST_MODULI];
    remainder_table remainders[EMULATED_MOST_MODULI - EMULATED_FEWEST_MODULI + 1];
};

constexpr modulus make_modulus(unsigned p) {
    modulus made = {p,
                    static_cast<unsigned>(CEIL_DIV(1ULL << 39, p)),
                    {},
                    static_cast<unsigned>(p - (1ULL << 63) % p),
                    1.0f / static_cast<float>(p)};
    for (int j = 0; j < 8; j++)
        made.byte_values[j / 4] |= static_cast<unsigned>((1ULL << 8 * j) % p) << j % 4 * 8;
    return made;
}

constexpr remainder_table make_remainder_table(int count) {
    unsigned __int128 product = 1;
    for (int i = 0; i < count; i++)
        product *= MODULI[i];
    int bits = 0;
    for (unsigned __int128 room = product / 100 * 49; room > 1; room /= 2)
        bits++;
    remainder_table made = {bits / 2, bits - bits / 2};
    while (product << made.shift >> 127 == 0)
        made.shift++;
    const auto limb_of = [&](unsigned __int128 number, int limb) {
        return static_cast<unsigned>(number << made.shift >> LIMB_BITS * limb) % (1 << LIMB_BITS);
    };
    for (int i = 0; i < count; i++) {
        const unsigned __int128 others = product / MODULI[i];
        unsigned inverse = 1;
        while (static_cast<unsigned>(others % MODULI[i]) * inverse % MODULI[i] != 1)
            inverse++;
        for (int limb = 0; limb < LIMBS; limb++)
            made.weights[i / 2][limb] |= limb_of(others * inverse, limb) << i % 2 * LIMB_BITS;
    }
    for (int limb = 0; limb < LIMBS; limb++)
        made.minus_product[limb] = limb_of(-product, limb);
    made.reciprocal = static_cast<unsigned>((1ULL << (QUOTIENT_BITS + LIMB_BITS)) /
                                            (product << made.shift >> (128 - 2 * LIMB_BITS)));
    return made;
}

constexpr emulation_tables make_tables() {
    emulation_tables made = {};
    for (int i = 0; i < EMULATED_MOST_MODULI; i++)
        made.moduli[i] = make_modulus(MODULI[i]);
    for (int count = EMULATED_FEWEST_MODULI; count <= EMULATED_MOST_MODULI; count++)
        made.remainders[count - EMULATED_FEWEST_MODULI] = make_remainder_table(count);
    return made;
}

static __constant__ emulation_tables tables = make_tables();

static __device__ inline const remainder_table &remainder_table_for(unsigned moduli) {
    return tables.remainders[moduli - EMULATED_FEWEST_MODULI];
}

#endif
