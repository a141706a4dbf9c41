#include "toolkit/sample.h"

#include <stdarg.h>
#include <stdio.h>

void sample_begin(rf_sample *sample, uint32_t seed)
{
    arena_reset(&sample->arena);
    g_clear_pointer(&sample->pictures, json_decref);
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

void rf_stage(rf_sample *sample, const char *name, const void *content)
{
    if (!sample->wanted_stage || !g_str_equal(name, sample->wanted_stage))
        return;
    sample->staged = content;
    longjmp(sample->stage_exit, 1);
}

double rf_random_normal(rf_sample *sample)
{
    return rng_normal(&sample->random);
}

void rf_shuffle(rf_sample *sample, void *items, size_t count, size_t size)
{
    rng_shuffle(&sample->random, items, count, size);
}
