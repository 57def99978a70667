/* Choosing CPU code at run time.
 *
 * A file named *.isa.c is compiled once for each instruction set of the architecture. It names
 * what it exports ISA_NAME(thing). A header lists those with ISA_DECLARE, and callers get the
 * right one with ISA_SELECT(thing). */
#ifndef DEVICES_CPU_ISA_H
#define DEVICES_CPU_ISA_H

#include "core/portable.h"
#include "core/status.h"

typedef enum cpu_isa { ISA_PORTABLE, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT } cpu_isa;

extern const char *const isa_names[ISA_COUNT + 1];

bool isa_supported(cpu_isa isa);
cpu_isa isa_best(void);

static inline int isa_vector_bytes(cpu_isa isa) {
    return isa == ISA_AVX512 ? 64 : isa == ISA_AVX2 ? 32 : 16;
}

/* The best one, or the one that BREAKEVEN_ISA names. */
cpu_isa isa_in_use(void);

/* BE_BAD_INPUT if BREAKEVEN_ISA names one that does not exist or that this CPU lacks. */
be_status isa_check_override(be_error *error);

/* Lets one test process try them all. The CPU must support it. */
void isa_force(cpu_isa isa);

#define ISA_NAME(name) PASTE(name, ISA_SUFFIX)

/* `type` is an object or function type: ISA_DECLARE(const gemm_kernel, gemm_kernel_f32).
 * ISA_SELECT gives a pointer to it. */
#if defined(__x86_64__)
#define ISA_DECLARE(type, name)                                                                    \
    extern type PASTE(name, _portable), PASTE(name, _avx2), PASTE(name, _avx512)
#define ISA_SELECT(name)                                                                           \
    (isa_in_use() == ISA_AVX512 ? &PASTE(name, _avx512)                                            \
     : isa_in_use() == ISA_AVX2 ? &PASTE(name, _avx2)                                              \
                                : &PASTE(name, _portable))
#elif defined(__aarch64__)
#define ISA_DECLARE(type, name) extern type PASTE(name, _portable), PASTE(name, _neon)
#define ISA_SELECT(name) (isa_in_use() == ISA_NEON ? &PASTE(name, _neon) : &PASTE(name, _portable))
#else
#define ISA_DECLARE(type, name) extern type PASTE(name, _portable)
#define ISA_SELECT(name) (&PASTE(name, _portable))
#endif

#endif
