/* Making a call with our kernels, so that it either succeeds or leaves the arguments as they were.
 */
#ifndef OFFLOAD_ENGINE_COMPUTE_H
#define OFFLOAD_ENGINE_COMPUTE_H

#include "dispatch/context.h"
#include "offload/engine/call.h"

/* One call under way. Its memory is the host device's, with this as the owner. */
typedef struct computation {
    const matrix_call *call;
    be_device *host;
    const method *gpu; /* or NULL; cleared if the GPU fails */
    bool verify;
    matrix_view old_a, old_c; /* copies of what is overwritten, where they are needed */
    void *diagonal;           /* of U, and then the pivots in 32 bits */
    int32_t *pivots;
    bool saw_not_finite; /* in an input or a result */
} computation;

static inline bool is_on_cuda(const computation *c) {
    return c->gpu && c->gpu->device->backend == BE_CUDA;
}

/* REASON_FASTEST once the call is done; any other reason leaves it to the original. */
call_reason computation_run(computation *c);

/* opencl.c. Products, and the factorisation of a square LU. */
bool opencl_takes(const matrix_call *call);
/* After a failure, a product's operands are still as the CPU needs them. */
be_status opencl_multiply(computation *c, be_error *error);
/* Factorises old_a into a. */
be_status opencl_factorise(computation *c, be_error *error);

/* cuda_calls.c. Makes the whole of any call. BE_BAD_INPUT says that the matrix is the original's to
 * handle, as where a result is not finite. After any failure, a part of the results may have been
 * written. */
be_status cuda_make_call(computation *c, be_error *error);

/* verify.c. BE_WRONG if a residual is larger than rounding explains. */
be_status verify_computation(const computation *c, be_error *error);

#endif
