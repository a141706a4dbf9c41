/* A Legend of Grimrock 2 dungeon.lua, as its editor writes it. Everything after a newMap belongs to that level:
 *
 *     newMap{ name = "Tutorial", width = 32, height = 32, tiles = { "dungeon_floor", "dungeon_wall", } }
 *     loadLayer("tiles", { 2,2,1,1, ... })            positions in the level's list of tiles, from 1
 *     spawn("torch_holder",4,11,1,0,"torch_holder_5")  x, y, facing, elevation, id
 */
#pragma once

#include "formats/levels/grimrock/tokens.h"
#include "formats/levels/level.h"

typedef struct dungeon_object {
    char *name;
    rf_point cell;
    int facing; /* north, east, south, west */
} dungeon_object;

typedef struct dungeon_level {
    char *name;
    int line, width, height;
    GPtrArray *tile_names;
    const token *last_tile_name;
    /* A layer's first number. Commas lie between, so cell n is 2n tokens on. NULL if the level lacks the layer. */
    const token *tiles, *elevations;
    GArray *objects; /* of dungeon_object */
} dungeon_level;

typedef struct dungeon_arrival {
    int level; /* from 1 */
    rf_point cell;
} dungeon_arrival;

/* It points into the file's bytes. */
typedef struct dungeon {
    GArray *tokens;
    GArray *levels;   /* of dungeon_level */
    GArray *arrivals; /* of dungeon_arrival: where teleporters and redirected stairs lead */
} dungeon;

bool dungeon_claims(const bundle_file *file);
bool dungeon_parse(dungeon *parsed, GBytes *bytes, GError **error);

static inline const token *layer_token(const token *layer, int cell)
{
    return layer + 2 * cell;
}

int layer_value(const token *layer, int cell);

void dungeon_clear(dungeon *dungeon);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(dungeon, dungeon_clear)

/* From tiles.c. The dungeon does not say what its tiles are. One that nothing tells of is taken as open. */
typedef enum tile_class { TILE_UNKNOWN, TILE_OPEN, TILE_WATER, TILE_SOLID, TILE_VOID } tile_class;

/* The set's tile of this name, and its class. Whatever was assumed of it is noted. */
uint8_t dungeon_tile(level_set *set, const bundle *files, const char *name, tile_class *class);

/* From marks.c: the level_marks of each cell, for g_free. `number` counts from 1, and `classes` has one for each tile
 * in that level's list. */
uint8_t *dungeon_marks(const dungeon *dungeon, int number, const tile_class *classes);
