/* The engine's side of rf_voxels, and pictures of blocks:
 *
 *     {kind: "voxels", origin, size, palette: [{name, colour, transparent, passable, ...}], runs, eye}
 *
 * `runs` is base64: a position in the palette and a count, each in two bytes with the low one first, in a volume's
 * order. Position 0 is air. `eye`, if it is there, is a place to mark. */
#pragma once

#include "toolkit/sample.h"
#include "voxel/chunk.h"

enum { VOXELS_MAX_SIDE = 4096, VOXELS_MAX_CELLS = 1 << 27, VOXELS_MAX_KINDS = 256 };

struct rf_voxels {
    rf_sample *sample;
    place size;
    uint8_t *blocks; /* in a volume's order; positions in `names` */
    const char *names[VOXELS_MAX_KINDS];
    int name_count;
};

bool voxels_size_is_allowed(rf_size size);
rf_voxels *voxels_copy(const rf_voxels *world);

/* The block's number, or -1 if these voxels do not have it. */
int voxels_find_block(const rf_voxels *world, const char *name);

/* The blocks are in the sample's memory. It may call rf_fail. */
volume voxels_to_volume(const rf_voxels *voxels, palette *palette);

json_t *voxels_to_picture(const rf_voxels *voxels);
json_t *volume_to_picture(const volume *volume, const palette *palette);
