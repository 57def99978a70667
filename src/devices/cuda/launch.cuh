/* The one way to launch a kernel, so that each launch is checked and can be traced. */
#ifndef DEVICES_CUDA_LAUNCH_CUH
#define DEVICES_CUDA_LAUNCH_CUH

#include <cuda_runtime.h>

#include "devices/cuda/cuda.h"

struct cuda_shape {
    const char *name;
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream; /* NULL: the device's */
    unsigned cluster;    /* blocks along x in a cluster; 0: none */
    bool cooperative;    /* all blocks are resident at once */
    bool starts_early;   /* the kernel calls await_earlier_kernel before it touches global memory */
};

/* From Hopper on, a kernel's blocks can take their places while the one before it in the stream is
 * still at work. In a chain of short kernels, that hides the launches, and the wait for a free
 * multiprocessor. */
__device__ inline void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Both, for the start of a short kernel or block. */
__device__ inline void take_turn() {
    await_earlier_kernel();
    let_next_kernel_start();
}

template <typename... Parameters, typename... Arguments>
be_status cuda_launch(be_device *device, const cuda_shape &shape, be_error *error,
                      void (*kernel)(Parameters...), Arguments... arguments) {
    constexpr size_t shared_without_asking = 48 << 10;
    constexpr unsigned portable_cluster = 8;
    if (shape.shared_bytes > shared_without_asking)
        CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(shape.shared_bytes)));
    if (shape.cluster > portable_cluster)
        CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));

    cudaLaunchAttribute attributes[3] = {};
    cudaLaunchConfig_t config = {shape.grid,         shape.block,
                                 shape.shared_bytes, shape.stream ? shape.stream : device->stream,
                                 attributes,         0};
    if (shape.cluster) {
        attributes[config.numAttrs].id = cudaLaunchAttributeClusterDimension;
        attributes[config.numAttrs++].val.clusterDim = {shape.cluster, 1, 1};
    }
    if (shape.cooperative) {
        attributes[config.numAttrs].id = cudaLaunchAttributeCooperative;
        attributes[config.numAttrs++].val.cooperative = 1;
    }
    if (shape.starts_early && cuda_capability(device) >= 90) {
        attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
    }
    const size_t open =
        cuda_trace_launch(device, shape.name, reinterpret_cast<const void *>(kernel), &config);
    const cudaError_t code = cudaLaunchKernelEx(&config, kernel, arguments...);
    trace_close(device, open, config.stream);
    return cuda_check(code, shape.name, error);
}

/* A job's launch shape, and the grid of such blocks that covers width x height threads. */
inline dim3 cuda_block(be_block block) {
    return dim3(static_cast<unsigned>(block.width), static_cast<unsigned>(block.height));
}

/* A grid is at most 65,535 blocks high, so kernels stride by its height. */
inline dim3 cuda_grid(int64_t width, int64_t height, be_block block) {
    return dim3(static_cast<unsigned>(CEIL_DIV(width, block.width)),
                static_cast<unsigned>(MIN(CEIL_DIV(height, block.height), 65535)));
}

#endif
