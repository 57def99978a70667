/* Lets one header of per-element maths compile as C, CUDA and OpenCL. */
#ifndef CORE_PORTABLE_H
#define CORE_PORTABLE_H

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define SHARED_FUNCTION static inline
#define GLOBAL __global
#define TYPED(name) name
#define MATH(function) function
typedef uchar uint8_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define GLOBAL
#ifdef __CUDACC__
#define SHARED_FUNCTION static __host__ __device__ __forceinline__
#else
#define SHARED_FUNCTION static inline __attribute__((always_inline, unused))
#endif
#endif

/* a * b + c, fused where the hardware does that. Nothing else is fused behind the code's back on
 * the CPU; where the rounding matters, write MATH(fma). */
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__) || defined(__FMA__) || defined(__aarch64__)
#define MUL_ADD(a, b, c) MATH(fma)(a, b, c)
#else
#define MUL_ADD(a, b, c) ((a) * (b) + (c))
#endif

#endif
