/* What each of a source's 256 tiles is: its name, its character, its colour and whether it blocks the way. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { LEGEND_TILES = 256, LEGEND_FIRST_OWN_TILE = 2, TILE_NAME_BYTES = 64, TILE_NO_COLOUR = 0x1000000 };

/* What a tile or a node is for, in finishing a level. */
typedef enum level_role { PLAIN_ROLE, START_ROLE, EXIT_ROLE, KEY_ROLE, DOOR_ROLE, ROLE_COUNT } level_role;

extern const char *const LEVEL_ROLE_NAMES[ROLE_COUNT];

/* The role that goes by this name, in any letter case. */
level_role role_named(const char *name);

typedef struct tile_kind {
    char name[TILE_NAME_BYTES]; /* empty if the source has no such tile */
    gunichar glyph;
    uint32_t colour;     /* 0xRRGGBB, or TILE_NO_COLOUR to let the client choose */
    const char *picture; /* a data URL, which its source keeps; or NULL */
    bool solid;
    bool is_hazard; /* it harms the player */
    bool is_ledge;  /* it is open, but can be stood on */
    uint8_t role;
} tile_kind;

/* Tile 0 is always open and tile 1 always solid, so that a grid of only those two is just its bits. */
typedef struct legend {
    tile_kind tiles[LEGEND_TILES];
    bool has_locked_doors; /* even if no tile is a key */
} legend;

/* Floor and wall. The other tiles are open and unnamed, and each has a character of its own. */
const legend *legend_plain(void);

void legend_define(legend *legend, int tile, const char *name, gunichar glyph, bool solid, uint32_t colour);

/* {name, glyph, solid, colour, hazard, ledge}. The last two are there only if they are true. */
json_t *legend_tile_to_json(const legend *legend, int tile);
