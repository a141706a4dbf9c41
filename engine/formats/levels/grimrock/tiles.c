/* The standard tiles are defined inside the game, and a mod's own in other files, which may or may not be here. */
#include "base/names.h"
#include "formats/levels/grimrock/dungeon.h"
#include "formats/levels/layers.h"

#define THEMES "(dungeon|castle|tomb|mine|forest|beach|swamp)"

static const char STANDARD[] = "^void$|^" THEMES "_(wall(_crystal|_grass)?|trees|hedge|trail|underwater|arena_floor|"
                               "floor(_tiles|_crystal|_grass_leaves|_water)?|ground(2|_grass|_stones|_water)?)$";

/* A tile of trees need not be solid itself: it may put a tree on each of its cells. */
#define THICKETS "trees|hedge"

static bool has_word(const char *name, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)s?(?![a-z])", words);
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static tile_class class_by_name(const char *name)
{
    if (g_str_equal(name, "void"))
        return TILE_VOID;
    bool is_solid = has_word(name, "wall|solid|" THICKETS);
    bool is_water = has_word(name, "water|underwater|lava");
    if (is_solid == (is_water || has_word(name, "floor|ground|trail")))
        return TILE_UNKNOWN;
    if (is_solid)
        return TILE_SOLID;
    return is_water ? TILE_WATER : TILE_OPEN;
}

static void add_definition(json_t *defined, const token *brace)
{
    if (token_field(brace, "name")->kind != TOKEN_STRING)
        return;
    g_autofree char *name = token_text(token_field(brace, "name"));
    tile_class class = token_is(token_field(brace, "underwater"), "true") ? TILE_WATER : TILE_OPEN;
    if (token_is(token_field(brace, "solid"), "true") || (class == TILE_OPEN && has_word(name, THICKETS)))
        class = TILE_SOLID;
    json_object_set_new(defined, name, json_integer(class));
}

/* {name: tile_class}, for each defineTile in the Lua files. */
static json_t *find_definitions(level_set *set, const bundle *files)
{
    json_t *defined = json_object();
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (!name_has_ending(file->name, ".lua") || !file_contains(file, "defineTile"))
            continue;
        g_autoptr(GError) problem = NULL;
        g_autoptr(GArray) tokens = tokens_read(file->bytes, &problem);
        if (!tokens)
            level_set_note(set, "The tiles of %s were left out: %s.", file->name, problem->message);
        for (guint place = 0; tokens && place < tokens->len; place++) {
            const token *at = &g_array_index(tokens, token, place);
            if (token_is(at, "defineTile") && token_opens(at + 1))
                add_definition(defined, token_table_argument(at));
        }
    }
    return defined;
}

uint8_t dungeon_tile(level_set *set, const bundle *files, const char *name, tile_class *class)
{
    static const char *const ASSUMED[] = {"open; the map editor locks its cells", "open", "water", "solid", "solid"};
    static const uint32_t COLOURS[] = {0xd9b8d4, 0xe6dfcd, 0x6fa8cf, 0x3a3d4d, 0x23252e};
    if (!set->defined_tiles)
        set->defined_tiles = find_definitions(set, files);
    const json_t *defined = set->defined_tiles;
    *class = (tile_class)json_get_integer(defined, name, class_by_name(name));
    bool is_known = json_object_get(defined, name) || g_regex_match_simple(STANDARD, name, 0, 0);
    if (!is_known && !json_object_get(files->options, "solid"))
        level_set_note(set,
                       "The tile \"%s\" is not a known one, and was assumed to be %s. Add the file that defines it.",
                       name, ASSUMED[*class]);
    level_set_explain_solidity(set, "Walls, trees, hedges and the void were taken as solid");
    return level_set_named_tile(set, files, (named_tile){name, *class >= TILE_SOLID, COLOURS[*class]});
}
