/* Walking a grid, a cell at a time. The calls that authors use are in rangefinder.h. */
#pragma once

#include "grid/grid.h"

typedef struct farthest_cell {
    rf_point cell;
    int steps;
} farthest_cell;

/* The open cell that is most steps from `start`, which must be open. The first in reading order wins a tie. */
farthest_cell grid_farthest_from(const rf_grid *grid, rf_point start);
