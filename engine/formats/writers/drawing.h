/* A sample's picture, read back as cells. */
#pragma once

#include "base/json.h"

#include <stdint.h>

typedef struct drawing {
    json_t *legend; /* [{name, glyph, solid, colour}] */
    size_t width, height;
    uint8_t *cells; /* in reading order; positions in the legend */
} drawing;

/* A picture of shapes becomes a cell for each unit, with a tile for each colour; its lines and text are left out. */
bool drawing_from_picture(const json_t *picture, drawing *drawn, GError **error);

void drawing_clear(drawing *drawn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(drawing, drawing_clear)
