#include "devices/cpu/isa.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/names.h"

const char *const isa_names[ISA_COUNT + 1] = {
    [ISA_PORTABLE] = "portable", [ISA_NEON] = "neon", [ISA_AVX2] = "avx2", [ISA_AVX512] = "avx512"};

static _Atomic cpu_isa chosen = ISA_COUNT;

bool isa_supported(cpu_isa isa) {
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == ISA_AVX2)
        return avx2;
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#elif defined(__aarch64__)
    if (isa == ISA_NEON)
        return true;
#endif
    return isa == ISA_PORTABLE;
}

cpu_isa isa_best(void) {
    cpu_isa isa = ISA_AVX512;
    while (!isa_supported(isa))
        isa--;
    return isa;
}

static be_status read_override(cpu_isa *isa, be_error *error) {
    *isa = isa_best();
    const char *name = getenv("BREAKEVEN_ISA");
    if (!name || !name[0])
        return BE_OK;
    const int index = name_index(isa_names, name);
    if (index < 0)
        return BE_FAIL(error, BE_BAD_INPUT,
                       "BREAKEVEN_ISA is '%s'; it can be avx512, avx2, neon or portable", name);
    if (!isa_supported((cpu_isa)index))
        return BE_FAIL(error, BE_BAD_INPUT, "BREAKEVEN_ISA is %s, but this CPU's best is %s", name,
                       isa_names[*isa]);
    *isa = (cpu_isa)index;
    return BE_OK;
}

cpu_isa isa_in_use(void) {
    cpu_isa isa = chosen;
    if (isa == ISA_COUNT) {
        be_error reported_when_a_device_opens;
        read_override(&isa, &reported_when_a_device_opens);
        chosen = isa;
    }
    return isa;
}

be_status isa_check_override(be_error *error) {
    cpu_isa isa = ISA_PORTABLE;
    return read_override(&isa, error);
}

void isa_force(cpu_isa isa) {
    chosen = isa;
}
