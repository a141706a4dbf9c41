/* A grid as a level to be finished. Its places are the open cells, and those with roles, in reading order. */
#pragma once

#include "content/playthrough.h"

bool legend_is_playable(const legend *legend);
playthrough *grid_playthrough(rf_sample *sample, const rf_grid *grid);

/* Adds to the grid's picture `solution`, the cells of a shortest way, and `unreachable`, a first cell and a count for
 * each run of them. Cells are numbered in reading order. */
void grid_playthrough_mark(rf_sample *sample, const rf_grid *grid, json_t *picture);
