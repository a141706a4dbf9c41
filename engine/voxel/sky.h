/* The sky: the shell of cells at the edge of sight. A beam that nothing stops sees every shell cell whose slopes it
 * holds, so what it adds to an isovist is a range sum in two dimensions. By symmetry, one quarter of one pyramid's
 * shell serves for all of it. */
#pragma once

#include "voxel/beam.h"

#include <glib.h>

typedef struct sky sky;

sky *sky_new(int radius);

/* Adds the shell cells within these beams, which do not overlap. The offsets are {layer, across, along}. */
void sky_add_beams(const sky *sky, const beam *beams, size_t count, radials *sums);

void sky_free(sky *sky);
