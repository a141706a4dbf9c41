#include "stats/even_shares.h"

#include <gsl/gsl_qrng.h>
#include <math.h>

enum { MOST_EVEN_DIMENSIONS = 40 };

struct even_shares {
    gsl_qrng *sobol;
    size_t dimensions;
    rng *random;
    uint32_t flips[MOST_EVEN_DIMENSIONS];
};

even_shares *even_shares_new(size_t dimensions, rng *random)
{
    even_shares *sequence = g_new(even_shares, 1);
    *sequence = (even_shares){gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)MIN(dimensions, MOST_EVEN_DIMENSIONS)),
                              dimensions, random};
    for (size_t i = 0; i < MOST_EVEN_DIMENSIONS; i++)
        sequence->flips[i] = (uint32_t)rng_bits(random);
    return sequence;
}

void even_shares_next(even_shares *sequence, double *shares)
{
    gsl_qrng_get(sequence->sobol, shares);
    for (size_t i = 0; i < sequence->dimensions; i++)
        shares[i] = i < MOST_EVEN_DIMENSIONS ? ldexp((uint32_t)ldexp(shares[i], 32) ^ sequence->flips[i], -32)
                                             : rng_unit(sequence->random);
}

void even_shares_free(even_shares *sequence)
{
    gsl_qrng_free(sequence->sobol);
    g_free(sequence);
}
