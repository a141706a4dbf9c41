/* A sample's picture as a level file. */
#pragma once

#include "base/json.h"

/* The tile property in which a written Tiled map keeps a tile's name, so that it reads back the same. */
#define TILED_NAME_PROPERTY "rangefinder_name"

/* "txt", "png", "tmx" and "tmj", then NULL. Each is also the file's ending. */
extern const char *const LEVEL_FILE_TYPES[];

GBytes *level_write(const json_t *picture, const char *type, GError **error);

/* {name, base64} */
json_t *file_to_answer(const char *name, GBytes *bytes);
