/* The part of a comparison that looks at levels' tiles, and not at their metrics. */
#pragma once

#include "analyses/analysis.h"
#include "stats/cloud.h"
#include "stats/patterns.h"

/* Zeroed, it is empty. */
typedef struct tile_sample {
    tile_corpus *corpus;
    GArray *rows; /* size_t: the table's row for each level */
} tile_sample;

/* Takes as many of the cloud's rows as the option "levels" says. It stays empty if the source has no grids. */
bool tile_sample_take(tile_sample *sample, const study *study, const subject *subject, batch *rows, const cloud *cloud,
                      GError **error);

/* If both have levels, adds {tile_divergence, mean_copy, longest_copy, longest_copy_row, duplicates, levels} to `pair`.
 * Copying is of the second from the first. */
void tile_sample_compare(const tile_sample *first, const tile_sample *second, json_t *pair);

void tile_sample_clear(tile_sample *sample);
