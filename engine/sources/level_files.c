/* A set of level files as a source: a row for each level. */
#include "base/error.h"
#include "formats/levels/grimrock/dungeon.h"
#include "formats/levels/solidity.h"
#include "grid/metrics.h"
#include "sources/level_maps.h"
#include "sources/levels_or_table.h"
#include "sources/metric_tables.h"
#include "sources/source.h"
#include "sources/unread_files.h"

enum { MOST_PROBLEMS_LISTED = 20, MOST_NUMBERS = 500 };

typedef struct level_files {
    source source;
    level_set set;
    bundle *files;
    GPtrArray *number_names; /* of the source's own metrics */
} level_files;

static content make(source *source, rf_sample *sample, const double *settings)
{
    const level *level = ((level_files *)source)->set.levels->pdata[sample->seed.number - 1];
    return (content){&GRID_CONTENT,
                     grid_from_tiles(&sample->arena, &source->legend, level->width, level->height, level->tiles)};
}

static json_t *call(source *source, const char *name, const json_t *arguments, GError **error)
{
    level_files *opened = (level_files *)source;
    return level_maps_call(&opened->set, opened->files, !source->solidity_unknown, name, arguments, error);
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    const level_files *opened = (level_files *)source;
    const level *level = opened->set.levels->pdata[sample->seed.number - 1];
    return json_get_number(level->numbers, opened->number_names->pdata[metric], NAN);
}

static const source_methods METHODS = {.make = make, .measure = measure, .call = call};

/* A file of a less sure format than the first level's, with none of the tiles so far, is some other data. */
static bool read_if_alike(level_set *set, const bundle *files, const bundle_file *file, GError **error)
{
    level_set_state before = level_set_save(set);
    if (!level_set_read(set, files, file, error))
        return false;
    if (before.levels == 0 || before.tiles == set->tile_count)
        return true;
    for (guint i = before.levels; i < set->levels->len; i++) {
        const level *added = set->levels->pdata[i];
        for (int cell = 0; cell < added->width * added->height; cell++)
            if (added->tiles[cell] < before.tiles)
                return true;
    }
    if (level_format_of(file)->rank == level_format_of(((level *)set->levels->pdata[0])->file)->rank)
        return true;
    level_set_restore(set, before);
    return fail(error, ERROR_INPUT, "it has none of the other levels' tiles, so open it by itself");
}

/* One broken file is reported, and the rest load. */
static bool read_files(level_set *set, const bundle *files, json_t *description, GError **error)
{
    size_t problems = 0;
    g_autofree char *first_problem = NULL;
    g_autoptr(GPtrArray) found = level_files_among(files);
    for (guint i = 0; i < found->len; i++) {
        const bundle_file *file = found->pdata[i];
        g_autoptr(GError) problem = NULL;
        if (read_if_alike(set, files, file, &problem))
            continue;
        if (problems++ == 0)
            first_problem = g_strdup_printf("%s cannot be read: %s.", file->name, problem->message);
        if (problems <= MOST_PROBLEMS_LISTED)
            description_add_note(description, "%s was left out: %s.", file->name, problem->message);
    }
    if (problems > MOST_PROBLEMS_LISTED)
        description_add_note(description, "%zu more files were left out.", problems - MOST_PROBLEMS_LISTED);
    unread_files_note(files, found, description);
    return set->levels->len > 0 ||
           fail(error, ERROR_INPUT, "%s", first_problem ? first_problem : "There are no levels.");
}

static json_t *describe_level(const level *level, const legend *legend)
{
    size_t counts[LEGEND_TILES] = {0};
    /* Counting runs is several times as fast as counting cells, which all wait on the same counter. */
    for (int first = 0, end = 0, cells = level->width * level->height; first < cells; first = end) {
        while (end < cells && level->tiles[end] == level->tiles[first])
            end++;
        counts[level->tiles[first]] += (size_t)(end - first);
    }
    json_t *tiles = json_object();
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (counts[tile] > 0)
            json_object_set_new(tiles, legend->tiles[tile].name, json_integer((json_int_t)counts[tile]));
    return json_pack("{s:o, s:[i, i], s:o}", "name", json_text(level->name), "size", level->width, level->height,
                     "tiles", tiles);
}

static void describe_reading(const level_set *set, json_t *description)
{
    const char *text;
    json_t *unused;
    size_t notes = 0;
    json_object_foreach(set->notes, text, unused)
        if (notes++ < MOST_PROBLEMS_LISTED)
            description_add_note(description, "%s", text);
    if (notes > MOST_PROBLEMS_LISTED)
        description_add_note(description, "There are %zu more notes like these.", notes - MOST_PROBLEMS_LISTED);
    json_t *layers = json_array();
    json_object_foreach(set->layers, text, unused)
        json_array_append_new(layers, json_string(text));
    json_object_set_new(description, "layers", layers);
    if (set->is_side_on)
        json_object_set_new(description, "side_on", json_true());
}

static bool is_measured(const char *name)
{
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++)
        if (g_ascii_strcasecmp(each->about.name, name) == 0)
            return true;
    return g_str_has_prefix(name, "share_");
}

/* The numbers that a file gives beside its levels are metrics, as they would be in a table. */
static void describe_numbers(level_files *opened)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    opened->number_names = g_ptr_array_new();
    for (guint i = 0; i < opened->set.levels->len; i++) {
        const char *name;
        json_t *unused;
        json_object_foreach(((level *)opened->set.levels->pdata[i])->numbers, name, unused) {
            if (!*name || opened->number_names->len == MOST_NUMBERS || !g_hash_table_add(seen, (char *)name))
                continue;
            g_ptr_array_add(opened->number_names, (char *)name);
            g_autofree char *own = g_strconcat(is_measured(name) ? "table_" : "", name, NULL);
            metric_tables_describe(opened->source.description,
                                   (metric){own, "Given beside each level.", NAN, NAN, !is_measured(name)});
        }
    }
    if (opened->number_names->len == MOST_NUMBERS)
        description_add_note(opened->source.description, "Only the first %d numbers beside the levels were read.",
                             MOST_NUMBERS);
}

static source *open_files(bundle *files, GError **error)
{
    level_files *opened = g_new(level_files, 1);
    source *source = &opened->source;
    source_init(source, &METHODS, "grid");
    level_set_init(&opened->set);
    opened->files = files;
    bool solidity_known = false;
    if (!read_files(&opened->set, files, source->description, error) ||
        !solidity_decide(&opened->set, files, source->description, &solidity_known, error) ||
        !levels_or_table_explain(files, source->description, error))
        return NULL;
    source->solidity_unknown = !solidity_known;
    source->legend = opened->set.legend;
    *source->legend.tiles[RF_FLOOR].name = *source->legend.tiles[RF_WALL].name = '\0';
    describe_reading(&opened->set, source->description);
    describe_numbers(opened);

    json_t *items = json_array();
    for (guint i = 0; i < opened->set.levels->len; i++)
        json_array_append_new(items, describe_level(opened->set.levels->pdata[i], &source->legend));
    json_object_set_new(source->description, "rows", json_integer(opened->set.levels->len));
    json_object_set_new(source->description, "items", items);
    return source;
}

const source_kind LEVEL_FILES_KIND = {"levels", files_are_levels, open_files};

static bool claims_dungeon(const bundle *files)
{
    for (guint i = 0; i < files->files->len; i++)
        if (dungeon_claims(bundle_file_at(files, i)))
            return true;
    return false;
}

/* A Grimrock dungeon is written in Lua, and so must be claimed before it is taken for a generator. */
const source_kind DUNGEON_FILES_KIND = {"levels", claims_dungeon, open_files};
