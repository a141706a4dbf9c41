#include "stats/subsample.h"

#include "base/random.h"

#include <glib.h>
#include <string.h>

subsample subsample_new(size_t capacity)
{
    size_t even = MAX(capacity + capacity % 2, 2);
    return (subsample){.values = g_new(double, even), .capacity = even};
}

static uint64_t bits_for_block(const subsample *sample, size_t block)
{
    return rf_mix_bits(block + ((uint64_t)sample->halvings << 48));
}

static void halve(subsample *sample)
{
    sample->halvings++;
    sample->count /= 2;
    for (size_t block = 0; block < sample->count; block++)
        sample->values[block] = sample->values[2 * block + (bits_for_block(sample, block) & 1)];
}

void subsample_add(subsample *sample, const double *values, size_t count)
{
    size_t start = sample->seen;
    sample->seen += count;
    if (sample->halvings == 0) {
        size_t taken = MIN(count, sample->capacity - sample->count);
        memcpy(sample->values + sample->count, values, taken * sizeof(double));
        sample->count += taken;
    }
    while (sample->count << sample->halvings < sample->seen) {
        if (sample->count == sample->capacity)
            halve(sample);
        size_t block = (size_t)1 << sample->halvings;
        size_t picked = sample->count * block + (bits_for_block(sample, sample->count) & (block - 1));
        if (picked >= sample->seen)
            return;
        sample->values[sample->count++] = values[picked - start];
    }
}

void subsample_forget(subsample *sample)
{
    *sample = (subsample){.values = sample->values, .capacity = sample->capacity};
}

void subsample_clear(subsample *sample)
{
    g_clear_pointer(&sample->values, g_free);
}
