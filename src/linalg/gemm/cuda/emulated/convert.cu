/* From doubles to planes of bytes. It is all integer arithmetic, since the cards that gain most
 * have hardly any f64 units. emulated.h has the method. */
#include <initializer_list>

#include "linalg/gemm/cuda/emulated/emulated.cuh"

/* A block takes one slice of LINES lines, and a thread one chunk of 16 bytes in each plane. */
constexpr int CHUNK = 16, CHUNKS = EMULATED_SLICE / CHUNK, LINES = 32, THREADS = LINES * CHUNKS;
constexpr unsigned NOT_FINITE = 0x7FF;

struct double_bits {
    unsigned long long bits;

    /* That of a subnormal number is 1, and that of zero 0. */
    __device__ int exponent() const {
        return max(static_cast<int>(bits >> 52 & NOT_FINITE), int{bits << 1 != 0});
    }

    /* The magnitude times 2^scale, which must be under 2^63, rounded down or to nearest even. */
    __device__ unsigned long long scaled(int scale, bool to_nearest) const {
        const unsigned long long significand =
            (bits & ((1ULL << 52) - 1)) | (bits >> 52 & NOT_FINITE ? 1ULL << 52 : 0);
        const int shift = exponent() - SIGNIFICAND_BIAS + scale;
        const int down = min(max(-shift, 0), 63);
        const unsigned long long half =
            to_nearest && down > 0 ? (1ULL << (down - 1)) - 1 + (significand >> down & 1) : 0;
        return (significand + half) >> down << min(max(shift, 0), 63);
    }
};

/* The order of k within a slice is free, so neighbouring threads take neighbouring values. Those
 * past an edge are zero. */
struct line_chunk {
    int64_t line = int64_t{blockIdx.x} * LINES + threadIdx.x / CHUNKS;
    double_bits values[CHUNK];

    __device__ line_chunk(const emulated_operand &operand, int depth) {
        const auto *first = reinterpret_cast<const unsigned long long *>(operand.values) +
                            line * operand.line_stride;
#pragma unroll
        for (int e = 0; e < CHUNK; e++) {
            const int k = blockIdx.y * EMULATED_SLICE + e * CHUNKS + threadIdx.x % CHUNKS;
            values[e].bits =
                line < operand.count && k < depth ? first[k * operand.depth_stride] : 0;
        }
    }

    template <typename function>
    __device__ void store(const emulated_operand &operand, int plane, function byte_of) const {
        packet<unsigned, CHUNK / 4> words;
#pragma unroll
        for (int e = 0; e < CHUNK; e += 4)
            words.at[e / 4] =
                __byte_perm(__byte_perm(byte_of(e), byte_of(e + 1), 0x40),
                            __byte_perm(byte_of(e + 2), byte_of(e + 3), 0x40), 0x5410);
        unsigned char *place = slice_of(operand, plane, blockIdx.y, line) +
                               chunk_place(threadIdx.x / CHUNKS, threadIdx.x % CHUNKS);
        packet_at<CHUNK / 4>(reinterpret_cast<unsigned *>(place)) = words;
    }
};

/* Until the residues are made, their planes hold the measures of each slice of a line. */
static __device__ emulated_line &measure_of(const emulated_operand &operand, int slice,
                                            int64_t line) {
    return reinterpret_cast<emulated_line *>(operand.planes)[slice * operand.padded_count + line];
}

static __global__ void __launch_bounds__(THREADS)
    emulated_measure_slices(const emulated_operand operand, int depth) {
    const line_chunk mine(operand, depth);
    int largest = 0;
#pragma unroll
    for (int e = 0; e < CHUNK; e++)
        largest = max(largest, mine.values[e].exponent());
    for (int distance = 1; distance < CHUNKS; distance *= 2)
        largest = max(largest, __shfl_xor_sync(~0u, largest, distance));
    const int scale = SIGNIFICAND_BIAS - SQUARED_FROM_BIT - largest;
    unsigned long long squares = 0;
#pragma unroll
    for (int e = 0; e < CHUNK; e++) {
        const unsigned over = static_cast<unsigned>(mine.values[e].scaled(scale, false)) +
                              (mine.values[e].exponent() > 0);
        squares += static_cast<unsigned long long>(over) * over;
    }
    for (int distance = 1; distance < CHUNKS; distance *= 2)
        squares += __shfl_xor_sync(~0u, squares, distance);
    if (threadIdx.x % CHUNKS == 0)
        measure_of(operand, blockIdx.y, mine.line) = {static_cast<unsigned>(largest), squares};
}

/* Its squares in the units of a line with a larger magnitude, rounded up. */
static __device__ unsigned long long squares_beside(emulated_line part, unsigned largest) {
    const unsigned down = min(2 * (largest - part.largest), 63u);
    return (part.squares + (1ULL << down) - 1) >> down;
}

static __global__ void __launch_bounds__(THREADS)
    emulated_measure_lines(const emulated_operand operand, int depth) {
    const int64_t line = int64_t{blockIdx.x} * LINES + threadIdx.x / CHUNKS;
    emulated_line whole = {};
    const auto add = [&](emulated_line part) {
        const unsigned largest = max(whole.largest, part.largest);
        whole = {largest, squares_beside(whole, largest) + squares_beside(part, largest)};
    };
    for (int slice = threadIdx.x % CHUNKS; slice * EMULATED_SLICE < depth; slice += CHUNKS)
        add(measure_of(operand, slice, line));
    for (int distance = 1; distance < CHUNKS; distance *= 2)
        add({__shfl_xor_sync(~0u, whole.largest, distance),
             __shfl_xor_sync(~0u, whole.squares, distance)});
    if (threadIdx.x % CHUNKS == 0)
        operand.lines[line] = whole;
}

/* Magnitudes are scaled so that a line's length is under 2^this, and a typical one is 8 to 32. */
static __device__ int magnitude_bits(int depth) {
    return 4 + (33 - __clz(depth - 1)) / 2;
}

/* A line of zeros has exact sums, so it gets the greatest magnitudes, which never decide. One that
 * is not finite gets the least, which no number of moduli is enough for. */
static __global__ void __launch_bounds__(THREADS)
    emulated_store_magnitudes(const emulated_operand operand, int depth) {
    const line_chunk mine(operand, depth);
    const emulated_line line = operand.lines[mine.line];
    const int scale = magnitude_bits(depth) - length_exponent(line);
    mine.store(operand, MAGNITUDE_PLANE, [&](int e) {
        const unsigned magnitude = static_cast<unsigned>(mine.values[e].scaled(scale, false));
        return line.largest == 0 ? 127 : line.largest == NOT_FINITE ? 0 : min(magnitude, 127u);
    });
}

/* B keeps its planes for later panels of A, unless one of those needs more moduli. */
static __global__ void emulated_choose(const emulated_product product) {
    emulated_choice &choice = *product.choice;
    const unsigned long long bound = ~choice.inverted_bound;
    const auto part_of_e =
        [&](int bits) { /* over 2 u, in the bound's units */
                        return 1ULL << max(2 * magnitude_bits(product.depth) + 52 - bits, 0);
        };
    for (unsigned moduli = EMULATED_MOST_MODULI;
         moduli >= max(*product.moduli_of_b, unsigned{EMULATED_FEWEST_MODULI}); moduli--) {
        const remainder_table &table = remainder_table_for(moduli);
        if (part_of_e(table.bits_of_a) + part_of_e(table.bits_of_b) <= bound)
            choice.moduli = moduli;
    }
    choice.is_native = choice.moduli == 0;
    choice.converts_b = choice.moduli > *product.moduli_of_b;
    *product.moduli_of_b = max(*product.moduli_of_b, choice.moduli);
}

/* A residue is any signed byte that differs from the integer by a multiple of the modulus. */
static __global__ void __launch_bounds__(THREADS)
    emulated_store_residues(const emulated_operand operand, int depth,
                            const emulated_choice *chosen, bool is_b) {
#if __CUDA_ARCH__ >= 750
    const emulated_choice choice = *chosen;
    if (choice.is_native || (is_b && !choice.converts_b))
        return;
    const line_chunk mine(operand, depth);
    const remainder_table &table = remainder_table_for(choice.moduli);
    const int scale =
        (is_b ? table.bits_of_b : table.bits_of_a) - length_exponent(operand.lines[mine.line]);
    uint2 lifted[CHUNK]; /* by 2^63, so that none is negative */
#pragma unroll
    for (int e = 0; e < CHUNK; e++) {
        const unsigned long long size = mine.values[e].scaled(scale, true);
        const unsigned long long value = (1ULL << 63) + (mine.values[e].bits >> 63 ? -size : size);
        lifted[e] = {static_cast<unsigned>(value), static_cast<unsigned>(value >> 32)};
    }
#pragma unroll 1
    for (unsigned plane = 0; plane < choice.moduli; plane++) {
        const modulus p = tables.moduli[plane];
        mine.store(operand, static_cast<int>(plane), [&](int e) {
            return p.reduce_small(__dp4a(lifted[e].x, p.byte_values[0],
                                         __dp4a(lifted[e].y, p.byte_values[1], p.offset)));
        });
    }
#endif
}

static cuda_shape shape_for(const char *name, const linalg_context *context,
                            const emulated_operand &operand, int depth) {
    return {.name = name,
            .grid = dim3(static_cast<unsigned>(operand.padded_count / LINES),
                         CEIL_DIV(depth, EMULATED_SLICE)),
            .block = THREADS,
            .stream = context->stream};
}

be_status emulated_measure(const linalg_context *context, const emulated_operand *operand,
                           int depth, be_error *error) {
    const cuda_shape slices = shape_for("emulated_measure", context, *operand, depth);
    const cuda_shape lines = shape_for("emulated_measure", context, *operand, 1);
    TRY(cuda_launch(context->device, slices, error, emulated_measure_slices, *operand, depth));
    TRY(cuda_launch(context->device, lines, error, emulated_measure_lines, *operand, depth));
    return cuda_launch(context->device, slices, error, emulated_store_magnitudes, *operand, depth);
}

be_status emulated_convert(const linalg_context *context, const emulated_product *product,
                           be_error *error) {
    const cuda_shape one = {
        .name = "emulated_choose", .grid = 1, .block = 1, .stream = context->stream};
    TRY(cuda_launch(context->device, one, error, emulated_choose, *product));
    for (const emulated_operand *operand : {&product->a, &product->b})
        TRY(cuda_launch(context->device,
                        shape_for("emulated_store_residues", context, *operand, product->depth),
                        error, emulated_store_residues, *operand, product->depth, product->choice,
                        operand == &product->b));
    return BE_OK;
}
