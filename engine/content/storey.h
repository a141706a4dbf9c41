/* A grid as one storey of blocks. */
#pragma once

#include "toolkit/sample.h"
#include "voxel/chunk.h"

/* The blocks are in the sample's memory. It may call rf_fail. */
volume storey_build(rf_sample *sample, const rf_grid *grid, palette *palette);
