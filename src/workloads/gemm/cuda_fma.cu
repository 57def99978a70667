/* The tuned kernels for the ordinary FMA units. */
#include "workloads/gemm/cuda_fma.cuh"
#include "workloads/gemm/cuda_pipeline.cuh"
#include "workloads/gemm/cuda_thin.cuh"

constexpr fma_layout LARGE = {128, 128, 16, 8, 8, 8, 3, 2};
constexpr fma_layout MEDIUM = {64, 128, 16, 8, 8, 8, 3, 4};
constexpr fma_layout SMALL = {32, 64, 16, 4, 4, 8, 4, 6};
constexpr fma_layout NARROW = {64, 16, 16, 4, 4, 4, 4, 8};
constexpr fma_layout DOUBLES = {64, 64, 8, 8, 4, 8, 3, 2};

const gemm_kernel gemm_fma_f32_kernels[] = {
    pipeline_kernel<fma_engine<float, LARGE>>({203, 189, 48}),
    pipeline_kernel<fma_engine<float, MEDIUM>>({191, 164, 36}),
    pipeline_kernel<fma_engine<float, SMALL>>({150, 100, 24}),
    pipeline_kernel<fma_engine<float, NARROW>>({110, 40, 24}),
    {},
};

const gemm_kernel gemm_fma_f64_kernels[] = {
    pipeline_kernel<fma_engine<double, DOUBLES>>({100, 80, 24}),
    {},
};

const gemm_kernel gemm_thin_kernels[2][3] = {
    {thin_kernel<row_engine<float>>(), thin_kernel<dot_engine<float>>(), {}},
    {thin_kernel<row_engine<double>>(), thin_kernel<dot_engine<double>>(), {}},
};
