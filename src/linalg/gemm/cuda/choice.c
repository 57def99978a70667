/* Which of the CUDA kernels makes a product. */
#include <math.h>

#include "devices/nvidia.h"
#include "linalg/gemm/cuda/emulated/emulated.h"
#include "linalg/gemm/cuda/split/split.h"
#include "linalg/gemm/cuda/tiling.h"
#include "linalg/gemm/cuda/updates.h"

/* Compares rough times, in cycles of a multiprocessor. Those of the emulation are measured on
 * Hopper. Elsewhere they are assumed: a share of the INT8 peak that other kernels reach, and the
 * bytes of its passes. The native product would do only `native_share` of the work. */
static bool emulation_pays(const be_device *device, const gemm_call *call, double native_share) {
    const f64_emulation wanted = nvidia_f64_emulation();
    if (call->precision != BE_F64 || cuda_capability(device) < 75)
        return false;
    if (wanted != EMULATE_IF_FASTER)
        return wanted == EMULATE_ALWAYS;
    const bool hopper = cuda_capability(device) == 90;
    const int lanes = device->info.fma_lanes_f64;
    const double native_rate = lanes >= 32 ? 1.76 * lanes : fmax(0.9 * lanes, 1);
    const double int8_rate = hopper ? 3500 : 500, bytes_per_cycle = hopper ? 12 : 4;
    const double launches = 100e3, products = EMULATED_MOST_MODULI;
    const double m = (double)call->c.rows, n = (double)call->c.columns, k = (double)call->a.columns;
    const double tall = m + EMULATED_SLICE, wide = n + EMULATED_SLICE, deep = k + EMULATED_SLICE;
    const double passes = (50 * (tall + wide) * deep + 46 * tall * wide) / bytes_per_cycle;
    return launches * device->info.units + passes + products * tall * wide * deep / int8_rate <
           native_share * m * n * k / native_rate;
}

/* Unasked, it does so only where the gain is beyond doubt or has been measured. */
static bool emulates(const be_device *device, const gemm_call *call, double native_share) {
    return emulation_pays(device, call, native_share) &&
           (nvidia_emulates_f64(&device->info) || emulated_has_wgmma(device));
}

bool gemm_update_emulates(const be_device *device, const gemm_call *call) {
    return emulates(device, call, 1);
}

const gemm_kernel *gemm_cuda_on_tensor_cores(const be_device *device, const gemm_call *call) {
    return emulation_pays(device, call, 1) ? &gemm_emulated_kernel
           : split_pays(device, call)      ? &gemm_split_kernel
                                           : &gemm_cuda_kernel;
}

const gemm_kernel *gemm_cuda_fastest(const be_device *device, const gemm_call *call) {
    return call->precision == BE_F32 || emulates(device, call, 1)
               ? gemm_cuda_on_tensor_cores(device, call)
               : &gemm_cuda_kernel;
}

be_status gemm_cuda_allocate(linalg_context *context, const gemm_kernel **kernel,
                             const gemm_call *call, const void *owner, be_error *error) {
    size_t bytes = 0;
    TRY((*kernel)->prepare(context->device, call, &bytes, error));
    const be_status status =
        device_allocate(context->device, bytes, owner, &context->workspace, error);
    if (status != BE_NO_MEMORY || *kernel == &gemm_cuda_kernel)
        return status;
    *kernel = &gemm_cuda_kernel;
    return gemm_cuda_allocate(context, kernel, call, owner, error);
}

size_t gemm_update_bytes(const be_device *device, const gemm_call *call) {
    return emulates(device, call, 1) ? emulated_bytes(device, call)
                                     : gemm_cuda_triangle_bytes(call);
}

/* The emulation computes a triangle's other half too. So a large one is cut up, if that pays for
 * the rectangle between its halves. */
be_status gemm_update(const linalg_context *context, const gemm_call *call,
                      matrix_triangle triangle, be_error *error) {
    enum { LARGEST_WHOLE_SIDE = 2048 };
    const be_device *device = context->device;
    const int64_t side = MIN(call->c.rows, call->c.columns),
                  length = MAX(call->c.rows, call->c.columns);
    if (!context->workspace)
        return gemm_cuda_triangle(context, call, triangle, error);
    if (triangle != BOTH_TRIANGLES && side > LARGEST_WHOLE_SIDE) {
        const triangle_halves halves = gemm_halve_triangle(call, triangle);
        if (emulates(device, &halves.between, 1)) {
            TRY(gemm_update(context, &halves.first, triangle, error));
            TRY(gemm_update(context, &halves.between, BOTH_TRIANGLES, error));
            return gemm_update(context, &halves.second, triangle, error);
        }
    }
    const double share = triangle == BOTH_TRIANGLES ? 1 : 1 - 0.5 * (double)side / (double)length;
    return (emulates(device, call, share) ? emulated_triangle
                                          : gemm_cuda_triangle)(context, call, triangle, error);
}
