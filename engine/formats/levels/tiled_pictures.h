/* What a Tiled map's tiles look like, where their tilesets' images are among the files. */
#pragma once

#include "formats/levels/level.h"

typedef struct tileset {
    gint64 first_id;
    json_t *json;
    const bundle_file *file; /* that its paths start from */
} tileset;

/* Gives the tile its picture, and the mean of that as its colour. `tilesets` is an array of them. */
void tiled_picture_add(level_set *set, const bundle *files, const GArray *tilesets, uint32_t id, tile_kind *tile);
