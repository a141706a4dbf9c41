/* Tiled maps, in XML or JSON: one tile layer of each is a level. A tile is named by its global id. */
#include "base/error.h"
#include "base/names.h"
#include "formats/levels/layers.h"
#include "formats/levels/tiled_cells.h"
#include "formats/levels/tiled_pictures.h"
#include "formats/levels/tiled_rewrite.h"
#include "formats/levels/tiled_xml.h"
#include "formats/writers/level_files.h"

static bool claims(const bundle_file *file)
{
    return name_has_ending(file->name, ".tmx") || name_has_ending(file->name, ".tmj") ||
           (name_has_ending(file->name, ".json") && file_contains(file, "\"tilelayer\""));
}

static json_t *parse(const bundle_file *file, GError **error)
{
    bool is_xml = name_has_ending(file->name, ".tmx") || name_has_ending(file->name, ".tsx");
    return is_xml ? tiled_xml_to_json(file, error) : file_to_json(file, error);
}

static bool is_true(const json_t *property)
{
    const char *text = json_get_text(property, "value", "");
    return json_get_flag(property, "value") || json_get_number(property, "value", 0) > 0 ||
           g_ascii_strcasecmp(text, "true") == 0 || g_str_equal(text, "1");
}

/* {name, solid, hazard, ledge}, as far as the tileset says. */
static json_t *facts_of(const json_t *tile)
{
    json_t *facts = json_object();
    if (json_array_size(json_object_get(json_object_get(tile, "objectgroup"), "objects")) > 0)
        json_object_set_new(facts, "solid", json_true());
    size_t index;
    json_t *property;
    json_array_foreach(json_object_get(tile, "properties"), index, property) {
        const char *name = json_get_text(property, "name", "");
        const char *text = json_get_text(property, "value", "");
        if (g_str_equal(name, TILED_NAME_PROPERTY) && *text)
            json_object_set_new(facts, "name", json_string(text));
        else if (name_suggests_solid(name))
            json_object_set_new(facts, "solid", json_boolean(is_true(property)));
        else if (g_str_equal(name, "hazard") || g_str_equal(name, "ledge"))
            json_object_set_new(facts, name, json_boolean(is_true(property)));
    }
    return facts;
}

/* What a map's tilesets say. */
typedef struct tilesets {
    GArray *list;
    json_t *facts; /* by global id */
    bool marks_solids;
} tilesets;

static void tilesets_clear(tilesets *all)
{
    for (guint i = 0; i < all->list->len; i++)
        json_decref(g_array_index(all->list, tileset, i).json);
    g_array_unref(all->list);
    json_decref(all->facts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tilesets, tilesets_clear)

static void read_tileset(level_set *set, const bundle *files, const bundle_file *map, json_t *entry, tilesets *all)
{
    const char *path = json_get_text(entry, "source", NULL);
    const bundle_file *file = path ? file_referred_to(files, map, path) : NULL;
    g_autoptr(GError) problem = NULL;
    tileset read = {json_get_integer(entry, "firstgid", 1), file ? parse(file, &problem) : json_incref(entry),
                    file ? file : map};
    g_array_append_val(all->list, read);
    if (problem)
        level_set_note(set, "The tileset %s was left out: %s.", file->name, problem->message);
    if (path && !file && !json_object_get(files->options, "solid"))
        level_set_note(
            set, "The tileset %s is not among the files, so its pictures, and what it marks as solid, are not known.",
            path);
    size_t index;
    json_t *tile;
    json_array_foreach(json_object_get(read.json, "tiles"), index, tile) {
        json_t *facts = facts_of(tile);
        all->marks_solids = all->marks_solids || json_object_get(facts, "solid");
        g_autofree char *key = g_strdup_printf("%.0f", (double)read.first_id + json_get_number(tile, "id", 0));
        json_object_set_new(all->facts, key, facts);
    }
}

static tilesets read_tilesets(level_set *set, const bundle *files, const bundle_file *file, const json_t *map)
{
    tilesets all = {g_array_new(false, false, sizeof(tileset)), json_object()};
    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(map, "tilesets"), index, entry)
        read_tileset(set, files, file, entry, &all);
    return all;
}

static bool has_solid_tile(const json_t *layer, const tilesets *known)
{
    g_auto(tiled_cells) cells = {0};
    if (!tiled_cells_read(layer, &cells, NULL))
        return false;
    for (gint64 i = 0; i < cells.width * cells.height; i++) {
        if (i > 0 && cells.ids[i] == cells.ids[i - 1])
            continue;
        char id[16];
        g_snprintf(id, sizeof id, "%u", cells.ids[i] & TILED_ID_BITS);
        if (json_get_flag(json_object_get(known->facts, id), "solid"))
            return true;
    }
    return false;
}

static const json_t *choose_layer(level_set *set, const bundle *files, json_t *map, const tilesets *known,
                                  GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, map);
    while (waiting->len > 0) {
        json_t *layer = g_ptr_array_steal_index(waiting, waiting->len - 1);
        const json_t *children = json_object_get(layer, "layers");
        for (size_t i = json_array_size(children); i > 0; i--)
            g_ptr_array_add(waiting, json_array_get(children, i - 1));
        if (g_str_equal(json_get_text(layer, "type", ""), "tilelayer")) {
            g_ptr_array_add(layers, layer);
            g_ptr_array_add(names, (char *)json_get_text(layer, "name", ""));
        }
    }
    if (layers->len == 0)
        return fail_null(error, ERROR_INPUT, "it has no tile layer");
    guint first_solid = 0;
    while (known->marks_solids && layers->len > 1 && first_solid < layers->len &&
           !has_solid_tile(layers->pdata[first_solid], known))
        first_solid++;
    /* With "solid", the tileset's marks do not count. */
    bool is_found = first_solid < layers->len && !json_object_get(files->options, "solid");
    int chosen = layers_choose(set, files, names, is_found ? first_solid : 0, error);
    return chosen < 0 ? NULL : layers->pdata[chosen];
}

static bool has_empty_cell(const tiled_cells *cells)
{
    for (gint64 i = 0; i < cells->width * cells->height; i++)
        if (cells->ids[i] == 0)
            return true;
    return false;
}

static void fill_level(level_set *set, const bundle *files, const tiled_cells *cells, const tilesets *known,
                       bool filled_is_solid, level *level)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);
    for (gint64 i = 0; i < cells->width * cells->height; i++) {
        const uint8_t *earlier = g_hash_table_lookup(seen, &cells->ids[i]);
        if (earlier) {
            level->tiles[i] = *earlier;
            continue;
        }
        char id[16];
        g_snprintf(id, sizeof id, "%u", cells->ids[i]);
        named_tile named = named_tile_from_json(json_object_get(known->facts, id), id, TILE_NO_COLOUR);
        named.seems_solid |= filled_is_solid && cells->ids[i] != 0;
        level->tiles[i] = level_set_named_tile(set, files, named);
        tile_kind *tile = &set->legend.tiles[level->tiles[i]];
        if (!tile->picture && g_str_has_prefix(tile->name, named.name))
            tiled_picture_add(set, files, known->list, cells->ids[i], tile);
        g_hash_table_insert(seen, &cells->ids[i], &level->tiles[i]);
    }
}

static bool read_map(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    json_auto_t *map = parse(file, error);
    g_auto(tilesets) known = read_tilesets(set, files, file, map);
    const json_t *layer = map ? choose_layer(set, files, map, &known, error) : NULL;
    g_auto(tiled_cells) cells = {0};
    if (!layer || !tiled_cells_read(layer, &cells, error))
        return false;
    level *level = level_set_add(set, file->name, cells.width, cells.height, error);
    if (!level)
        return false;

    for (gint64 i = 0; i < cells.width * cells.height; i++)
        cells.ids[i] &= TILED_ID_BITS;
    bool marks_solids = known.marks_solids;
    bool filled_is_solid =
        !marks_solids && (name_suggests_solid(json_get_text(layer, "name", "")) || has_empty_cell(&cells));
    const char *otherwise = filled_is_solid ? "Every cell that holds a tile was taken as solid" : NULL;
    level_set_explain_solidity(set, marks_solids ? "The tileset's properties and collision shapes mark the solid tiles"
                                                 : otherwise);
    fill_level(set, files, &cells, &known, filled_is_solid, level);

    const char *orientation = json_get_text(map, "orientation", "");
    if (g_str_equal(orientation, "hexagonal") || g_str_equal(orientation, "staggered"))
        level_set_note(set, "A %s map was read as a square grid, so its regions and paths are only approximate.",
                       orientation);
    return true;
}

/* A level that has no wall yet is given the tileset's first, where the tileset marks any. */
static uint32_t first_solid_id(const json_t *known)
{
    const char *id;
    json_t *facts;
    json_object_foreach((json_t *)known, id, facts)
        if (json_get_flag(facts, "solid"))
            return (uint32_t)g_ascii_strtoull(id, NULL, 10);
    return 1;
}

static GBytes *rewrite(const bundle *files, level_set *set, const level *level, const uint8_t *tiles, GError **error)
{
    json_auto_t *map = parse(level->file, error);
    g_auto(tilesets) known = read_tilesets(set, files, level->file, map);
    const json_t *layer = map ? choose_layer(set, files, map, &known, error) : NULL;
    return layer ? tiled_rewrite(map, (json_t *)layer, level, tiles, first_solid_id(known.facts), error) : NULL;
}

const level_format TILED_FORMAT = {claims, read_map, .rewrite = rewrite};
