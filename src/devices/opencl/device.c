/* An OpenCL device: one context and one in-order queue. */
#include <stdlib.h>

#include "core/text.h"
#include "devices/backends.h"
#include "devices/opencl/state.h"

be_status opencl_check(cl_int code, const char *call, be_error *error) {
    switch (code) {
    case CL_SUCCESS:
        return BE_OK;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
    case CL_MAP_FAILURE:
        return BE_FAIL(error, BE_NO_MEMORY, "OpenCL: out of memory, in %s", call);
    case CL_OUT_OF_RESOURCES:
        return BE_FAIL(error, BE_FAILED,
                       "OpenCL: a kernel faulted, ran too long or was too large, in %s", call);
    case CL_DEVICE_NOT_AVAILABLE:
        return BE_FAIL(error, BE_UNAVAILABLE, "OpenCL: the device is busy, in %s", call);
    case CL_INVALID_GLOBAL_WORK_SIZE:
        return BE_FAIL(error, BE_UNAVAILABLE, "OpenCL: too many items for the device, in %s", call);
    default:
        return BE_FAIL(error, BE_FAILED, "OpenCL: error %d in %s", code, call);
    }
}

static be_status open_device(be_device *device, const device_address *address, be_error *error) {
    struct opencl_state *state = device->opencl = calloc(1, sizeof *state);
    if (!state)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    state->id = opencl_device_id(address->index);
    TRY(opencl_require_usable(state->id, &device->info, error));
    cl_int code = CL_SUCCESS;
    state->context = cl.clCreateContext(NULL, 1, &state->id, NULL, NULL, &code);
    TRY(opencl_check(code, "clCreateContext", error));
    device->queue =
        cl.clCreateCommandQueue(state->context, state->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return opencl_check(code, "clCreateCommandQueue", error);
}

static void close_device(be_device *device) {
    if (!device->opencl)
        return;
    opencl_close_link(device->opencl);
    opencl_release_programs(device->opencl);
    if (device->queue)
        cl.clReleaseCommandQueue(device->queue);
    if (device->opencl->context)
        cl.clReleaseContext(device->opencl->context);
    free(device->opencl);
}

/* Drivers grant buffers that do not fit together, and later page them, fail or are killed. */
static be_status require_room(const be_device *device, size_t bytes, be_error *error) {
    size_t held = 0;
    for (size_t i = 0; i < device->buffer_count; i++)
        held += device->buffers[i].bytes;
    if (held + bytes > (size_t)device->info.memory_bytes)
        return BE_FAIL(error, BE_NO_MEMORY,
                       "%s is out of memory: it has %s, and %s or more is needed", device->info.id,
                       bytes_text((double)device->info.memory_bytes).text,
                       bytes_text((double)(held + bytes)).text);
    return BE_OK;
}

static be_status allocate(be_device *device, size_t bytes, void **memory, be_error *error) {
    if (bytes > (size_t)device->info.largest_buffer_bytes)
        return BE_FAIL(error, BE_NO_MEMORY, "an array needs %s of memory and %s allows %s",
                       bytes_text((double)bytes).text, device->info.id,
                       bytes_text((double)device->info.largest_buffer_bytes).text);
    TRY(require_room(device, bytes, error));
    cl_int code = CL_SUCCESS;
    *memory = cl.clCreateBuffer(device->opencl->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return opencl_check(code, "clCreateBuffer", error);
}

static void release(be_device *device, void *memory) {
    (void)device;
    cl.clReleaseMemObject(memory);
}

static be_status wait_until_done(be_device *device, be_error *error) {
    OPENCL_TRY(clFinish, device->queue);
    return BE_OK;
}

static be_status mark(be_device *device, struct CUstream_st *stream, marker *now, be_error *error) {
    (void)stream;
    OPENCL_TRY(clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &now->opencl);
    return BE_OK;
}

/* Some drivers give a marker no time, or a time of 0. */
static be_status time_of(marker reached, cl_ulong *time, be_error *error) {
    const cl_int code = cl.clGetEventProfilingInfo(reached.opencl, CL_PROFILING_COMMAND_END,
                                                   sizeof *time, time, NULL);
    return code == CL_PROFILING_INFO_NOT_AVAILABLE
               ? BE_OK
               : opencl_check(code, "clGetEventProfilingInfo", error);
}

static be_status elapsed(be_device *device, marker from, marker to, double *seconds,
                         be_error *error) {
    (void)device;
    cl_ulong start = 0;
    cl_ulong end = 0;
    OPENCL_TRY(clWaitForEvents, 1, &to.opencl);
    TRY(time_of(from, &start, error));
    TRY(time_of(to, &end, error));
    *seconds = start > 0 && end > start ? 1e-9 * (double)(end - start) : 0;
    return BE_OK;
}

static void unmark(be_device *device, marker old) {
    (void)device;
    cl.clReleaseEvent(old.opencl);
}

const device_ops opencl_ops = {
    .count = opencl_count,
    .describe = opencl_describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .upload = opencl_upload,
    .download = opencl_download,
    .wait = wait_until_done,
    .mark = mark,
    .elapsed = elapsed,
    .unmark = unmark,
    .link = &opencl_link,
};
