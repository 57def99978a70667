/* The host as a device, for the back ends serial, openmp and blas. */
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/memory.h"
#include "core/text.h"
#include "devices/backends.h"
#include "devices/blas/blas.h"
#include "devices/cpu/isa.h"
#include "devices/cpu/topology.h"

static be_status count_devices(int *count, be_error *error) {
    *count = 1;
    return isa_check_override(error);
}

static be_status describe(int index, device_info *info, be_error *error) {
    (void)index, (void)error;
    *info = cpu_topology_get()->info;
    TEXT_SET(info->isa, "%s", isa_names[isa_in_use()]);
    TEXT_SET(info->best_isa, "%s", isa_names[isa_best()]);
    return BE_OK;
}

static be_status open_device(be_device *device, const device_address *address, be_error *error) {
    if (address->backend != BE_SERIAL)
        device->threads = device->host_threads;
    return address->backend == BE_BLAS ? blas_open(device, address->library, error) : BE_OK;
}

static void close_device(be_device *device) {
    blas_close(device);
}

static be_status allocate(be_device *device, size_t bytes, void **memory, be_error *error) {
    (void)device;
    *memory = memory_allocate(bytes, "working space", error);
    return *memory ? BE_OK : BE_NO_MEMORY;
}

static void release(be_device *device, void *memory) {
    (void)device;
    free(memory);
}

/* One core cannot fill the memory bus, nor take page faults quickly. */
static void copy(const be_device *device, char *target, const char *source, size_t bytes) {
    enum { PIECE = 1 << 20 };
#pragma omp parallel for schedule(static) num_threads(device->threads) if (bytes > 4 * PIECE)
    for (size_t start = 0; start < bytes; start += PIECE)
        memcpy(target + start, source + start, MIN(bytes - start, PIECE));
}

static be_status upload(be_device *device, void *memory, size_t offset, const void *source,
                        size_t bytes, be_error *error) {
    (void)error;
    copy(device, (char *)memory + offset, source, bytes);
    return BE_OK;
}

static be_status download(be_device *device, void *target, void *memory, size_t offset,
                          size_t bytes, be_error *error) {
    (void)error;
    copy(device, target, (const char *)memory + offset, bytes);
    return BE_OK;
}

static be_status wait_until_done(be_device *device, be_error *error) {
    (void)device, (void)error;
    return BE_OK;
}

static be_status mark(be_device *device, struct CUstream_st *stream, marker *now, be_error *error) {
    (void)device, (void)stream, (void)error;
    now->seconds = clock_now();
    return BE_OK;
}

static be_status elapsed(be_device *device, marker from, marker to, double *seconds,
                         be_error *error) {
    (void)device, (void)error;
    *seconds = to.seconds - from.seconds;
    return BE_OK;
}

static void unmark(be_device *device, marker old) {
    (void)device, (void)old;
}

const device_ops cpu_ops = {
    .count = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .wait = wait_until_done,
    .mark = mark,
    .elapsed = elapsed,
    .unmark = unmark,
};
