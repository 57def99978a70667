/* One small product on f64 tensor cores, for the kernels that substitute and eliminate. */
#ifndef LINALG_CUDA_F64_TENSOR_CUH
#define LINALG_CUDA_F64_TENSOR_CUH

#if __CUDA_ARCH__ >= 800
template <typename real> constexpr bool ON_TENSOR_CORES = sizeof(real) == sizeof(double);
#else
template <typename real> constexpr bool ON_TENSOR_CORES = false;
#endif

/* C -= A B, where C is 16 x 8 and B is 8 x 8. Lane 4 g + t has, of the rows g and g + 8, C's
 * columns 2t and 2t + 1 and A's columns t and t + 4; and those rows of B's column g. */
template <typename real>
__device__ __forceinline__ void tensor_subtract(real &c00, real &c01, real &c10, real &c11,
                                                const real (&a)[2][2], real b0, real b1) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(c00), "+d"(c01), "+d"(c10), "+d"(c11)
        : "d"(-a[0][0]), "d"(-a[1][0]), "d"(-a[0][1]), "d"(-a[1][1]), "d"(b0), "d"(b1));
#else
#pragma unroll
    for (int e = 0; e < 4; e++) {
        real &even = e % 2 ? c10 : c00, &odd = e % 2 ? c11 : c01;
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(even), "+d"(odd)
            : "d"(-a[e % 2][e / 2]), "d"(e / 2 ? b1 : b0));
    }
#endif
}

#endif
