/* A CUDA GPU as a device: its primary context and one stream. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "devices/backends.h"
#include "devices/cuda/state.h"

/* The codes that are no fault of a kernel, and those whose own text does not say what to do. */
static const char REBUILD[] = "; build afresh with CUDAARCHS set to this card's compute capability";
static const struct {
    cudaError_t code;
    be_status status;
    const char *advice;
} known_codes[] = {
    {cudaErrorMemoryAllocation, BE_NO_MEMORY, ""},
    {cudaErrorLaunchOutOfResources, BE_UNAVAILABLE, ""},
    {cudaErrorCooperativeLaunchTooLarge, BE_UNAVAILABLE, ""},
    {cudaErrorNoKernelImageForDevice, BE_UNAVAILABLE, REBUILD},
    {cudaErrorUnsupportedPtxVersion, BE_UNAVAILABLE, REBUILD},
    {cudaErrorJitCompilerNotFound, BE_UNAVAILABLE, REBUILD},
    {cudaErrorJitCompilationDisabled, BE_UNAVAILABLE, REBUILD},
    {cudaErrorCallRequiresNewerDriver, BE_UNAVAILABLE, ""},
    {cudaErrorDevicesUnavailable, BE_UNAVAILABLE, "; another process may have it to itself"},
    {cudaErrorLaunchTimeout, BE_FAILED, "; the display's watchdog ends kernels that take seconds"},
};

be_status cuda_check(cudaError_t code, const char *call, be_error *error) {
    if (code == cudaSuccess)
        return BE_OK;
    cudaGetLastError(); /* or the next launch would report it again */
    be_set_message(error, "CUDA: %s, in %.*s", cudaGetErrorString(code), (int)strcspn(call, "("),
                   call);
    for (size_t i = 0; i < COUNT_OF(known_codes); i++)
        if (known_codes[i].code == code) {
            TEXT_APPEND(error->message, "%s", known_codes[i].advice);
            return known_codes[i].status;
        }
    return BE_FAILED;
}

static be_status select_device(be_device *device, be_error *error) {
    CUDA_TRY(cudaSetDevice(device->index));
    return BE_OK;
}

static be_status open_device(be_device *device, const device_address *address, be_error *error) {
    (void)address;
    device->cuda = calloc(1, sizeof *device->cuda);
    if (!device->cuda)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    TRY(select_device(device, error));
    CUDA_TRY(cudaStreamCreateWithFlags(&device->stream, cudaStreamNonBlocking));
    device->cuda->code_capability = cuda_code_capability();
    int shares_page_tables = 0;
    CUDA_TRY(cudaDeviceGetAttribute(
        &shares_page_tables, cudaDevAttrPageableMemoryAccessUsesHostPageTables, device->index));
    device->cuda->reads_ordinary_memory = shares_page_tables || device->info.shares_host_memory;
    return BE_OK;
}

static void close_device(be_device *device) {
    if (!device->cuda)
        return;
    cuda_close_link(device->cuda);
    for (int i = 0; i < device->cuda->spare_count; i++)
        cudaEventDestroy(device->cuda->spare_events[i]);
    if (device->stream)
        cudaStreamDestroy(device->stream);
    free(device->cuda);
}

static be_status allocate(be_device *device, size_t bytes, void **memory, be_error *error) {
    const be_status status = cuda_check(cudaMalloc(memory, bytes), "cudaMalloc", error);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    if (status == BE_NO_MEMORY && cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess)
        be_set_message(error, "%s is out of memory: %s more is needed and %s is free",
                       device->info.id, bytes_text((double)bytes).text,
                       bytes_text((double)free_bytes).text);
    return status;
}

static void release(be_device *device, void *memory) {
    (void)device;
    cudaFree(memory);
}

static be_status upload(be_device *device, void *memory, size_t offset, const void *source,
                        size_t bytes, be_error *error) {
    return cuda_upload(device, device->stream, (char *)memory + offset, source, bytes, error);
}

static be_status download(be_device *device, void *target, void *memory, size_t offset,
                          size_t bytes, be_error *error) {
    return cuda_download(device, device->stream, target, (char *)memory + offset, bytes, error);
}

static be_status wait_until_done(be_device *device, be_error *error) {
    return cuda_check(cudaStreamSynchronize(device->stream), "a kernel or a copy", error);
}

static void unmark(be_device *device, marker old) {
    struct cuda_state *state = device->cuda;
    if (state->spare_count < SPARE_EVENTS)
        state->spare_events[state->spare_count++] = old.cuda;
    else
        cudaEventDestroy(old.cuda);
}

static be_status mark(be_device *device, cudaStream_t stream, marker *now, be_error *error) {
    struct cuda_state *state = device->cuda;
    if (state->spare_count > 0)
        now->cuda = state->spare_events[--state->spare_count];
    else
        CUDA_TRY(cudaEventCreate(&now->cuda));
    const cudaError_t code = cudaEventRecord(now->cuda, stream ? stream : device->stream);
    if (code != cudaSuccess)
        unmark(device, *now);
    return cuda_check(code, "cudaEventRecord", error);
}

static be_status elapsed(be_device *device, marker from, marker to, double *seconds,
                         be_error *error) {
    (void)device;
    float milliseconds = 0;
    CUDA_TRY(cudaEventSynchronize(to.cuda));
    CUDA_TRY(cudaEventElapsedTime(&milliseconds, from.cuda, to.cuda));
    *seconds = 1e-3 * (double)milliseconds;
    return BE_OK;
}

size_t cuda_trace_launch(be_device *device, const char *name, const void *kernel,
                         const cudaLaunchConfig_t *config) {
    const dim3 grid = config->gridDim;
    const dim3 block = config->blockDim;
    trace_span launch = {.kind = SPAN_LAUNCH,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z}};
    if (device->trace.level == TRACE_ALL) {
        TEXT_SET(launch.name, "%s", name);
        struct cudaFuncAttributes attributes;
        if (cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess)
            launch.registers = attributes.numRegs;
        const int threads = (int)(block.x * block.y * block.z);
        int blocks = 0;
        int most_threads = 0;
        if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                &blocks, kernel, threads, config->dynamicSmemBytes) == cudaSuccess &&
            cudaDeviceGetAttribute(&most_threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                                   device->index) == cudaSuccess)
            launch.occupancy = 32.0 * blocks * ceil(threads / 32.0) / most_threads;
    }
    return trace_open(device, &launch, config->stream);
}

const device_ops cuda_ops = {
    .count = cuda_count,
    .describe = cuda_describe,
    .open = open_device,
    .close = close_device,
    .select = select_device,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .wait = wait_until_done,
    .mark = mark,
    .elapsed = elapsed,
    .unmark = unmark,
    .link = &cuda_link,
};
