/* The kinds of block in a world, and what each is to a player. engine/data/blocks.txt decides, unless the user has. */
#pragma once

#include "base/json.h"

#include <stdint.h>

enum { BLOCK_AIR = 0, PALETTE_MAX_KINDS = 1 << 13 };

typedef enum block_trait { BLOCK_TRANSPARENT = 1, BLOCK_PASSABLE = 2, BLOCK_STANDABLE = 4 } block_trait;

typedef struct block_kind {
    int number;
    char *name;  /* the file's own: minecraft:stone, or 1 */
    char *alias; /* what the rules know it by: stone */
    uint32_t colour;
    bool is_known;
} block_kind;

/* Kind 0 is air, under any of its names. */
typedef struct palette {
    GPtrArray *kinds;
    GHashTable *by_name;
    json_t *choices; /* the user's: {pattern: traits} */
    uint8_t traits[PALETTE_MAX_KINDS];
} palette;

/* `choices` may be NULL. */
palette *palette_new(const json_t *choices, GError **error);

/* The kind of this name, which is added if it is new. A state in brackets is ignored. Gives -1 if there is no room. */
int palette_kind(palette *palette, const char *name, size_t length, GError **error);

/* The same for a numeric id, from before Minecraft 1.13. `name`, if not NULL, is what the file says that it means. */
int palette_numbered_kind(palette *palette, int id, const char *name, GError **error);

/* The same for a kind that the table has no say in, such as a grid's tile. */
int palette_define(palette *palette, const char *name, unsigned traits, uint32_t colour, GError **error);

static inline const block_kind *palette_at(const palette *palette, size_t kind)
{
    return palette->kinds->pdata[kind];
}

/* {name, alias, colour, known, transparent, passable, standable} */
json_t *palette_kind_to_json(const palette *palette, size_t kind);

void palette_free(palette *palette);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(palette, palette_free)
