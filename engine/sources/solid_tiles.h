/* The option "solid" on a generator of grids. The generator, and its own metrics, go on seeing the grid that it made;
 * everything else gets a copy under another legend. */
#pragma once

#include "sources/source.h"

typedef struct solid_tiles solid_tiles;

/* Sets the source's `solid_tiles`, unless there is no option, the source is not a generator of grids, or the option
 * names none of its tiles. */
void solid_tiles_apply(source *source, const char *option);

const legend *solid_tiles_legend(const solid_tiles *solid);
const rf_grid *solid_tiles_convert(const solid_tiles *solid, const rf_grid *grid);
