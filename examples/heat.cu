#include "heat.h"

static __global__ void heat(int n, const float *t, float *next) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        next[y * n + x] = x && y && x < n - 1 && y < n - 1 ? WARMED(t, y * n + x, n) : t[y * n + x];
}

be_status run_on_cuda(be_job *job, be_error *error) {
    const plate *p = static_cast<const plate *>(job->problem->shape);
    const dim3 block(job->block.width, job->block.height);
    const dim3 grid((p->side + block.x - 1) / block.x, (p->side + block.y - 1) / block.y);
    for (int step = 0; step < p->steps; step++)
        heat<<<grid, block, 0, job->stream>>>(p->side, static_cast<float *>(grid_after(job, step)),
                                              static_cast<float *>(grid_after(job, step + 1)));
    const cudaError_t code = cudaGetLastError();
    return code == cudaSuccess ? BE_OK : BE_FAIL(error, BE_FAILED, "%s", cudaGetErrorString(code));
}
