/* A guess at a margin from the settings: a parabola in each number, and an offset for each choice. */
#pragma once

#include "analyses/checking/proposals.h"

typedef struct surrogate surrogate;

/* From points in rising order of margin, of which the first count most. NULL if the space is too large for one. */
surrogate *surrogate_fit(const space *space, const double *const *points, const double *margins, size_t count);

/* It is on a scale of its own, which keeps the margins' order. */
double surrogate_predict(const surrogate *model, const double *values);

/* Moves about `share` of the parameters to where it guesses that the margin is least. */
void surrogate_descend(const surrogate *model, rng *random, double share, double *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(surrogate, g_free)
