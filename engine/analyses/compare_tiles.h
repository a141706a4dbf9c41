/* The part of `compare` that looks at levels' tiles. */
#pragma once

#include "analyses/analysis.h"
#include "stats/patterns.h"

enum { MOST_COMPARED_LEVELS = 200000 };

/* The levels of one source. A zeroed one has none, as a source that is not of grids keeps. */
typedef struct tile_sample {
    const study_source *source;
    const batch *batch;
    size_t wanted, among; /* how many rows to take, spread evenly, and of how many */
    size_t eligible;      /* the rows that met the conditions and did not fail */
    GArray *rows;         /* of size_t: each level's */
    tile_corpus *corpus;
    GPtrArray *kept;    /* of level_text, spread evenly; empty unless an option needs whole levels */
    size_t kept_length; /* of them all */
} tile_sample;

/* Tiles are read only where at least two sources have them, or for diversity. The batch must outlast the sample. */
void tile_sample_begin(tile_sample *sample, const study *study, const study_source *source, const batch *rows);

/* Chooses among a table's rows, of which `passes` marks those that meet the conditions. */
void tile_sample_choose(tile_sample *sample, const table *rows, const bool *passes);

/* Makes the chosen rows again, for their tiles. */
bool tile_sample_read(tile_sample *sample, const study *study, tile_alphabet *alphabet, GError **error);

/* Adds the figures on tiles to a pair's, if both have levels. */
void tile_sample_compare(const study *study, const tile_sample *first, const tile_sample *second, json_t *pair);

void tile_sample_clear(tile_sample *sample);
