/* The products within the other CUDA kernels. They are emulated where that pays. */
#ifndef LINALG_GEMM_CUDA_UPDATES_H
#define LINALG_GEMM_CUDA_UPDATES_H

#include "linalg/gemm/gemm.h"

C_BEGIN

/* If not, nor does any smaller call. */
bool gemm_update_emulates(const be_device *device, const gemm_call *call);

/* It also serves any smaller call whose matrices have the same orders. */
size_t gemm_update_bytes(const be_device *device, const gemm_call *call);

/* For the whole of C or a triangle. A diagonal starts at the top left. A lower triangle may have
 * more rows than columns, and an upper one the reverse. The whole of C, with all matrices in one
 * order, can do without workspace. */
be_status gemm_update(const linalg_context *context, const gemm_call *call,
                      matrix_triangle triangle, be_error *error);

C_END

#endif
