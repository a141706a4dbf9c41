#include "base/random.h"

#include <glib.h>

/* Box and Muller's transform. */
double rng_normal(rng *random)
{
    double radius = sqrt(-2 * log(1 - rng_unit(random)));
    return radius * cos(2 * G_PI * rng_unit(random));
}

void rng_shuffle(rng *random, void *items, size_t count, size_t size)
{
    for (size_t left = count; left > 1; left--) {
        char *last = (char *)items + (left - 1) * size;
        char *chosen = (char *)items + rng_below(random, left) * size;
        for (size_t i = 0; i < size; i++) {
            char kept = last[i];
            last[i] = chosen[i];
            chosen[i] = kept;
        }
    }
}
