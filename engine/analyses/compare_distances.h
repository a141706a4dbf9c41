/* The part of `compare` that measures level against level: a set's diversity, and nearest neighbours. Work is budgeted
 * in steps, never in seconds, so a result repeats. */
#pragma once

#include "analyses/compare_tiles.h"

/* Adds "diversity" to a source's figures, if it was asked for and the source has levels. */
bool distances_add_diversity(const study *study, const tile_sample *sample, json_t *figures, GError **error);

/* Adds "nearest" to a pair's figures, if it was asked for and both have levels. */
bool distances_add_nearest(const study *study, const tile_sample *reference, const tile_sample *sample, json_t *pair,
                           GError **error);

void distances_print(const json_t *result, GString *text);
