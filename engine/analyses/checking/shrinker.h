/* Making a case as plain as it can be, and finding where in the settings it breaks. */
#pragma once

#include "analyses/checking/checker.h"

typedef struct shrinker {
    const checker *checker;
    const requirement *requirement;
    size_t samples_left;
    GError *error; /* once there is one, nothing more is made */
} shrinker;

shrinker shrinker_new(const checker *checker, const requirement *requirement);

/* Puts back as many parameters as it can, and brings the rest nearer to their defaults or, for a size, nearer to the
 * least. */
void shrinker_shrink(shrinker *shrinker, trial *broken);

/* Lowers every size. Gives whether any could be lowered. */
bool shrinker_make_small(shrinker *shrinker, trial *broken);

/* How many of this many seeds break at these settings. They are seeds that shrinking never tries. */
size_t shrinker_count_breaks(shrinker *shrinker, const settings *chosen, size_t seeds);

/* "w is at most 20 and water is at least 0.9", for a case that has been shrunk. It is empty if no parameter differs. */
char *shrinker_describe_region(shrinker *shrinker, const trial *broken);
