/* Seeded random numbers for the engine's own use: the generator that samples use, without the sample. */
#pragma once

#include <rangefinder.h>

typedef struct rng {
    uint64_t state;
} rng;

/* Streams with different seeds, or different purposes, are unrelated. */
static inline rng rng_new(uint64_t seed, uint64_t purpose)
{
    return (rng){rf_mix_bits(rf_mix_bits(seed + 1) + purpose)};
}

static inline uint64_t rng_bits(rng *random)
{
    return rf_next_bits(&random->state);
}

/* From 0 up to but not including 1. */
static inline double rng_unit(rng *random)
{
    return rf_bits_to_unit(rng_bits(random));
}

/* From 0 up to but not including `count`. */
static inline size_t rng_below(rng *random, size_t count)
{
    return (size_t)(rng_unit(random) * (double)count);
}

double rng_normal(rng *random);
void rng_shuffle(rng *random, void *items, size_t count, size_t size);
