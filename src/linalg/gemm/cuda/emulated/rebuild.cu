/* From residues to C, by the Chinese remainder theorem in 128-bit integers. emulated.h has the
 * method. A warp takes one block of residues. */
#include "linalg/gemm/cuda/emulated/emulated.cuh"

constexpr int THREADS = 256, WARPS = THREADS / 32;

#if __CUDA_ARCH__ >= 750
/* Sums of residues times the limbs of the weights, whose carries are passed on only at the end. */
struct weighted_sum {
    unsigned limbs[LIMBS] = {};

    /* The sum less the nearest multiple of M, times 2^exponent, rounded to nearest. */
    __device__ double value(const remainder_table &table, int exponent) const {
        const unsigned long long top = limbs[LIMBS - 1] + (limbs[LIMBS - 2] >> LIMB_BITS);
        const unsigned multiple = static_cast<unsigned>(
            (top * table.reciprocal + (1ULL << (QUOTIENT_BITS - 1))) >> QUOTIENT_BITS);
        unsigned __int128 halves[2] = {}; /* the even limbs and the odd ones do not overlap */
#pragma unroll
        for (int limb = 0; limb < LIMBS; limb++)
            halves[limb % 2] |=
                static_cast<unsigned __int128>(limbs[limb] + multiple * table.minus_product[limb])
                << limb / 2 * 32;
        const unsigned __int128 sum = halves[0] + (halves[1] << LIMB_BITS);
        const bool negative = sum >> 127;
        const unsigned __int128 magnitude = negative ? -sum : sum;
        const auto low = static_cast<unsigned long long>(magnitude);
        const auto high = static_cast<unsigned long long>(magnitude >> 64);
        /* The leading 64 bits, of which the last says whether any bit after them is set. */
        const int shift = 64 - __clzll(static_cast<long long>(high));
        const unsigned long long leading =
            shift == 0 ? low : high << (64 - shift) | low >> shift | (low << (64 - shift) != 0);
        const double size = ldexp(__ull2double_rn(leading), exponent + shift - table.shift);
        return negative ? -size : size;
    }
};
#endif

static __global__ void __launch_bounds__(THREADS, 3)
    emulated_rebuild_c(const emulated_product product) {
#if __CUDA_ARCH__ >= 750
    const unsigned moduli = product.choice->moduli;
    const int64_t top = int64_t{blockIdx.y} * 16;
    const int64_t left = (int64_t{blockIdx.x} * WARPS + threadIdx.x / 32) * 8;
    if (moduli == 0 || left >= product.b.count)
        return;
    const remainder_table &table = remainder_table_for(moduli);
    unsigned words[EMULATED_MOST_MODULI];
#pragma unroll
    for (unsigned plane = 0; plane < EMULATED_MOST_MODULI; plane++)
        words[plane] = plane < moduli ? *residues_of(product, plane, top, left) : 0;
    const int64_t row = top + threadIdx.x % 32 / 4, column = left + threadIdx.x % 4 * 2;
    const auto element = [&](int e) -> double & {
        return product.c[(row + e / 2 * 8) * product.ldc + column + e % 2];
    };
    bool is_wanted[4];
    double values[4];
    int exponents[4];
#pragma unroll
    for (int e = 0; e < 4; e++) {
        const int64_t i = row + e / 2 * 8, j = column + e % 2;
        is_wanted[e] = i < product.a.count && j < product.b.count &&
                       (i == j || product.triangle != (i < j ? LOWER_TRIANGLE : UPPER_TRIANGLE));
        values[e] = is_wanted[e] && product.beta != 0 ? element(e) : 0;
        exponents[e] = length_exponent(product.a.lines[i]) - table.bits_of_a +
                       length_exponent(product.b.lines[j]) - table.bits_of_b;
    }
    weighted_sum sums[4];
#pragma unroll
    for (int pair = 0; pair < PAIRS; pair++)
#pragma unroll
        for (int e = 0; e < 4; e += 2) {
            const unsigned residues =
                __byte_perm(words[2 * pair], words[2 * pair + 1], e ? 0x7362 : 0x5140);
#pragma unroll
            for (int limb = 0; limb < LIMBS; limb++) {
                const unsigned weights = table.weights[pair][limb];
                sums[e].limbs[limb] = __dp2a_lo(weights, residues, sums[e].limbs[limb]);
                sums[e + 1].limbs[limb] = __dp2a_hi(weights, residues, sums[e + 1].limbs[limb]);
            }
        }
#pragma unroll
    for (int e = 0; e < 4; e++) {
        values[e] = fma(product.alpha, sums[e].value(table, exponents[e]),
                        product.beta == 0 ? 0 : product.beta * values[e]);
    }
#pragma unroll
    for (int e = 0; e < 4; e++)
        if (is_wanted[e])
            element(e) = values[e];
#endif
}

be_status emulated_rebuild(const linalg_context *context, const emulated_product *product,
                           be_error *error) {
    const cuda_shape shape = {.name = "emulated_rebuild",
                              .grid =
                                  dim3(static_cast<unsigned>(CEIL_DIV(product->b.count, 8 * WARPS)),
                                       static_cast<unsigned>(CEIL_DIV(product->a.count, 16))),
                              .block = THREADS,
                              .stream = context->stream};
    return cuda_launch(context->device, shape, error, emulated_rebuild_c, *product);
}
