/* Schematics: Sponge 1 to 3, MCEdit's, structure blocks' and Litematica's. They are told apart by their tags. */
#pragma once

#include "voxel/chunk.h"

enum { SCHEMATIC_MAX_CELLS = 1 << 28, SCHEMATIC_MAX_HEIGHT = 4096, SCHEMATIC_MAX_BYTES = 512 << 20 };

/* Its lowest corner is put at (0, 0, 0). */
bool schematic_read(GBytes *file, const chunk_sink *sink, GError **error);
