#include "toolkit/sample.h"

#include <stdarg.h>
#include <stdio.h>

void sample_begin(rf_sample *sample, const typed_seed *seed)
{
    arena_reset(&sample->arena);
    g_clear_pointer(&sample->kept, json_decref);
    sample->categories = sample->results = NULL;
    sample->seed = *seed;
    sample->knows_seed = false;
    sample->random = rng_new((uint64_t)seed->number, 0);
}

json_t *sample_keep(rf_sample *sample, json_t *value)
{
    sample->kept = sample->kept ?: json_array();
    json_array_append_new(sample->kept, value);
    return value;
}

int64_t rf_seed(rf_sample *sample)
{
    sample->knows_seed = true;
    return sample->seed.number;
}

const char *rf_seed_text(rf_sample *sample)
{
    sample->knows_seed = true;
    typed_seed *spelled = arena_new(&sample->arena, typed_seed, 1);
    *spelled = seed_text(sample->seed);
    return spelled->spelling;
}

void sample_remark(rf_sample *sample, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sample->remarks = sample->remarks ?: json_object();
    if (json_object_size(sample->remarks) < SAMPLE_MOST_REMARKS)
        json_object_set_new(sample->remarks, sentence, json_true());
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
