/* Each warp adds the same product to its tile again and again, on the tensor cores. In f32 the
 * factors are f16 and the sums f32. Hopper reaches its peak only by instructions of its own. */
#include <mma.h>

#include "devices/cuda/launch.cuh"
#include "workloads/peak/peak.h"

constexpr int block_warps = 8;
constexpr int block_threads = 32 * block_warps;
constexpr int side = PEAK_SIDE;

template <typename real>
constexpr int columns = sizeof(real) == 4 ? int{PEAK_COLUMNS_F32} : int{PEAK_COLUMNS_F64};

#if __CUDA_ARCH__ >= 700
template <typename real> static __device__ real *tile_of_warp(real *results) {
    return results + (blockIdx.x * block_warps + threadIdx.x / 32) * side * columns<real>;
}

/* By the portable interface, in fragments of m x m, with factors that are k deep. */
template <typename factor, int m, int k, typename real>
static __device__ void by_fragments(int rounds, const real *input, real *results) {
    using namespace nvcuda::wmma;
    constexpr int n = columns<real>;
    __shared__ __align__(32) factor staged[side * (side + n)];
    for (int i = threadIdx.x; i < side * (side + n); i += block_threads)
        staged[i] = static_cast<factor>(input[i]);
    __syncthreads();
    fragment<matrix_a, m, m, k, factor, row_major> a[side / m][side / k];
    fragment<matrix_b, m, m, k, factor, row_major> b[side / k][n / m];
    fragment<accumulator, m, m, k, real> sums[side / m][n / m];
    constexpr int products = (side / m) * (n / m) * (side / k);
#pragma unroll
    for (int each = 0; each < products; each++) {
        const int i = each % (side / m), j = each / (side / m) % (n / m),
                  p = each / (side / m) / (n / m);
        load_matrix_sync(a[i][p], staged + i * m * side + p * k, side);
        load_matrix_sync(b[p][j], staged + side * side + p * k * n + j * m, n);
        fill_fragment(sums[i][j], real{0});
    }
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int each = 0; each < products; each++) {
            const int i = each % (side / m), j = each / (side / m) % (n / m),
                      p = each / (side / m) / (n / m);
            mma_sync(sums[i][j], a[i][p], b[p][j], sums[i][j]);
        }
    for (int i = 0; i < side / m; i++)
        for (int j = 0; j < n / m; j++)
            store_matrix_sync(tile_of_warp(results) + i * m * n + j * m, sums[i][j], n,
                              mem_row_major);
}
#endif

#if __CUDA_ARCH__ >= 900
/* Of each 16 x 8 part of the tile, a thread holds two neighbours in two rows that are 8 apart. */
template <typename real> static __device__ void store_sums(const real *sums, real *results) {
    const int lane = threadIdx.x % 32;
    real *corner = tile_of_warp(results) + lane / 4 * columns<real> + lane % 4 * 2;
#pragma unroll
    for (int s = 0; s < columns<real> / 2; s++)
        corner[s / 2 % 2 * 8 * columns<real> + s / 4 * 8 + s % 2] = sums[s];
}

static __device__ void by_wide_mma(int rounds, const double *input, double *results) {
    constexpr int n = columns<double>;
    const int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
    double a[8], b[n / 8][4], sums[n / 2] = {};
    for (int r = 0; r < 8; r++)
        a[r] = input[(group + r % 2 * 8) * side + member + r / 2 * 4];
    for (int j = 0; j < n / 8; j++)
        for (int r = 0; r < 4; r++)
            b[j][r] = input[side * side + (member + 4 * r) * n + 8 * j + group];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int each = 0; each < 2 * (n / 8); each++) {
            const int j = each % (n / 8), p = each / (n / 8);
            asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                         "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                         : "+d"(sums[4 * j]), "+d"(sums[4 * j + 1]), "+d"(sums[4 * j + 2]),
                           "+d"(sums[4 * j + 3])
                         : "d"(a[4 * p]), "d"(a[4 * p + 1]), "d"(a[4 * p + 2]), "d"(a[4 * p + 3]),
                           "d"(b[j][2 * p]), "d"(b[j][2 * p + 1]));
        }
    store_sums(sums, results);
}
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define FOUR_SUMS(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SIXTEEN_SUMS(i) FOUR_SUMS(i), FOUR_SUMS((i) + 4), FOUR_SUMS((i) + 8), FOUR_SUMS((i) + 12)
#define ALL_SUMS SIXTEEN_SUMS(0), SIXTEEN_SUMS(16), SIXTEEN_SUMS(32), SIXTEEN_SUMS(48)

/* Four warps work as one, with A in their registers and B in shared memory. B lies there in cores
 * of 8 columns by 8 rows, 128 bytes each, the two cores of the same columns side by side. */
static __device__ void by_warpgroups(int rounds, const float *input, float *results) {
    constexpr int n = columns<float>;
    __shared__ __align__(128) half b[side * n];
    for (int i = threadIdx.x; i < side * n; i += block_threads) {
        const int row = i / n, column = i % n;
        b[column / 8 * 128 + row / 8 * 64 + column % 8 * 8 + row % 8] =
            __float2half(input[side * side + i]);
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    constexpr uint64_t to_next_rows = 128, to_next_columns = 256;
    const uint64_t descriptor = (__cvta_generic_to_shared(b) & 0x3FFFF) >> 4 |
                                (to_next_rows >> 4) << 16 | (to_next_columns >> 4) << 32;
    uint32_t a[4];
    for (int r = 0; r < 4; r++) {
        const float *pair =
            input + (threadIdx.x % 32 / 4 + r % 2 * 8) * side + threadIdx.x % 4 * 2 + r / 2 * 8;
        a[r] = __half_as_ushort(__float2half(pair[0])) |
               uint32_t{__half_as_ushort(__float2half(pair[1]))} << 16;
    }
    constexpr int unrolled = 16;
    float sums[n / 2] = {};
#pragma unroll 1
    for (int round = 0; round < rounds; round += unrolled) {
        asm volatile("wgmma.fence.sync.aligned;" : ALL_SUMS::"memory");
#pragma unroll
        for (int step = 0; step < unrolled; step++)
            asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
                         "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
                         "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
                         "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
                         "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63}, "
                         "{%64,%65,%66,%67}, %68, 1, 1, 1, 0;"
                         : ALL_SUMS
                         : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor));
        asm volatile("wgmma.commit_group.sync.aligned;\n"
                     "wgmma.wait_group.sync.aligned 0;"
                     : ALL_SUMS::"memory");
    }
    store_sums(sums, results);
}
#endif

static __global__ void __launch_bounds__(block_threads)
    peak_tensor_f32(bool hopper, int rounds, const float *input, float *results) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    if (hopper)
        return by_warpgroups(rounds, input, results);
#endif
#if __CUDA_ARCH__ >= 700
    by_fragments<half, 16, 16>(rounds, input, results);
#endif
}

static __global__ void __launch_bounds__(block_threads)
    peak_tensor_f64(bool hopper, int rounds, const double *input, double *results) {
#if __CUDA_ARCH__ >= 900
    if (hopper)
        return by_wide_mma(rounds, input, results);
#endif
#if __CUDA_ARCH__ >= 800
    by_fragments<double, 8, 4>(rounds, input, results);
#endif
}

static be_status prepare(be_job *job, be_error *error) {
    const device_info &info = job->device->info;
    const int capability = cuda_capability(job->device);
    const bool f32 = job->problem->precision == BE_F32;
    /* Cards with few f64 lanes take the f64 instruction, and run it on those lanes. */
    const bool f64_cores = 2 * info.fma_lanes_f64 >= MAX(info.fma_lanes_f32, 1);
    if (f32 ? info.capability < 70 : info.capability < 80 || !f64_cores)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has no tensor cores for %s", info.id,
                       f32 ? "f16" : "f64");
    TRY(cuda_require_capability(job->device, f32 ? 70 : 80, error));
    be_add_fact(&job->settings, "factors", "%s", f32 ? "f16" : "f64");
    const int rounds = (f32 ? 16384 : 4096) * (capability == 90 ? 2 : 1);
    return peak_prepare_tensor(job, int64_t{info.units} * block_warps, rounds, error);
}

template <typename real>
static be_status launch(be_job *job, void (*kernel)(bool, int, const real *, real *),
                        be_error *error) {
    const auto *state = static_cast<const peak_state *>(job->state);
    const cuda_shape shape = {.name = "peak_tensor",
                              .grid = static_cast<unsigned>(job->device->info.units),
                              .block = block_threads};
    return cuda_launch(job->device, shape, error, kernel, cuda_capability(job->device) >= 90,
                       state->rounds, static_cast<const real *>(state->input),
                       static_cast<real *>(state->results));
}

static be_status run(be_job *job, be_error *error) {
    return job->problem->precision == BE_F32 ? launch(job, peak_tensor_f32, error)
                                             : launch(job, peak_tensor_f64, error);
}

const be_variant peak_cuda_tensor = {
    .backend = BE_CUDA,
    .name = "tensor",
    .summary = "matrix instructions on registers; in f32, f16 factors with f32 sums",
    .source = __FILE__,
    .prepare = prepare,
    .run = run,
    .release = peak_release,
};
