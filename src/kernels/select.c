#include "kernels/kernels.h"

const tt_kernels *tt_select_kernels(topotip_cpu widest) {
#ifdef TT_X86_KERNELS
    /* These checks include the operating system's support for the wide registers. */
    if (widest >= TOPOTIP_CPU_AVX512 && __builtin_cpu_supports("avx512f"))
        return &tt_avx512_kernels;
    if (widest >= TOPOTIP_CPU_AVX2 && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return &tt_avx2_kernels;
#elif defined(TT_ARM_KERNELS)
    if (widest >= TOPOTIP_CPU_NEON) /* every 64-bit Arm CPU has it */
        return &tt_neon_kernels;
#endif
    (void)widest;
    return &tt_plain_kernels;
}

const char *topotip_kernels_name(const topotip_settings *settings) {
    return tt_select_kernels(settings->cpu)->name;
}
