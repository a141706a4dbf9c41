#include "formats/levels/layers.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

#include <string.h>

enum { RESERVED_TILES = 2 };

bool name_suggests_solid(const char *name)
{
    return g_regex_match_simple(
        "^(is[ _]?)?(collision|collide|collidable|solid|wall|blocked|obstacle)(s|r|rs)?([ _]?(layer|\\d+))?$", name,
        G_REGEX_CASELESS, 0);
}

int layers_choose(level_set *set, const bundle *files, const GPtrArray *names, guint otherwise, GError **error)
{
    for (guint i = 0; i < names->len; i++)
        json_object_set_new(set->layers, names->pdata[i], json_true());
    const char *asked = json_get_text(files->options, "layer", "");
    if (*asked)
        return names_require(asked, names, "layer", error);
    guint chosen = 0;
    while (chosen < names->len && !name_suggests_solid(names->pdata[chosen]))
        chosen++;
    chosen = chosen < names->len ? chosen : otherwise;
    if (names->len > 1)
        level_set_note(set, "Of several layers, \"%s\" was read (the option \"layer\" changes this).",
                       (const char *)names->pdata[chosen]);
    return (int)chosen;
}

bool named_tile_is_listed(const char *option, const char *name)
{
    g_auto(GStrv) names = g_strsplit(option, ",", -1);
    for (char **each = names; *each; each++)
        if (g_ascii_strcasecmp(g_strstrip(*each), name) == 0 ||
            (g_ascii_strcasecmp(*each, "filled") == 0 && !g_str_equal(name, EMPTY_TILE_NAME)))
            return true;
    return false;
}

named_tile named_tile_from_json(const json_t *facts, const char *name, uint32_t colour)
{
    return (named_tile){json_get_text(facts, "name", name), json_get_flag(facts, "solid"), colour,
                        json_get_flag(facts, "hazard"), json_get_flag(facts, "ledge")};
}

uint8_t level_set_named_tile(level_set *set, const bundle *files, named_tile tile)
{
    set->has_named_tiles = true;
    const char *option = json_get_text(files->options, "solid", NULL);
    const tile_kind *namesake = g_hash_table_lookup(set->tiles_by_name, tile.name);
    g_autofree char *other_name = NULL;
    if (namesake && namesake->solid != tile.seems_solid && !option)
        tile.name = other_name = g_strconcat(tile.name, tile.seems_solid ? "_solid" : "_open", NULL);
    bool is_new = !g_hash_table_contains(set->tiles_by_name, tile.name);
    if (is_new && set->tile_count >= LEGEND_TILES - RESERVED_TILES) {
        bool solid = option ? named_tile_is_listed(option, tile.name) : tile.seems_solid;
        tile = (named_tile){solid ? OTHER_SOLID_TILE_NAME : OTHER_OPEN_TILE_NAME, solid, TILE_NO_COLOUR};
        level_set_note(set, "The levels use more than %d different tiles. The rest are counted as \"%s\" and \"%s\".",
                       LEGEND_TILES - RESERVED_TILES - LEGEND_FIRST_OWN_TILE, OTHER_OPEN_TILE_NAME,
                       OTHER_SOLID_TILE_NAME);
    }
    int position = level_set_tile(set, tile.name, NULL);
    if (position < 0)
        return tile.seems_solid ? RF_WALL : RF_FLOOR;
    tile_kind *kind = &set->legend.tiles[position];
    kind->solid = tile.seems_solid;
    kind->colour = kind->picture ? kind->colour : tile.colour;
    kind->is_hazard |= tile.is_hazard;
    kind->is_ledge |= tile.is_ledge;
    return (uint8_t)position;
}

void level_set_explain_solidity(level_set *set, const char *reason)
{
    if (!reason)
        set->lacks_solidity = true;
    else if (!set->solid_reason)
        set->solid_reason = reason;
}

const bundle_file *file_referred_to(const bundle *files, const bundle_file *from, const char *path)
{
    g_autofree char *joined = g_build_filename("/", from->name, "..", path, NULL);
    g_autofree char *wanted = g_canonicalize_filename(g_strdelimit(joined, "\\", '/'), "/");
    const bundle_file *exact = bundle_find(files, wanted + 1);
    /* Files that were dropped on the page one by one have lost their folders. */
    return exact ? exact : bundle_find(files, strrchr(wanted, '/') + 1);
}

bool file_contains(const bundle_file *file, const char *text)
{
    gsize size;
    const void *bytes = g_bytes_get_data(file->bytes, &size);
    return size > 0 && memmem(bytes, size, text, strlen(text));
}

json_t *file_to_json(const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    return text ? json_parse(text, strlen(text), "it", error) : NULL;
}
