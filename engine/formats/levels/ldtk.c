/* LDtk projects: one IntGrid or Tiles layer of each of their levels. A value is named as the project names it. */
#include "formats/levels/ldtk.h"

#include "base/error.h"
#include "base/names.h"
#include "formats/levels/layers.h"

typedef struct project {
    const bundle *files;
    const bundle_file *file;
    const json_t *json;
    level_set *set;
} project;

static bool claims(const bundle_file *file)
{
    return name_has_ending(file->name, ".ldtk") || name_has_ending(file->name, ".ldtkl");
}

/* Beside NAME.ldtk, LDtk keeps a folder NAME with backups of the project, and its exports for other programs. */
bool ldtk_made(const bundle *files, const bundle_file *file)
{
    static const char *const FOLDERS[] = {"/backups/", "/tiled/", "/simplified/", "/png/"};
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++)
        for (const char *at = file->name; (at = strstr(at, FOLDERS[i])); at++) {
            g_autofree char *project = g_strdup_printf("%.*s.ldtk", (int)(at - file->name), file->name);
            if (bundle_find(files, project))
                return true;
        }
    return false;
}

static const json_t *find_by_number(const json_t *list, const char *key, gint64 number)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_get_integer(json_array_get(list, i), key, -1) == number)
            return json_array_get(list, i);
    return NULL;
}

static bool sounds_open(const char *name)
{
    return g_regex_match_simple(
        "ladder|rope|water|lava|spike|door|floor|coin|empty|^air|^sky|background|^walkable|^passable|^open|^path", name,
        G_REGEX_CASELESS, 0);
}

static const json_t *about_value(const project *project, const json_t *layer, gint64 value)
{
    const json_t *layers = json_object_get(json_object_get(project->json, "defs"), "layers");
    const json_t *definition = find_by_number(layers, "uid", json_get_integer(layer, "layerDefUid", -2));
    return find_by_number(json_object_get(definition, "intGridValues"), "value", value);
}

/* Grass is solid in a platformer. But where it and walls leave no cell open, it is what is walked on. */
static bool is_walls_and_ground(const project *project, const json_t *layer, gint64 *values, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool has_wall = false;
    for (size_t i = 0; i < count; i++) {
        if (!g_hash_table_add(seen, &values[i]))
            continue;
        const char *name = json_get_text(about_value(project, layer, values[i]), "identifier", "");
        if (values[i] == 0 || sounds_open(name))
            return false;
        has_wall |= name_suggests_solid(name);
    }
    return has_wall && g_hash_table_size(seen) > 1;
}

static uint8_t tile_for(const project *project, const json_t *layer, gint64 value, bool only_walls)
{
    const json_t *about = about_value(project, layer, value);
    g_autofree char *number = g_strdup_printf("%ld", value);
    const char *name = json_get_text(about, "identifier", "");
    const char *colour = json_get_text(about, "color", "");
    return level_set_named_tile(
        project->set, project->files,
        (named_tile){*name ? name : number, only_walls ? name_suggests_solid(name) : value != 0 && !sounds_open(name),
                     *colour == '#' ? (uint32_t)strtoul(colour + 1, NULL, 16) : TILE_NO_COLOUR});
}

static const json_t *choose_layer(const project *project, const json_t *level, GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *type = (const char *const[]){"IntGrid", "Tiles", NULL}; *type; type++) {
        size_t index;
        json_t *layer;
        json_array_foreach(json_object_get(level, "layerInstances"), index, layer)
            if (g_str_equal(json_get_text(layer, "__type", ""), *type)) {
                g_ptr_array_add(layers, layer);
                g_ptr_array_add(names, (char *)json_get_text(layer, "__identifier", ""));
            }
    }
    if (layers->len == 0)
        return fail_null(error, ERROR_INPUT, "it has no IntGrid or Tiles layer");
    int chosen = layers_choose(project->set, project->files, names, 0, error);
    return chosen < 0 ? NULL : layers->pdata[chosen];
}

static bool read_values(const json_t *layer, gint64 *values, size_t count, GError **error)
{
    const json_t *list = json_object_get(layer, "intGridCsv");
    if (json_array_size(list) != count)
        return fail(error, ERROR_INPUT, "its layer has %zu cells, but its size needs %zu", json_array_size(list),
                    count);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_integer(json_array_get(list, i)))
            return fail(error, ERROR_INPUT, "its cell %zu is not a whole number", i + 1);
        values[i] = json_integer_value(json_array_get(list, i));
    }
    return true;
}

/* Tile ids count from 0, so one is added to keep 0 for an empty cell. */
static void read_placed_tiles(const json_t *layer, const level *level, gint64 *values)
{
    gint64 side = MAX(json_get_integer(layer, "__gridSize", 1), 1);
    size_t index;
    json_t *tile;
    json_array_foreach(json_object_get(layer, "gridTiles"), index, tile) {
        gint64 x = json_integer_value(json_array_get(json_object_get(tile, "px"), 0)) / side;
        gint64 y = json_integer_value(json_array_get(json_object_get(tile, "px"), 1)) / side;
        if (x >= 0 && x < level->width && y >= 0 && y < level->height)
            values[y * level->width + x] = json_get_integer(tile, "t", 0) + 1;
    }
}

static bool read_layer(const project *project, const json_t *json, const char *name, GError **error)
{
    const json_t *layer = choose_layer(project, json, error);
    level *level = layer ? level_set_add(project->set, name, json_get_integer(layer, "__cWid", 0),
                                         json_get_integer(layer, "__cHei", 0), error)
                         : NULL;
    if (!level)
        return false;
    size_t count = (size_t)level->width * (size_t)level->height;
    g_autofree gint64 *values = g_new0(gint64, count);
    if (g_str_equal(json_get_text(layer, "__type", ""), "Tiles"))
        read_placed_tiles(layer, level, values);
    else if (!read_values(layer, values, count, error))
        return false;
    bool only_walls = is_walls_and_ground(project, layer, values, count);
    if (only_walls && !json_object_get(project->files->options, "solid"))
        level_set_note(project->set,
                       "In a level with no empty cell, only the values named as walls were taken as solid.");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *earlier = g_hash_table_lookup(seen, &values[i]);
        level->tiles[i] = earlier ? *earlier : tile_for(project, layer, values[i], only_walls);
        if (!earlier)
            g_hash_table_insert(seen, &values[i], &level->tiles[i]);
    }
    level_set_explain_solidity(project->set,
                               "Every value but 0, and those named like ladders, water or floor, was taken as solid");
    return true;
}

static bool read_level(const project *project, json_t *entry, const char *name, GError **error)
{
    const char *path = json_get_text(entry, "externalRelPath", NULL);
    if (!path || json_is_array(json_object_get(entry, "layerInstances")))
        return read_layer(project, entry, name, error);
    const bundle_file *file = file_referred_to(project->files, project->file, path);
    if (!file)
        return fail(error, ERROR_INPUT, "it is kept in %s, which is not among the files", path);
    json_auto_t *whole = file_to_json(file, error);
    return whole && read_layer(project, whole, name, error);
}

static json_t *list_levels(json_t *json)
{
    json_t *levels = json_array();
    if (json_object_get(json, "layerInstances"))
        json_array_append(levels, json);
    json_array_extend(levels, json_object_get(json, "levels"));
    size_t index;
    json_t *world;
    json_array_foreach(json_object_get(json, "worlds"), index, world)
        json_array_extend(levels, json_object_get(world, "levels"));
    return levels;
}

/* One broken level is reported, and the rest load. */
static bool read_project(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    /* A level's own file is read through its project, where there is one. */
    if (name_has_ending(file->name, ".ldtkl") && bundle_find_ending(files, ".ldtk"))
        return true;
    json_auto_t *json = file_to_json(file, error);
    if (!json)
        return false;
    json_auto_t *levels = list_levels(json);
    bool is_only_project = name_has_ending(file->name, ".ldtk");
    for (guint i = 0; is_only_project && i < files->files->len; i++) {
        const bundle_file *other = bundle_file_at(files, i);
        is_only_project = other == file || !name_has_ending(other->name, ".ldtk") || ldtk_made(files, other);
    }
    guint levels_before = set->levels->len;
    g_autoptr(GError) problem = NULL;
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const char *identifier = json_get_text(json_array_get(levels, i), "identifier", "Level");
        g_autofree char *name = is_only_project ? g_strdup(identifier) : g_strconcat(file->name, "/", identifier, NULL);
        guint count = set->levels->len;
        g_clear_error(&problem);
        if (read_level(&(project){files, file, json, set}, json_array_get(levels, i), name, &problem))
            continue;
        g_ptr_array_set_size(set->levels, (int)count);
        level_set_note(set, "The level %s of %s was left out: %s.", identifier, file->name, problem->message);
    }
    if (set->levels->len > levels_before)
        return true;
    return problem ? fail(error, ERROR_INPUT, "in its last level, %s", problem->message)
                   : fail(error, ERROR_INPUT, "it has no levels");
}

const level_format LDTK_FORMAT = {claims, read_project};
