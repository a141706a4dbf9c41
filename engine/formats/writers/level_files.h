/* A sample's picture as a level file. */
#pragma once

#include "model/bundle.h"

/* The tile property in which a written Tiled map keeps a tile's name, so that it reads back the same. */
#define TILED_NAME_PROPERTY "rangefinder_name"

/* The keyword of the text in which a written PNG keeps {columns, tiles: {colour: {name, solid, hazard, ledge}}}. */
#define PNG_LEGEND_KEYWORD "Rangefinder level"

/* "txt", "png", "tmx" and "tmj", then NULL. Each is also the file's ending. */
extern const char *const LEVEL_FILE_TYPES[];

GBytes *level_write(const json_t *picture, const char *type, GError **error);

/* Text has no room for what its characters are, so that goes in a file beside it. This adds a picture's tiles to that
 * file's JSON, which is a VGLC legend with "names" and "colours" too. */
void level_add_to_legend(const json_t *picture, bool is_side_on, json_t *legend);

/* A map in JSON has no room for its tiles' images either. This adds those whose paths are not yet in the set. */
void level_add_tile_images(const json_t *picture, GHashTable *paths, bundle *files);

/* {name, base64} */
json_t *file_to_answer(const char *name, GBytes *bytes);
