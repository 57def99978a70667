/* How the blocks that hold a panel agree on a pivot row.
 *
 * The warp that has a block's best row offers it, and every block learns the best of all. A
 * candidate carries the row itself, so one exchange a column is enough. There are three kinds of
 * team, with the same members:
 *
 *   send(offered, step)     for that warp, with its candidate in shared memory
 *   receive(offered, step)  gives the winner, in shared memory, good until the next barrier
 *   synchronise()           makes all blocks' writes to global memory visible
 *
 * Buffers alternate by step. That is enough, since no block can send for step j + 2 before every
 * block has sent for step j + 1, which it does only when it has finished with step j. */
#ifndef LINALG_LU_CUDA_PIVOT_SEARCH_CUH
#define LINALG_LU_CUDA_PIVOT_SEARCH_CUH

#include <cooperative_groups.h>

#include "linalg/lu/cuda/pivot_rows.cuh"

constexpr int most_panel_threads = 256, most_block_rows = 2 * most_panel_threads;
constexpr int most_cluster_blocks = 16;

template <typename real> struct alignas(16) candidate {
    unsigned key;
    unsigned
        origin; /* most_block_rows * its place after the exchanges so far + its row in the block */
    real reciprocal;
    alignas(16) real rest[slice_width]; /* right of the pivot */
};

template <typename real> struct winner {
    const candidate<real> *chosen;
    int block;
};

/* A key orders magnitudes by their leading 26 bits, which hold 15 bits of a double's fraction. A
 * zero still beats a row that is not eligible, whose key is 0. The last six bits are left for a
 * row's number in its warp, so that one maximum finds both the key and who has it. */
static __device__ __forceinline__ unsigned key_of(float value) {
    return max(__float_as_uint(value) << 1 | 63, 127u);
}

static __device__ __forceinline__ unsigned key_of(double value) {
    return max(static_cast<unsigned>(__double2hiint(value)) << 1 | 63, 127u);
}

static __device__ __forceinline__ unsigned largest_in_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(all_lanes, value);
#else
    for (int apart = warp_lanes / 2; apart > 0; apart /= 2)
        value = max(value, __shfl_xor_sync(all_lanes, value, apart));
    return value;
#endif
}

/* The first lane with the largest key. */
static __device__ __forceinline__ int best_lane(unsigned key) {
    return ~largest_in_warp((key | 31) ^ threadIdx.x % warp_lanes) % warp_lanes;
}

template <typename real> struct one_block {
    struct storage {};
    __device__ one_block(storage &, void *) {}
    __device__ void send(const candidate<real> *, int) {}
    __device__ winner<real> receive(const candidate<real> *offered, int) {
        __syncthreads();
        return {offered, 0};
    }
    __device__ void synchronise() {
        __syncthreads();
    }
};

/* From Hopper on: a block writes into the others' shared memory, and a barrier there counts the
 * bytes that arrive. */
template <typename real> struct one_cluster {
    static constexpr unsigned pieces = sizeof(candidate<real>) / sizeof(uint4);
    struct storage {
        candidate<real> inbox[2][most_cluster_blocks];
        uint64_t arrived[2];
    };
    storage &shared;
    /* Two lanes send to each block, every other piece each. */
    unsigned remote_piece, remote_arrived;
    unsigned key_place; /* the key that this lane reads */

    static __device__ unsigned address_in(unsigned block, const void *in_shared) {
        unsigned address;
        asm("mapa.shared::cluster.u32 %0, %1, %2;"
            : "=r"(address)
            : "r"(shared_address(in_shared)), "r"(block));
        return address;
    }

    __device__ one_cluster(storage &own, void *) : shared(own) {
        const unsigned block = min(threadIdx.x % warp_lanes / 2, gridDim.x - 1);
        remote_piece =
            address_in(block, &shared.inbox[0][blockIdx.x]) + threadIdx.x % 2 * sizeof(uint4);
        remote_arrived = address_in(block, &shared.arrived[0]);
        /* Or the compiler works them out again between finding a candidate and sending it. */
        key_place = shared_address(&shared.inbox[0][min(threadIdx.x % warp_lanes, gridDim.x - 1)]);
        asm volatile("" : "+r"(remote_piece), "+r"(remote_arrived), "+r"(key_place));
        if (threadIdx.x < 2)
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;"
                         :
                         : "r"(shared_address(&shared.arrived[threadIdx.x]))
                         : "memory");
        synchronise();
    }

    __device__ void send(const candidate<real> *offered, int step) {
        const unsigned turn = step & 1;
        uint4 bits[CEIL_DIV(pieces, 2)];
#pragma unroll
        for (unsigned piece = 0; piece < pieces; piece += 2)
            bits[piece / 2] = reinterpret_cast<const uint4 *>(
                offered)[piece + (piece + 1 < pieces ? threadIdx.x % 2 : 0)];
#pragma unroll
        for (unsigned piece = 0; piece < pieces; piece += 2)
            if (threadIdx.x % warp_lanes / 2 < gridDim.x && piece + threadIdx.x % 2 < pieces)
                asm volatile(
                    "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
                    " [%0], {%1, %2, %3, %4}, [%5];"
                    :
                    : "r"(remote_piece + turn * unsigned{sizeof shared.inbox[0]} + 16 * piece),
                      "r"(bits[piece / 2].x), "r"(bits[piece / 2].y), "r"(bits[piece / 2].z),
                      "r"(bits[piece / 2].w), "r"(remote_arrived + turn * 8)
                    : "memory");
    }

    __device__ winner<real> receive(const candidate<real> *, int step) {
        const unsigned turn = step & 1;
        if (threadIdx.x == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                         :
                         : "r"(shared_address(&shared.arrived[turn])), "r"(gridDim.x * pieces * 16)
                         : "memory");
        for (unsigned done = 0; !done;)
            asm volatile("{ .reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, done; }"
                         : "=r"(done)
                         : "r"(shared_address(&shared.arrived[turn])), "r"(step >> 1 & 1)
                         : "memory");
        unsigned key;
        asm volatile("ld.shared.b32 %0, [%1];"
                     : "=r"(key)
                     : "r"(key_place + turn * unsigned{sizeof shared.inbox[0]})
                     : "memory");
        const int block = best_lane(key);
        return {&shared.inbox[turn][block], block};
    }

    __device__ void synchronise() {
        asm volatile("barrier.cluster.arrive.aligned;\nbarrier.cluster.wait.aligned;" ::: "memory");
    }
};

/* On any card, in a cooperative launch: through a mailbox in global memory, which starts as zeros.
 * Each word travels in 8 bytes with its step's number, so it needs no fence. */
template <typename real> struct whole_grid {
    static constexpr unsigned words = sizeof(candidate<real>) / sizeof(unsigned);
    struct storage {
        candidate<real> chosen;
        int block;
    };
    storage &shared;
    volatile uint64_t *mailbox;

    static constexpr size_t mailbox_bytes(int blocks) {
        return 2 * words * sizeof(uint64_t) * static_cast<size_t>(blocks);
    }

    __device__ whole_grid(storage &own, void *zeros)
        : shared(own), mailbox(static_cast<uint64_t *>(zeros)) {}

    __device__ volatile uint64_t *slot(unsigned block, int step) const {
        return mailbox + (2 * block + (step & 1)) * words;
    }

    __device__ unsigned await(unsigned block, int step, unsigned word) const {
        for (;;) {
            const uint64_t letter = slot(block, step)[word];
            if (letter >> 32 == step + 1U)
                return static_cast<unsigned>(letter);
        }
    }

    __device__ void send(const candidate<real> *offered, int step) {
        for (unsigned word = threadIdx.x % warp_lanes; word < words; word += warp_lanes)
            slot(blockIdx.x, step)[word] =
                uint64_t{step + 1U} << 32 | reinterpret_cast<const unsigned *>(offered)[word];
    }

    __device__ winner<real> receive(const candidate<real> *, int step) {
        if (threadIdx.x < ROUND_UP(words, warp_lanes)) {
            unsigned key = 0;
            unsigned block = 0;
            for (unsigned b = threadIdx.x % warp_lanes; b < gridDim.x; b += warp_lanes) {
                const unsigned other = await(b, step, 0);
                block = other > key ? b : block;
                key = max(key, other);
            }
            block = __shfl_sync(all_lanes, block, best_lane(key));
            if (threadIdx.x < words)
                reinterpret_cast<unsigned *>(&shared.chosen)[threadIdx.x] =
                    await(block, step, threadIdx.x);
            if (threadIdx.x == 0)
                shared.block = static_cast<int>(block);
        }
        __syncthreads();
        return {&shared.chosen, shared.block};
    }

    __device__ void synchronise() {
#if __CUDA_ARCH__ >= 600
        cooperative_groups::this_grid().sync();
#endif
    }
};

#endif
