/* A fair sample of a stream, in bounded memory: one value, picked at random, from each block of the stream. Whenever it
 * fills, the blocks double. Which values it holds depends only on how many have come, not on how they were cut up. */
#pragma once

#include <stddef.h>

typedef struct subsample {
    double *values;
    size_t count, capacity;
    size_t seen;
    int halvings; /* a block is 2 to this power long, so with 0 every value is held */
} subsample;

/* It holds every value of a stream no longer than `capacity`, and at least half that many of a longer one. */
subsample subsample_new(size_t capacity);

/* None of the values may be NaN. */
void subsample_add(subsample *sample, const double *values, size_t count);

void subsample_forget(subsample *sample);
void subsample_clear(subsample *sample);
