#include "base/sample.h"

#include <stdarg.h>
#include <stdio.h>

void sample_begin(rf_sample *sample, uint32_t seed)
{
    arena_reset(&sample->arena);
    sample->seed = seed;
    sample->random = rng_new(seed, 0);
}

void *rf_alloc(rf_sample *sample, size_t bytes)
{
    return arena_alloc_zeroed(&sample->arena, bytes);
}

void rf_fail(rf_sample *sample, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(sample->failure, sizeof sample->failure, format, arguments);
    va_end(arguments);
    longjmp(sample->escape, 1);
}

double rf_random_normal(rf_sample *sample)
{
    return rng_normal(&sample->random);
}

void rf_shuffle(rf_sample *sample, void *items, size_t count, size_t size)
{
    rng_shuffle(&sample->random, items, count, size);
}
