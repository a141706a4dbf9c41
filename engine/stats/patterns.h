/* Comparing sets of levels by their tiles: which small patterns they use, and how much of one is copied from another.
 */
#pragma once

#include "stats/level_text.h"

typedef struct tile_corpus tile_corpus;

tile_corpus *tile_corpus_new(void);

/* Adds a level to those in which copies are looked for. */
void tile_corpus_add(tile_corpus *corpus, const level_text *level);

/* Counts a level's patterns of `size` by `size` tiles. */
void tile_corpus_count_patterns(tile_corpus *corpus, const level_text *level, size_t size);

/* The mean, over both directions, of the KL divergence of the patterns (Lucas and Volz). NaN if either has none. */
double tile_corpus_divergence(const tile_corpus *first, const tile_corpus *second);

typedef struct copying {
    double mean;       /* of each level's longest run of whole columns that the reference has too */
    size_t longest;    /* of those runs */
    size_t worst;      /* the level that has it */
    size_t duplicates; /* levels that are the same as one in the reference */
} copying;

copying tile_corpus_copying(const tile_corpus *corpus, const tile_corpus *reference);

void tile_corpus_free(tile_corpus *corpus);
