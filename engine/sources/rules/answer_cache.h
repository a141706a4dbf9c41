/* Drawing one strip.
 *
 * Strips are proposed from the compatibilities and preferences alone, each with a chance in proportion to its weight,
 * until one is an answer. That is an exact draw. The solver gives the verdicts at first; once a history has cost as
 * much in verdicts as listing its answers would, they are listed and looked up. The verdicts are the same either way.
 * If proposals keep failing, one of the listed answers is picked by weight, which is exact too. There is no
 * inexact way: where both fail, so does the draw. */
#pragma once

#include "sources/rules/ground_program.h"

/* What is known of a strip's answer sets. The first three members are the cache key: all that those depend on. */
typedef struct answer_cache {
    int program_key;
    size_t history_bytes;
    const uint8_t *history;
    double proposals; /* how many different ones there are */
    int verdicts;     /* that the solver has given */
    bool is_listed, has_answer;
    GArray *answers; /* sorted; NULL until they are listed, and if they are too many */
} answer_cache;

/* For a table of answer caches, each with its history in the same allocation. */
GHashTable *answer_caches_new(void);

void answer_cache_list(answer_cache *known, ground_program *program, const strip_slot *slot);
outcome answer_cache_draw(answer_cache *known, ground_program *program, const strip_slot *slot, rng *random,
                          GError **error);
