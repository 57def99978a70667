/* Which of the kernels' branches a card runs. */
#include <cstdlib>

#include "devices/cuda/state.h"

static __global__ void nothing() {}

/* Only the driver knows which of a binary's targets it picks, and every file has the same ones. */
int cuda_code_capability(void) {
    cudaFuncAttributes attributes;
    if (cudaFuncGetAttributes(&attributes, nothing) == cudaSuccess)
        return attributes.ptxVersion;
    cudaGetLastError(); /* each launch will say why; copies and libraries still work */
    return 0;
}

int cuda_capability(const be_device *device) {
    const char *limit = getenv("BREAKEVEN_CUDA_CAPABILITY");
    const long lowered = limit ? strtol(limit, nullptr, 10) : 0;
    const int built = device->cuda->code_capability;
    return lowered > 0 && lowered < built ? static_cast<int>(lowered) : built;
}

be_status cuda_require_capability(const be_device *device, int least, be_error *error) {
    const int own = device->info.capability;
    if (cuda_capability(device) >= least)
        return BE_OK;
    if (own >= least && device->cuda->code_capability < least)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "this build lacks that kernel for %s; build afresh with CUDAARCHS=%d",
                       device->info.id, own);
    return BE_FAIL(error, BE_UNAVAILABLE, "it needs compute capability %d.%d or later", least / 10,
                   least % 10);
}
