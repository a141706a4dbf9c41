/* The cells of one of Tiled's layers, in any of its encodings. */
#pragma once

#include "base/json.h"

#include <stdint.h>

/* The four bits above these flip and turn a tile. */
enum { TILED_ID_BITS = 0x0fffffff };

/* A rectangle of global tile ids, with their flips. 0 is empty. */
typedef struct tiled_cells {
    gint64 x, y, width, height;
    uint32_t *ids;
} tiled_cells;

/* The property in which an infinite layer that was written back keeps its size, as "X Y WIDTH HEIGHT". Tiled saves only
 * the chunks that hold tiles, and keeps properties. */
#define TILED_AREA_PROPERTY "rangefinder_area"

/* The layer's property of that name, or NULL. */
json_t *tiled_area_property(const json_t *layer);

/* An infinite layer's chunks are joined, and cut down to the cells that are in use or in that area. */
bool tiled_cells_read(const json_t *layer, tiled_cells *cells, GError **error);

void tiled_cells_clear(tiled_cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tiled_cells, tiled_cells_clear)
