#include "grid/legend.h"

#include "base/json.h"

#include <rangefinder.h>

enum { FIRST_SPARE_GLYPH = 0x100 };

static gunichar default_glyph(int tile)
{
    static const char READABLE[] = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return tile < (int)strlen(READABLE) ? (gunichar)READABLE[tile] : (gunichar)(FIRST_SPARE_GLYPH + tile);
}

const legend *legend_plain(void)
{
    static legend plain;
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        for (int tile = 0; tile < LEGEND_TILES; tile++)
            legend_define(&plain, tile, "", default_glyph(tile), false, TILE_NO_COLOUR);
        legend_define(&plain, RF_FLOOR, "floor", '.', false, TILE_NO_COLOUR);
        legend_define(&plain, RF_WALL, "wall", '#', true, TILE_NO_COLOUR);
        g_once_init_leave(&ready, 1);
    }
    return &plain;
}

static bool sounds_harmful(const char *name)
{
    static const char *const WORDS[] = {"enemy", "hazard", "spike", "lava", "monster"};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strcasestr(name, WORDS[i]))
            return true;
    return false;
}

const char *const LEVEL_ROLE_NAMES[ROLE_COUNT] = {"", "start", "exit", "key", "door"};

level_role role_named(const char *name)
{
    for (level_role role = START_ROLE; role < ROLE_COUNT; role++)
        if (g_ascii_strcasecmp(name, LEVEL_ROLE_NAMES[role]) == 0)
            return role;
    return PLAIN_ROLE;
}

void legend_define(legend *legend, int tile, const char *name, gunichar glyph, bool solid, uint32_t colour)
{
    tile_kind *kind = &legend->tiles[tile];
    *kind = (tile_kind){
        .glyph = glyph, .colour = colour, .solid = solid, .is_hazard = sounds_harmful(name), .role = role_named(name)};
    g_strlcpy(kind->name, name, sizeof kind->name);
}

json_t *legend_tile_to_json(const legend *legend, int tile)
{
    const tile_kind *kind = &legend->tiles[tile];
    char glyph[8] = "";
    g_unichar_to_utf8(kind->glyph, glyph);
    json_t *colour = kind->colour < TILE_NO_COLOUR ? json_sprintf("#%06x", kind->colour) : NULL;
    return json_pack("{s:o, s:o, s:b, s:o*, s:o*, s:o*}", "name", json_text(*kind->name ? kind->name : glyph), "glyph",
                     json_text(glyph), "solid", kind->solid, "colour", colour, "hazard",
                     kind->is_hazard ? json_true() : NULL, "ledge", kind->is_ledge ? json_true() : NULL);
}
