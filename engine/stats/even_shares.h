/* Points that fill a space more evenly than chance does: Sobol's sequence, with its binary digits flipped at random. */
#pragma once

#include "base/random.h"

#include <glib.h>

typedef struct even_shares even_shares;

/* `random` must outlast it. Dimensions past the sequence's 40 are simply random. */
even_shares *even_shares_new(size_t dimensions, rng *random);

/* For each dimension, a share from 0 up to but not including 1. */
void even_shares_next(even_shares *sequence, double *shares);

void even_shares_free(even_shares *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(even_shares, even_shares_free)
