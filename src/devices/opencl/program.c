/* Compiling, keeping and launching OpenCL kernels. */
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "devices/opencl/state.h"

enum { MAX_KERNELS = 16 };

struct opencl_program {
    struct opencl_program *next;
    char *source;
    char options[512];
    cl_program program;
    struct {
        char name[64];
        cl_kernel kernel;
    } kernels[MAX_KERNELS];
    int kernel_count;
};

static void release_program(struct opencl_program *program) {
    for (int i = 0; i < program->kernel_count; i++)
        cl.clReleaseKernel(program->kernels[i].kernel);
    if (program->program)
        cl.clReleaseProgram(program->program);
    free(program->source);
    free(program);
}

void opencl_release_programs(struct opencl_state *state) {
    while (state->programs) {
        struct opencl_program *program = state->programs;
        state->programs = program->next;
        release_program(program);
    }
}

/* The line of the build log with the first error. */
static be_status explain_build(cl_program program, cl_device_id id, be_error *error) {
    size_t bytes = 0;
    OPENCL_TRY(clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (!log)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    const char *line = strstr(log, "error");
    line = line ? line : log;
    while (line > log && line[-1] != '\n')
        line--;
    be_set_message(error, "the OpenCL kernel does not compile: %.*s", (int)strcspn(line, "\n"),
                   line);
    free(log);
    return BE_FAILED;
}

static be_status build(const be_device *device, struct opencl_program *program, const char *source,
                       be_error *error) {
    program->source = strdup(source);
    if (!program->source)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    const char *parts[] = {device->info.f64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                                            : "\n",
                           "#line 1\n", source};
    const struct opencl_state *state = device->opencl;
    cl_int code = CL_SUCCESS;
    program->program =
        cl.clCreateProgramWithSource(state->context, COUNT_OF(parts), parts, NULL, &code);
    TRY(opencl_check(code, "clCreateProgramWithSource", error));
    signal_handlers callers;
    signals_save(&callers);
    code = cl.clBuildProgram(program->program, 1, &state->id, program->options, NULL, NULL);
    signals_restore(&callers);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return explain_build(program->program, state->id, error);
    return opencl_check(code, "clBuildProgram", error);
}

static be_status find_program(be_device *device, const char *source, const char *options,
                              struct opencl_program **found, be_error *error) {
    for (*found = device->opencl->programs; *found; *found = (*found)->next)
        if (strcmp((*found)->options, options) == 0 && strcmp((*found)->source, source) == 0)
            return BE_OK;
    struct opencl_program *program = calloc(1, sizeof *program);
    if (!program)
        return BE_FAIL(error, BE_NO_MEMORY, "out of memory");
    TEXT_SET(program->options, "%s", options);
    const be_status status = build(device, program, source, error);
    if (status != BE_OK) {
        release_program(program);
        return status;
    }
    program->next = device->opencl->programs;
    *found = device->opencl->programs = program;
    return BE_OK;
}

/* Some drivers compile such a kernel, and then abort or compute nonsense. */
static be_status require_local_memory(const be_device *device, cl_kernel kernel, be_error *error) {
    cl_ulong bytes = 0;
    OPENCL_TRY(clGetKernelWorkGroupInfo, kernel, device->opencl->id, CL_KERNEL_LOCAL_MEM_SIZE,
               sizeof bytes, &bytes, NULL);
    if (bytes > (cl_ulong)device->info.shared_bytes)
        return BE_FAIL(error, BE_UNAVAILABLE, "it needs %s of local memory and %s has %s",
                       bytes_text((double)bytes).text, device->info.id,
                       bytes_text((double)device->info.shared_bytes).text);
    return BE_OK;
}

be_status opencl_kernel(be_device *device, be_precision precision, const char *source,
                        const char *options, const char *name, cl_kernel *kernel, be_error *error) {
    if (precision == BE_F64 && !device->info.f64)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has no f64, only f32", device->info.id);
    struct opencl_program *program = NULL;
    char all_options[sizeof program->options];
    TEXT_SET(all_options, "-w %s %s",
             precision == BE_F32 ? "-Dreal=float -DREAL_BITS=32" : "-Dreal=double -DREAL_BITS=64",
             options ? options : "");
    TRY(find_program(device, source, all_options, &program, error));
    for (int i = 0; i < program->kernel_count; i++)
        if (strcmp(program->kernels[i].name, name) == 0) {
            *kernel = program->kernels[i].kernel;
            return require_local_memory(device, *kernel, error);
        }
    if (program->kernel_count == MAX_KERNELS)
        return BE_FAIL(error, BE_FAILED, "an OpenCL source may have %d kernels", MAX_KERNELS);
    cl_int code = CL_SUCCESS;
    *kernel = cl.clCreateKernel(program->program, name, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return BE_FAIL(error, BE_FAILED, "the OpenCL source has no kernel named %s", name);
    TRY(opencl_check(code, "clCreateKernel", error));
    TEXT_SET(program->kernels[program->kernel_count].name, "%s", name);
    program->kernels[program->kernel_count++].kernel = *kernel;
    return require_local_memory(device, *kernel, error);
}

/* A kernel's own limit can be under the device's, through its registers. It is asked for only after
 * a failure, since NVIDIA's driver names a limit that it does not enforce. */
static be_status explain_launch(const be_device *device, const be_launch *launch, cl_int code,
                                be_error *error) {
    const bool about_groups = code == CL_INVALID_WORK_GROUP_SIZE ||
                              code == CL_INVALID_WORK_ITEM_SIZE || code == CL_OUT_OF_RESOURCES;
    size_t limit = 0;
    OPENCL_TRY(clGetKernelWorkGroupInfo, launch->kernel, device->opencl->id,
               CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    if (about_groups && (size_t)launch->group.width * (size_t)launch->group.height > limit)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "%s cannot launch this kernel in blocks of %dx%d: its limit is %zu threads",
                       device->info.id, launch->group.width, launch->group.height, limit);
    return opencl_check(code, "clEnqueueNDRangeKernel", error);
}

be_status opencl_launch(be_device *device, const be_launch *launch, be_error *error) {
    for (int i = 0; i < launch->argument_count; i++)
        OPENCL_TRY(clSetKernelArg, launch->kernel, (cl_uint)i, launch->arguments[i].bytes,
                   launch->arguments[i].value);
    const size_t group[2] = {(size_t)MAX(launch->group.width, 1),
                             (size_t)MAX(launch->group.height, 1)};
    const size_t items[2] = {ROUND_UP(MAX(launch->items[0], 1), group[0]),
                             ROUND_UP(MAX(launch->items[1], 1), group[1])};
    trace_span described = {
        .kind = SPAN_LAUNCH,
        .grid = {(unsigned)(items[0] / group[0]), (unsigned)(items[1] / group[1]), 1},
        .block = {(unsigned)group[0], (unsigned)group[1], 1},
    };
    if (device->trace.level == TRACE_ALL &&
        cl.clGetKernelInfo(launch->kernel, CL_KERNEL_FUNCTION_NAME, sizeof described.name,
                           described.name, NULL) != CL_SUCCESS)
        TEXT_SET(described.name, "kernel");
    const size_t open = trace_open(device, &described, NULL);
    const cl_int code = cl.clEnqueueNDRangeKernel(device->queue, launch->kernel, 2, NULL, items,
                                                  group, 0, NULL, NULL);
    trace_close(device, open, NULL);
    return code == CL_SUCCESS ? BE_OK : explain_launch(device, launch, code, error);
}
