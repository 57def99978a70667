/* The tuned kernels for f64 tensor cores. */
#include "workloads/gemm/cuda_mma_bulk.cuh"
#include "workloads/gemm/cuda_pipeline.cuh"

constexpr mma_layout BULK = {128, 128, 16, 32, 64, 6, 1};
constexpr mma_layout BULK_PAIRED = {128, 64, 16, 32, 64, 4, 2};
constexpr mma_layout LARGE = {128, 128, 16, 32, 64, 3, 1};
constexpr mma_layout MEDIUM = {64, 64, 16, 32, 32, 3, 3};
constexpr mma_layout SMALL = {32, 32, 32, 16, 16, 3, 4};

const gemm_kernel gemm_ampere_f64_kernels[] = {
    pipeline_kernel<mma_engine<80, MEDIUM>>({120, 100, 40}),
    pipeline_kernel<mma_engine<80, SMALL>>({90, 60, 16}),
    {},
};

const gemm_kernel gemm_hopper_f64_kernels[] = {
    bulk_kernel<BULK>({228, 228, 110}),
    bulk_kernel<BULK_PAIRED>({208, 160, 45}),
    pipeline_kernel<mma_engine<90, LARGE>>({212, 212, 130}),
    pipeline_kernel<mma_engine<90, MEDIUM>>({190, 160, 65}),
    pipeline_kernel<mma_engine<90, SMALL>>({100, 70, 75}),
    {},
};
