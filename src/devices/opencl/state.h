/* Shared by the files of the OpenCL device. */
#ifndef DEVICES_OPENCL_STATE_H
#define DEVICES_OPENCL_STATE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "devices/link.h"
#include "devices/opencl/opencl.h"
#include "devices/opencl/signals.h"

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clBuildProgram)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateKernel)                                                                              \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueMarkerWithWaitList)                                                                 \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clFinish)                                                                                    \
    X(clFlush)                                                                                     \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetEventInfo)                                                                              \
    X(clGetEventProfilingInfo)                                                                     \
    X(clGetKernelInfo)                                                                             \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clGetPlatformIDs)                                                                            \
    X(clGetProgramBuildInfo)                                                                       \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseEvent)                                                                              \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clSetKernelArg)                                                                              \
    X(clWaitForEvents)

typedef struct opencl_api {
#define MEMBER(name) __typeof__(name) *(name);
    OPENCL_FUNCTIONS(MEMBER)
#undef MEMBER
} opencl_api;

/* The ICD loader's functions; filled once opencl_count has succeeded. */
extern opencl_api cl;

struct opencl_state {
    cl_device_id id;
    cl_context context;
    struct opencl_program *programs;
    cl_event slot_events[LINK_SLOTS];
    cl_command_queue second_queue; /* for copies both ways at once */
};

be_status opencl_check(cl_int code, const char *call, be_error *error);
#define OPENCL_TRY(function, ...) TRY(opencl_check(cl.function(__VA_ARGS__), #function, error))

be_status opencl_count(int *count, be_error *error);
be_status opencl_describe(int index, device_info *info, be_error *error);
cl_device_id opencl_device_id(int index);
/* BE_UNAVAILABLE names what the device lacks that every kernel needs. */
be_status opencl_require_usable(cl_device_id id, const device_info *info, be_error *error);

be_status opencl_upload(be_device *device, void *memory, size_t offset, const void *source,
                        size_t bytes, be_error *error);
be_status opencl_download(be_device *device, void *target, void *memory, size_t offset,
                          size_t bytes, be_error *error);

void opencl_release_programs(struct opencl_state *state);

extern const device_link opencl_link;
void opencl_close_link(struct opencl_state *state);

#endif
