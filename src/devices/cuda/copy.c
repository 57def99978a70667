/* Copies between ordinary host memory and a CUDA device. */
#include "devices/cuda/cuda.h"

be_status cuda_upload(be_device *device, cudaStream_t stream, void *target, const void *source,
                      size_t bytes, be_error *error) {
    (void)device;
    CUDA_TRY(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, stream));
    return BE_OK;
}

be_status cuda_download(be_device *device, cudaStream_t stream, void *target, const void *source,
                        size_t bytes, be_error *error) {
    (void)device;
    CUDA_TRY(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    return BE_OK;
}
