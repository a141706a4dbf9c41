#include "formats/levels/solidity.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/levels/layers.h"
#include "model/description.h"

#include <string.h>

enum { MOST_TILES_LISTED = 30 };

/* A character means different things in different games (# is a ladder in Lode Runner), so a convention applies only
 * if the levels use its background tile and nothing that it does not know. */
static const struct convention {
    const char *name;
    const char *background;
    const char *solid, *open;
    const char *hazards, *ledges;
} CONVENTIONS[] = {
    {"Mario levels", "-", "X#SCUL?@Q!DtT<>[]*Bb", "-o|%MF12gEGkKrRyY", "gEGkKrRyYTB*", "%"},
    {"dungeon maps", ".", "#", ". SE@<>+"},
    {"dungeon maps", " ", "#", ". SE@<>+"},
    {"dungeon maps", "#", "#", "SE@<>+"},
    {"maps of ones and zeros", "0", "1", "0"},
};

static tile_kind *own_tiles(level_set *set, int *count)
{
    *count = set->tile_count - LEGEND_FIRST_OWN_TILE;
    return set->legend.tiles + LEGEND_FIRST_OWN_TILE;
}

static bool is_one_of(const tile_kind *tile, const char *characters)
{
    return characters && g_utf8_strlen(tile->name, -1) == 1 && strstr(characters, tile->name);
}

static char *list_tiles(level_set *set, bool solid)
{
    int count;
    const tile_kind *tiles = own_tiles(set, &count);
    GString *list = g_string_new("");
    int found = 0;
    for (int i = 0; i < count; i++)
        if (tiles[i].solid == solid && found++ < MOST_TILES_LISTED)
            g_string_append_printf(list, "%s%s", list->len ? " " : "",
                                   g_str_equal(tiles[i].name, " ") ? "space" : tiles[i].name);
    if (found > MOST_TILES_LISTED)
        g_string_append_printf(list, " and %d more", found - MOST_TILES_LISTED);
    return g_string_free(list->len ? list : g_string_append(list, "none"), false);
}

static bool lists_names(level_set *set, const char *option)
{
    int count;
    const tile_kind *tiles = own_tiles(set, &count);
    bool lists = set->has_named_tiles;
    for (int i = 0; i < count; i++)
        lists = lists || (g_utf8_strlen(tiles[i].name, -1) > 1 && named_tile_is_listed(option, tiles[i].name));
    return lists;
}

/* "X#?" for tiles of one character; "wall,rock" for tiles with longer names. A legend may give characters names. */
static bool apply_option(level_set *set, const char *option, GError **error)
{
    int count;
    tile_kind *tiles = own_tiles(set, &count);
    bool all_characters = !lists_names(set, option);
    bool any = false;
    for (int i = 0; i < count; i++) {
        tiles[i].solid = all_characters ? g_utf8_strchr(option, -1, tiles[i].glyph) != NULL
                                        : named_tile_is_listed(option, tiles[i].name) ||
                                              g_str_equal(tiles[i].name, OTHER_SOLID_TILE_NAME);
        any = any || tiles[i].solid;
    }
    if (any || !*option)
        return true;
    g_autofree char *all = list_tiles(set, false);
    return fail(error, ERROR_INPUT, "The levels have none of the solid tiles \"%s\". Their tiles are: %s", option, all);
}

static bool has_tag(const json_t *tags, const char *wanted)
{
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const char *tag = json_string_value(json_array_get(tags, i));
        if (tag && g_ascii_strcasecmp(tag, wanted) == 0)
            return true;
    }
    return false;
}

/* Two exports of one game may each list only the tiles that they use. */
static bool agree(json_t *one, const json_t *other)
{
    const char *glyph;
    json_t *tags;
    json_object_foreach(one, glyph, tags)
        if (json_object_get(other, glyph) && !json_equal(json_object_get(other, glyph), tags))
            return false;
    return true;
}

/* Finds {"tiles": {"X": ["solid", "ground"], ...}}, to which an export adds "names" and "colours". A legend that cannot
 * be read must not be passed over for a guess. */
static bool find_legend(const bundle *files, const bundle_file **found, json_t **legend, GError **error)
{
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (!name_has_ending(file->name, ".json"))
            continue;
        g_autofree char *text = text_decode(file->bytes, NULL);
        if (!text || !strstr(text, "\"tiles\"") || level_format_exists_for(file))
            continue;
        json_auto_t *json = json_parse(text, strlen(text), file->name, error);
        json_t *tiles = json_object_get(json, "tiles");
        if (!json)
            return false;
        /* An old Tiled tileset has "tiles" too, with an object for each. */
        if (!json_is_array(json_object_iter_value(json_object_iter(tiles))))
            continue;
        if (*found && (!agree(tiles, json_object_get(*legend, "tiles")) ||
                       !agree(json_object_get(json, "names"), json_object_get(*legend, "names"))))
            return fail(error, ERROR_INPUT, "%s and %s are different legends. Open one game's levels at a time.",
                        (*found)->name, file->name);
        *found = file;
        *legend = *legend ? *legend : json_object();
        json_object_update_recursive(*legend, json);
    }
    return true;
}

static void apply_legend(level_set *set, const char *file_name, const json_t *legend, json_t *description)
{
    int count;
    tile_kind *tiles = own_tiles(set, &count);
    for (int i = 0; i < count; i++) {
        const json_t *own = json_object_get(json_object_get(legend, "tiles"), tiles[i].name);
        tiles[i].solid = has_tag(own, "solid");
        tiles[i].is_hazard = has_tag(own, "enemy") || has_tag(own, "hazard") || has_tag(own, "damaging");
        tiles[i].is_ledge = has_tag(own, "solidtop");
        set->is_side_on |= has_tag(own, "ground");
        if (!own)
            description_add_note(description, "%s does not list the tile \"%s\", which was taken as open.", file_name,
                                 tiles[i].name);
        const char *colour = json_get_text(json_object_get(legend, "colours"), tiles[i].name, "");
        if (*colour == '#')
            tiles[i].colour = (uint32_t)strtoul(colour + 1, NULL, 16);
        const char *name = json_get_text(json_object_get(legend, "names"), tiles[i].name, "");
        if (*name && strlen(name) < sizeof tiles[i].name)
            g_strlcpy(tiles[i].name, name, sizeof tiles[i].name);
    }
}

static bool apply_convention(level_set *set, const struct convention *convention)
{
    int count;
    tile_kind *tiles = own_tiles(set, &count);
    if (!g_hash_table_contains(set->tiles_by_name, convention->background))
        return false;
    for (int i = 0; i < count; i++)
        if (!is_one_of(&tiles[i], convention->solid) && !is_one_of(&tiles[i], convention->open))
            return false;
    for (int i = 0; i < count; i++) {
        tiles[i].solid = is_one_of(&tiles[i], convention->solid);
        tiles[i].is_hazard = is_one_of(&tiles[i], convention->hazards);
        tiles[i].is_ledge = is_one_of(&tiles[i], convention->ledges);
    }
    set->is_side_on = convention->ledges != NULL;
    return true;
}

static bool guess(level_set *set, json_t *description)
{
    if (set->solid_reason && !set->lacks_solidity) {
        description_add_note(description, "%s (the option \"solid\" changes this).", set->solid_reason);
        return true;
    }
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < set->tile_count; tile++)
        set->legend.tiles[tile].solid = false;
    for (size_t i = 0; !set->has_named_tiles && i < G_N_ELEMENTS(CONVENTIONS); i++)
        if (apply_convention(set, &CONVENTIONS[i])) {
            g_autofree char *solid = list_tiles(set, true);
            description_add_note(description,
                                 "There is no legend, so these were read as %s, with the solid tiles assumed to be: %s "
                                 "(the option \"solid\" changes this).",
                                 CONVENTIONS[i].name, solid);
            return true;
        }
    g_autofree char *all = list_tiles(set, false);
    description_add_note(description,
                         "There is no legend, and the tiles follow no plain convention. To measure density and the "
                         "like, say which are solid with the option \"solid\". The tiles are: %s",
                         all);
    return false;
}

static bool infer(level_set *set, const bundle *files, json_t *description, bool *known, GError **error)
{
    const bundle_file *legend_file = NULL;
    json_auto_t *legend = NULL;
    if (!find_legend(files, &legend_file, &legend, error))
        return false;
    if (legend)
        apply_legend(set, legend_file->name, legend, description);
    else
        *known = guess(set, description);
    return true;
}

bool solidity_decide(level_set *set, const bundle *files, json_t *description, bool *known, GError **error)
{
    *known = true;
    const char *option = json_get_text(files->options, "solid", NULL);
    if (!option)
        return infer(set, files, description, known, error);
    /* The option says only what is solid, so hazards and ledges still come from a legend or a convention. */
    json_auto_t *unheard = description_begin("");
    infer(set, files, unheard, &(bool){false}, NULL);
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < set->tile_count; tile++)
        set->legend.tiles[tile].solid = false;
    for (const char *each = lists_names(set, option) ? "" : option; *each; each = g_utf8_next_char(each)) {
        g_autofree char *name = g_utf8_substring(each, 0, 1);
        if (*each != ',' && !g_hash_table_contains(set->tiles_by_name, name))
            description_add_note(description, "No level has the solid tile %s.", name);
    }
    return apply_option(set, option, error);
}
