#include "grid/kernels.h"

#include <glib.h>

const grid_kernels *kernels = &portable_kernels;

#ifdef __x86_64__
extern const grid_kernels avx2_kernels;

__attribute__((constructor)) static void choose_kernels(void)
{
    __builtin_cpu_init();
    bool able = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("popcnt");
    if (able && g_strcmp0(g_getenv("RANGEFINDER_KERNELS"), "portable") != 0)
        kernels = &avx2_kernels;
}
#endif
