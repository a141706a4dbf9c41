/* Which place of a changed world is which place of its base. */
#pragma once

#include "voxel/place.h"

enum { NO_PLACE = G_MAXINT32 };

/* Positions in two lists. A place that appeared has no `before`, and one that vanished has no `after`. */
typedef struct pair {
    guint before, after;
} pair;

/* Pairs places one to one: by position first, and then with the nearest that is less than 2 cells away. Gives a pair
 * for each place of the base, in order, and then one for each place that appeared. */
GArray *pair_places(const GArray *before, const GArray *after);
