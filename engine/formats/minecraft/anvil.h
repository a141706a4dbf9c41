/* One chunk of a region file, in any layout from Minecraft 1.2 on. */
#pragma once

#include "formats/minecraft/block_states.h"
#include "voxel/chunk.h"

typedef enum chunk_state { CHUNK_FINISHED, CHUNK_UNFINISHED, CHUNK_NOT_TERRAIN, CHUNK_DAMAGED } chunk_state;

/* Sets the x and z of `corner`, unless it is not terrain. An error goes with CHUNK_DAMAGED. */
chunk_state anvil_inspect(nbt root, place *corner, GError **error);

/* Fills in the volume's height and its blocks, which are for g_free even after an error. */
bool anvil_decode(nbt root, palette *palette, numeric_ids *ids, volume *volume, GError **error);
