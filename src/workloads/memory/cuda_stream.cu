/* Each thread moves 16 bytes of each array, the widest access there is, and blocks follow one
 * another through memory, so DRAM pages are used whole. */
#include "devices/cuda/launch.cuh"
#include "workloads/memory/memory.h"

#define REAL_TEMPLATE "workloads/memory/element.inc.h"
#include "core/each_real.h"

constexpr int block_threads = 256;

template <typename real> struct alignas(16) packet {
    static constexpr int lanes = 16 / sizeof(real);
    real lane[lanes];
};

template <typename real> static __device__ packet<real> load(const real *source) {
    return *reinterpret_cast<const packet<real> *>(source);
}

static __device__ int64_t thread_number() {
    return int64_t{blockIdx.x} * block_threads + threadIdx.x;
}

template <typename real, memory_operation operation>
static __global__ void memory_map(int64_t count, const real *__restrict__ a,
                                  const real *__restrict__ b, real *__restrict__ c) {
    constexpr int lanes = packet<real>::lanes;
    const int64_t start = thread_number() * lanes;
    if (start + lanes <= count) {
        const packet<real> x = operation == MEMORY_SCALE ? packet<real>{} : load(a + start);
        const packet<real> y = operation == MEMORY_COPY ? packet<real>{} : load(b + start);
        packet<real> z;
        for (int l = 0; l < lanes; l++)
            z.lane[l] = MEMORY_APPLY(operation, x.lane[l], y.lane[l]);
        *reinterpret_cast<packet<real> *>(c + start) = z;
        return;
    }
#pragma unroll 1
    for (int64_t i = start; i < count; i++)
        c[i] = MEMORY_APPLY(operation, a[i], b[i]);
}

template <typename real>
static __global__ void memory_dot(int64_t count, const real *__restrict__ a,
                                  const real *__restrict__ b, real *__restrict__ sums) {
    constexpr int lanes = packet<real>::lanes;
    const int64_t stride = int64_t{gridDim.x} * block_threads * lanes;
    real sum = 0;
    int64_t i = thread_number() * lanes;
    for (; i + lanes <= count; i += stride) {
        const packet<real> x = load(a + i);
        const packet<real> y = load(b + i);
        for (int l = 0; l < lanes; l++)
            sum = fma(x.lane[l], y.lane[l], sum);
    }
#pragma unroll 1
    for (; i < count; i++)
        sum = fma(a[i], b[i], sum);

    __shared__ real parts[block_threads];
    parts[threadIdx.x] = sum;
    for (unsigned half = block_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            parts[threadIdx.x] += parts[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = parts[0];
}

template <typename real>
static __global__ void memory_fill(int64_t count, real *a, real *b, real *c) {
    if (thread_number() < count)
        memory_fill_element(thread_number(), a, b, c);
}

template <typename real>
static __global__ void memory_take(int operation, int64_t count, real *c, int64_t *wrong) {
    if (thread_number() < count && !memory_take_element(operation, thread_number(), c))
        *wrong = thread_number();
}

static cuda_shape shape_for(const char *name, int64_t threads) {
    return {.name = name,
            .grid = static_cast<unsigned>(CEIL_DIV(threads, block_threads)),
            .block = block_threads};
}

template <typename real> static be_status fill(be_job *job, be_error *error) {
    const auto *state = static_cast<const memory_state *>(job->state);
    return cuda_launch(job->device, shape_for("memory_fill", state->count), error,
                       memory_fill<real>, state->count, static_cast<real *>(state->a),
                       static_cast<real *>(state->b), static_cast<real *>(state->c));
}

template <typename real> static be_status take(be_job *job, be_error *error) {
    const auto *state = static_cast<const memory_state *>(job->state);
    return cuda_launch(job->device, shape_for("memory_take", state->count), error,
                       memory_take<real>, int{state->operation}, state->count,
                       static_cast<real *>(state->c), static_cast<int64_t *>(state->wrong));
}

template <typename real> static be_status prepare_as(be_job *job, be_error *error) {
    static const memory_tools tools = {fill<real>, take<real>};
    TRY(memory_prepare(job, &tools, error));
    auto *state = static_cast<memory_state *>(job->state);
    int resident = 0; /* dot's blocks loop, so a second, partial wave would leave the bus idle */
    CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, memory_dot<real>,
                                                           block_threads, 0));
    const int64_t needed = CEIL_DIV(state->count, block_threads * packet<real>::lanes);
    const int most = MIN(resident * job->device->info.units, int{MEMORY_MAX_SUMS});
    state->sum_count = static_cast<int>(MIN(needed, most));
    return BE_OK;
}

template <typename real> static be_status run_as(be_job *job, be_error *error) {
    static constexpr decltype(&memory_dot<real>) kernels[MEMORY_OPERATIONS] = {
        memory_map<real, MEMORY_COPY>, memory_map<real, MEMORY_SCALE>, memory_map<real, MEMORY_ADD>,
        memory_map<real, MEMORY_TRIAD>, memory_dot<real>};
    const auto *state = static_cast<const memory_state *>(job->state);
    const bool dot = state->operation == MEMORY_DOT;
    const int64_t threads =
        dot ? state->sum_count * block_threads : CEIL_DIV(state->count, packet<real>::lanes);
    return cuda_launch(job->device, shape_for(job->variant->name, threads), error,
                       kernels[state->operation], state->count, static_cast<const real *>(state->a),
                       static_cast<const real *>(state->b),
                       static_cast<real *>(dot ? state->sums : state->c));
}

static be_status prepare(be_job *job, be_error *error) {
    return job->problem->precision == BE_F32 ? prepare_as<float>(job, error)
                                             : prepare_as<double>(job, error);
}

static be_status run(be_job *job, be_error *error) {
    return job->problem->precision == BE_F32 ? run_as<float>(job, error)
                                             : run_as<double>(job, error);
}

const be_variant memory_cuda[MEMORY_OPERATIONS] = MEMORY_VARIANTS(BE_CUDA);
