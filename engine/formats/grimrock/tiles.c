/* The standard tiles are defined inside the game, and a mod's own in other files. */
#include "formats/grimrock/dungeon.h"
#include "formats/layers.h"

#include <string.h>

#define THEMES "(dungeon|castle|tomb|mine|forest|beach|swamp)"

static const char STANDARD[] = "^" THEMES "_(wall(_crystal|_grass)?|trees|hedge|trail|underwater|arena_floor|"
                               "floor(_tiles|_crystal|_grass_leaves|_water)?|ground(2|_grass|_stones|_water)?)$";

static bool has_word(const char *name, const char *word)
{
    return strstr(name, word) != NULL;
}

tile_class dungeon_tile_class(const char *name)
{
    if (g_str_equal(name, "void"))
        return TILE_VOID;
    if (has_word(name, "wall") || has_word(name, "trees") || has_word(name, "hedge") || has_word(name, "solid"))
        return TILE_SOLID;
    return has_word(name, "water") || has_word(name, "lava") ? TILE_WATER : TILE_OPEN;
}

uint8_t dungeon_tile(level_set *set, const bundle *files, const char *name)
{
    static const char *const CLASS_NAMES[] = {"open", "water", "solid", "solid"};
    static const uint32_t COLOURS[] = {0xe6dfcd, 0x6fa8cf, 0x3a3d4d, 0x23252e};
    tile_class class = dungeon_tile_class(name);
    if (!g_regex_match_simple(STANDARD, name, 0, 0) && !json_object_get(files->options, "solid"))
        level_set_note(set, "The tile \"%s\" is not a known one, and was assumed to be %s.", name, CLASS_NAMES[class]);
    level_set_explain_solidity(set, "Walls, trees, hedges and the void were taken as solid, by their names");
    return level_set_named_tile(set, files, (named_tile){name, class >= TILE_SOLID, COLOURS[class]});
}
