/* Writing new tiles into one layer of a Tiled map. The other layers, the objects and the tilesets stay, and so do the
 * flips of the cells that did not change. The layer's cells are written as plain numbers, whatever their encoding was.
 */
#pragma once

#include "formats/levels/level.h"

/* `map` is the level's file as it was parsed, and `layer` is the part of it that the level came from. Among the
 * tiles, RF_FLOOR is an empty cell and RF_WALL is `wall_id`. */
GBytes *tiled_rewrite(json_t *map, json_t *layer, const level *level, const uint8_t *tiles, uint32_t wall_id,
                      GError **error);
