/* The variant around the split product of cuda_split.h. */
#include "workloads/gemm/bands.h"
#include "workloads/gemm/cuda_overlap.h"
#include "workloads/gemm/cuda_split.h"
#include "workloads/gemm/cuda_tiling.h"
#include "workloads/gemm/variants.h"

/* Computing one element alone costs about as much as this many in a tiled product. */
enum { REPAIR_COST = 2048 };

typedef struct tensor_state {
    bool splits, wgmma;
    split_product product; /* its scratch memory; the rest is set for each part */
    void *scratch;         /* for a product that is not split */
} tensor_state;

/* Compares rough times, in cycles of a Hopper multiprocessor. */
static bool worth_splitting(const gemm_shape *shape, int units) {
    enum { SIDE = 128, LEAST_DEPTH = 128 };
    const double fma_rate = 90, split_rate = 500, values_per_cycle = 0.8, launches = 25e3;
    const double m = (double)shape->m, n = (double)shape->n, k = (double)shape->k;
    const int64_t waves = CEIL_DIV(CEIL_DIV(shape->m, SIDE) * CEIL_DIV(shape->n, SIDE), units);
    const double splitting = (m + n) * k / (values_per_cycle * units);
    const double multiplying = (double)waves * SIDE * SIDE * k / split_rate;
    /* A short sum of FMAs is more exact than the split. */
    return shape->k >= LEAST_DEPTH &&
           launches + splitting + multiplying < m * n * k / (fma_rate * units);
}

static be_status allocate_halves(be_job *job, split_operand *operand, int64_t count, int64_t depth,
                                 be_error *error) {
    operand->padded_count = ROUND_UP(count, SPLIT_WIDEST_TILE);
    const int64_t lines = operand->padded_count * CEIL_DIV(depth, SPLIT_DEPTH);
    void *halves = NULL;
    TRY(job_allocate(job, (size_t)lines * SPLIT_LINE_BYTES, NULL, &halves, error));
    operand->halves = halves;
    return BE_OK;
}

/* B's lines, A's lines and the doubts lie in this order, so that one call clears what it must. */
static be_status allocate_product(be_job *job, split_product *product, be_error *error) {
    const gemm_shape *shape = job->problem->shape;
    TRY(allocate_halves(job, &product->a, shape->m, shape->k, error));
    TRY(allocate_halves(job, &product->b, shape->n, shape->k, error));
    const size_t lines = (size_t)(product->a.padded_count + product->b.padded_count);
    void *memory = NULL;
    TRY(job_allocate(job, lines * sizeof(split_line) + sizeof(split_doubts), NULL, &memory, error));
    product->b.lines = memory;
    product->a.lines = product->b.lines + product->b.padded_count;
    product->doubts = (split_doubts *)(product->a.lines + product->a.padded_count);
    const size_t most_doubtful = (size_t)(shape->m * shape->n / REPAIR_COST + 1);
    TRY(job_allocate(job, most_doubtful * sizeof *product->doubtful, NULL, &memory, error));
    product->doubtful = memory;
    return BE_OK;
}

static be_status prepare(be_job *job, be_error *error) {
    TRY(cuda_require_capability(job->device, 75, error));
    TRY(job_new_state(job, sizeof(tensor_state), error));
    tensor_state *state = job->state;
    state->splits = worth_splitting(job->problem->shape, job->device->info.units);
    state->wgmma = state->splits && split_has_wgmma(job->device);
    if (!state->splits)
        return gemm_cuda_prepare(job, &state->scratch, error);
    be_add_fact(&job->settings, "instruction", "%s", state->wgmma ? "wgmma" : "mma");
    return allocate_product(job, &state->product, error);
}

static split_product product_of(const tensor_state *state, const gemm_call *part) {
    split_product product = state->product;
    product.a.values = part->a;
    product.a.count = part->m;
    product.a.line_stride = part->lda;
    product.a.depth_stride = 1;
    product.b.values = part->b;
    product.b.count = part->n;
    product.b.line_stride = 1;
    product.b.depth_stride = part->ldb;
    product.depth = part->k;
    product.c = part->c;
    product.ldc = part->ldc;
    product.most_doubtful = (unsigned)(part->m * part->n / REPAIR_COST + 1);
    return product;
}

/* B is split once, with the top rows. The host never learns whether there were too many doubts:
 * the FMA product is always queued, and its blocks leave at once if not. */
static be_status multiply_band(be_job *job, const gemm_call *part, be_error *error) {
    const tensor_state *state = job->state;
    be_device *device = job->device;
    if (!state->splits)
        return gemm_cuda_with(device, job->stream, part, (gemm_extras){.scratch = state->scratch},
                              error);
    const split_product product = product_of(state, part);
    const bool top = part->c == job->arrays[GEMM_C];
    char *stale = (char *)(top ? product.b.lines : product.a.lines);
    CUDA_TRY(
        cudaMemsetAsync(stale, 0, (size_t)((char *)(product.doubts + 1) - stale), job->stream));
    TRY(split_operands(device, job->stream, &product.a, top ? &product.b : NULL, part->k, error));
    TRY(state->wgmma ? split_multiply_wgmma(device, job->stream, &product, error)
                     : split_multiply_mma(device, job->stream, &product, error));
    TRY(split_repair(device, job->stream, &product, error));
    return gemm_cuda_with(device, job->stream, part,
                          (gemm_extras){.only_if = &product.doubts->too_many}, error);
}

static be_status multiply(be_job *job, const gemm_call *part, be_error *error) {
    return gemm_in_bands(job, part, GEMM_EMULATED, multiply_band, error);
}

static be_status run(be_job *job, be_error *error) {
    const gemm_call call = gemm_call_of(job);
    return multiply(job, &call, error);
}

static be_status run_from_host(be_job *job, be_error *error) {
    const tensor_state *state = job->state;
    return gemm_cuda_overlap(job, (gemm_overlap){multiply, .accumulates = !state->splits}, error);
}

const be_variant gemm_cuda_tensor = {
    .backend = BE_CUDA,
    .name = "tensor",
    .summary = "f32 accuracy from three f16 products on tensor cores",
    .source = __FILE__,
    .flags = BE_CONTENDER | BE_ONLY_F32,
    .tensor_products = {[BE_F32] = 3},
    .prepare = prepare,
    .run = run,
    .run_from_host = run_from_host,
    .release = job_free_state,
};
