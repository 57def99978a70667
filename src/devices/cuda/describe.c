/* Which CUDA devices there are, or why there are none. */
#include <stdlib.h>

#include "core/text.h"
#include "devices/cuda/state.h"
#include "devices/nvidia.h"

be_status cuda_count(int *count, be_error *error) {
    const cudaError_t code = cudaGetDeviceCount(count);
    if (code == cudaSuccess && *count > 0)
        return BE_OK;
    *count = 0;
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return BE_FAIL(error, BE_UNAVAILABLE, "no NVIDIA driver is installed");
    if (code == cudaErrorInsufficientDriver)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "the NVIDIA driver supports CUDA %d.%d and this build needs %d",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (code == cudaErrorNoDevice && visible)
        return BE_FAIL(error, BE_UNAVAILABLE, "CUDA_VISIBLE_DEVICES='%s' shows no GPU", visible);
    return BE_FAIL(error, BE_UNAVAILABLE, "the NVIDIA driver says: %s", cudaGetErrorString(code));
}

static void write_uuid(device_info *info, const cudaUUID_t *uuid) {
    TEXT_SET(info->uuid, "GPU");
    for (int i = 0; i < 16; i++) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        TEXT_APPEND(info->uuid, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[i]);
    }
}

be_status cuda_describe(int index, device_info *info, be_error *error) {
    struct cudaDeviceProp properties;
    int clock_khz = 0;
    int memory_khz = 0;
    int watchdog = 0;
    int driver = 0;
    CUDA_TRY(cudaGetDeviceProperties(&properties, index));
    CUDA_TRY(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, index));
    CUDA_TRY(cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, index));
    CUDA_TRY(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index));
    CUDA_TRY(cudaDriverGetVersion(&driver));
    *info = (device_info){
        .kind = DEVICE_GPU,
        .units = properties.multiProcessorCount,
        .clock_hz = 1e3 * clock_khz,
        .memory_bytes = (int64_t)properties.totalGlobalMem,
        .largest_buffer_bytes = (int64_t)properties.totalGlobalMem,
        .cache_bytes = properties.l2CacheSize,
        .f64 = true,
        .max_block_threads = properties.maxThreadsPerBlock,
        .max_block_width = properties.maxThreadsDim[0],
        .max_block_height = properties.maxThreadsDim[1],
        .shared_bytes =
            (int64_t)MAX(properties.sharedMemPerBlockOptin, properties.sharedMemPerBlock),
        .capability = 10 * properties.major + properties.minor,
        .watchdog = watchdog != 0,
        .shares_host_memory = properties.integrated != 0,
        .memory_clock_hz = 1e3 * memory_khz,
        .bus_bits = properties.memoryBusWidth,
        .ecc = properties.ECCEnabled != 0,
    };
    TEXT_SET(info->id, "cuda:%d", index);
    TEXT_SET(info->name, "%s", properties.name);
    TEXT_SET(info->pci, "%04x:%02x:%02x.0", (unsigned)properties.pciDomainID,
             (unsigned)properties.pciBusID, (unsigned)properties.pciDeviceID);
    TEXT_SET(info->driver, "CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    TEXT_SET(info->runtime, "CUDA %d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    write_uuid(info, &properties.uuid);
    nvidia_describe_lanes(info->capability, info);
    return BE_OK;
}
