/* What the readers of editors' maps share: choosing a layer, and tiles that have numbers or names, not characters. */
#pragma once

#include "formats/levels/level.h"

/* The tile that stands for an empty cell. */
#define EMPTY_TILE_NAME "0"

/* Where a set has more tiles than a legend holds, the rest become these two. */
#define OTHER_OPEN_TILE_NAME "other"
#define OTHER_SOLID_TILE_NAME "other_solid"

/* The position of the layer that the option "layer" names, or else of the first that is named for collisions, or else
 * `otherwise`. The names are remembered in the set, for a person to choose from. Gives -1 on an error. */
int layers_choose(level_set *set, const bundle *files, const GPtrArray *names, guint otherwise, GError **error);

/* Whether a layer's or a property's name says that it blocks the way. */
bool name_suggests_solid(const char *name);

/* Whether the option "solid", as names between commas, lists this tile. "filled" is every tile but the empty one. */
bool named_tile_is_listed(const char *option, const char *name);

typedef struct named_tile {
    const char *name;
    bool seems_solid;
    uint32_t colour;
    bool is_hazard, is_ledge; /* it is known to be; a name may show a hazard too */
} named_tile;

/* From {name, solid, hazard, ledge}, any of which may be missing. */
named_tile named_tile_from_json(const json_t *facts, const char *name, uint32_t colour);

/* As level_set_tile, but it never fails. A name that is solid in one file and open in another becomes two tiles. */
uint8_t level_set_named_tile(level_set *set, const bundle *files, named_tile tile);

/* Records why a file's tiles seem solid or, with NULL, that nothing in it says. */
void level_set_explain_solidity(level_set *set, const char *reason);

/* The file that `path`, as written in `from`, points to; or NULL. */
const bundle_file *file_referred_to(const bundle *files, const bundle_file *from, const char *path);

bool file_contains(const bundle_file *file, const char *text);

/* A file's JSON, in any encoding. */
json_t *file_to_json(const bundle_file *file, GError **error);
