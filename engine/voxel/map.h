/* A world seen from above, drawn a chunk at a time. */
#pragma once

#include "voxel/chunk.h"

enum { MAP_MAX_SIDE = 1024 };

/* A pixel covers `step` columns each way, from the box's low corner. */
typedef struct map_frame {
    box box;
    int step, width, height;
} map_frame;

map_frame map_frame_of(box box);

typedef struct world_map world_map;

/* Whatever is above the box is cut away. */
world_map *world_map_new(box box, const palette *palette);

/* A chunk_visitor. */
bool world_map_add(chunk *chunk, void *map, GError **error);

/* {box, step, width, height, pixels}, with the pixels as in a picture of the kind "image". */
json_t *world_map_to_json(const world_map *map);

void world_map_free(world_map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(world_map, world_map_free)
