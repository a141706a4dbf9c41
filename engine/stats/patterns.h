/* Comparing sets of levels by their tiles: which small patterns they use, and how much of one is copied from another.
 */
#pragma once

#include "formats/writers/drawing.h"

typedef struct tile_corpus tile_corpus;

tile_corpus *tile_corpus_new(void);

/* Two sets' tiles are the same if their names are or, `by_glyph`, if their characters are. */
void tile_corpus_add(tile_corpus *corpus, const drawing *level, bool by_glyph);

/* The mean, over both directions, of the KL divergence of the 2 by 2 patterns (Lucas and Volz). */
double tile_corpus_divergence(const tile_corpus *first, const tile_corpus *second);

typedef struct copying {
    double mean;       /* of each level's longest run of whole columns that the reference has too */
    size_t longest;    /* of those runs */
    size_t worst;      /* the level that has it */
    size_t duplicates; /* levels that are the same as one in the reference */
} copying;

copying tile_corpus_copying(const tile_corpus *corpus, const tile_corpus *reference);

void tile_corpus_free(tile_corpus *corpus);
