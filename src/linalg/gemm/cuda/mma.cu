/* The tuned kernels for f64 tensor cores. */
#include "linalg/gemm/cuda/mma_bulk.cuh"
#include "linalg/gemm/cuda/pipeline.cuh"

struct mma_bulk {
    static constexpr int rows = 128, columns = 128, depth = 16, stages = 6, resident = 1;
    static constexpr int warp_rows = 32, warp_columns = 64;
};

struct mma_bulk_paired {
    static constexpr int rows = 128, columns = 64, depth = 16, stages = 4, resident = 2;
    static constexpr int warp_rows = 32, warp_columns = 64;
};

struct mma_large {
    static constexpr int rows = 128, columns = 128, depth = 16, stages = 3, resident = 1;
    static constexpr int warp_rows = 32, warp_columns = 64;
};

struct mma_medium {
    static constexpr int rows = 64, columns = 64, depth = 16, stages = 3, resident = 3;
    static constexpr int warp_rows = 32, warp_columns = 32;
};

struct mma_small {
    static constexpr int rows = 32, columns = 32, depth = 32, stages = 3, resident = 4;
    static constexpr int warp_rows = 16, warp_columns = 16;
};

const gemm_tile_kernel gemm_ampere_f64_kernels[] = {
    pipeline_kernel<mma_engine<80, mma_medium>, true>({120, 100, 40}),
    pipeline_kernel<mma_engine<80, mma_small>>({90, 60, 16}),
    {},
};

const gemm_tile_kernel gemm_hopper_f64_kernels[] = {
    bulk_kernel<mma_bulk, true>({228, 228, 110}),
    bulk_kernel<mma_bulk_paired>({208, 160, 45}),
    pipeline_kernel<mma_engine<90, mma_large>>({212, 212, 130}),
    pipeline_kernel<mma_engine<90, mma_medium>, true>({190, 160, 65}),
    pipeline_kernel<mma_engine<90, mma_small>, true>({100, 70, 75}),
    {},
};
