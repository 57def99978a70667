#include "workloads/memory/cpu.h"

#include "devices/cpu/simd.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* An ordinary store reads its cache line from memory first; a streaming one does not. Arm cores
 * notice a run of whole lines by themselves. */
#if defined(SIMD_AVX512)
#define STREAM(target, vector) _mm512_stream_si512((void *)(target), (__m512i)(vector))
#elif defined(SIMD_AVX2)
#define STREAM(target, vector) _mm256_stream_si256((void *)(target), (__m256i)(vector))
#elif defined(__x86_64__)
#define STREAM(target, vector) _mm_stream_si128((void *)(target), (__m128i)(vector))
#else
#define STREAM(target, vector) TYPED(vec_store)(target, vector)
#endif

static void finish_streaming(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

#define REAL_TEMPLATE "workloads/memory/element.inc.h"
#include "core/each_real.h"
#define REAL_TEMPLATE "workloads/memory/cpu.inc.h"
#include "core/each_real.h"
