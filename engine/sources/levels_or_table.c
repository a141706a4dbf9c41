#include "sources/levels_or_table.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/levels/layers.h"
#include "formats/levels/ldtk.h"
#include "formats/levels/separated.h"
#include "formats/levels/text.h"
#include "formats/tables/json_lines.h"
#include "formats/tables/json_table.h"
#include "formats/writers/level_files.h"
#include "model/description.h"

#include <string.h>

/* In a level a few tiles fill many cells, and one of them is the background. */
enum { SMALLEST_SIDE = 3, CELLS_FOR_EACH_TILE = 3, BACKGROUND_ONE_IN = 4 };

typedef enum verdict { ONLY_TABLE, LIKELY_TABLE, EITHER, LIKELY_LEVELS, ONLY_LEVELS } verdict;

static bool is_table_name(const char *name)
{
    return name_has_ending(name, ".csv") || name_has_ending(name, ".tsv") || json_lines_is_name(name);
}

/* Its last line is separated cells, with numbers among them, and it is not a rectangle of tiles. */
static bool is_table_in_text(const bundle_file *file)
{
    static const char ROW[] = "^(?=.*\\S[ \\t,;]+\\S)(.*[ \\t,;])?-?\\d+(\\.\\d+)?(e[-+]?\\d+)?%?([ \\t,;].*)?$";
    static const char FRACTIONS[] = "^(?=.*\\d\\.\\d)([ \\t,;]*(-?\\d+(\\.\\d+)?(e[-+]?\\d+)?|nan)(?=[ \\t,;]|$))+$";
    /* Its first rows are fractions, and not walls of ones and zeros about a floor of dots. */
    static const char ONE_COLUMN[] = "\\A(.*[a-z].*\\n)?(?=.*\\n?.*[2-9])(-?\\d+\\.\\d+(e[-+]?\\d+)?(\\n|\\z)){2}";
    if (!text_level_is_name(file->name) && !name_has_ending(file->name, ".dat"))
        return false;
    g_autofree char *text = text_decode(file->bytes, NULL);
    const char *last = text ? strrchr(g_strchomp(text), '\n') : NULL;
    if (last && g_regex_match_simple(ONE_COLUMN, text, G_REGEX_CASELESS, 0))
        return true;
    if (!last || !g_regex_match_simple(ROW, ++last, G_REGEX_CASELESS, 0))
        return false;
    g_auto(separated_grid) grid = {0};
    if (text_level_is_name(file->name) && separated_grid_read(file, &grid))
        return false;
    return g_regex_match_simple(FRACTIONS, last, G_REGEX_CASELESS, 0) ||
           g_regex_match_simple("\\A(# )?[ \\t]*\"?[[:alpha:]].*[ \\t,;]\"?[[:alpha:]]", text, 0, 0) ||
           name_has_ending(file->name, ".dat");
}

static GPtrArray *files_with_table_names(const bundle *files)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < files->files->len; i++)
        if (is_table_name(bundle_file_at(files, i)->name))
            g_ptr_array_add(found, files->files->pdata[i]);
    return found;
}

static GPtrArray *text_tables_among(const bundle *files)
{
    GPtrArray *found = files_with_table_names(files);
    bool takes_text = found->len == 0;
    bool is_told = g_str_equal(json_get_text(files->options, "read_as", ""), "table");
    for (guint i = 0; takes_text && i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if ((is_told && text_level_is_name(file->name)) || is_table_in_text(file))
            g_ptr_array_add(found, files->files->pdata[i]);
    }
    return found;
}

/* JSON is also what settings are kept in, so it is a table only beside other tables, or alone. */
GPtrArray *table_files_among(const bundle *files)
{
    GPtrArray *found = text_tables_among(files);
    bool takes_json = true;
    for (guint i = 0; found->len == 0 && i < files->files->len; i++)
        takes_json &=
            name_has_any_ending(bundle_file_at(files, i)->name, (const char *const[]){".json", ".md", ".txt", NULL});
    for (guint i = 0; takes_json && i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        g_autofree char *text = name_has_ending(file->name, ".json") ? text_decode(file->bytes, NULL) : NULL;
        json_auto_t *rows = text ? json_table_parse(text) : NULL;
        if (rows)
            g_ptr_array_add(found, files->files->pdata[i]);
    }
    return found;
}

static verdict judge_cells(const bundle_file *file, guint file_count)
{
    g_auto(separated_grid) grid = {0};
    separated_grid_read(file, &grid);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_double_hash, g_double_equal);
    size_t commonest = 0;
    for (guint i = 0; i < grid.cells->len && g_hash_table_size(counts) < LEGEND_TILES; i++) {
        double *cell = &g_array_index(grid.cells, double, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, cell)) + 1;
        g_hash_table_insert(counts, cell, GSIZE_TO_POINTER(count));
        commonest = MAX(commonest, count);
    }
    guint tiles = g_hash_table_size(counts);
    if (tiles == LEGEND_TILES || tiles * CELLS_FOR_EACH_TILE > grid.cells->len ||
        MIN(grid.width, grid.cells->len / grid.width) < SMALLEST_SIDE)
        return ONLY_TABLE;
    bool has_background = commonest * BACKGROUND_ONE_IN >= grid.cells->len;
    return has_background && (file_count > 1 || tiles <= 2 || grid.has_characters) ? LIKELY_LEVELS : EITHER;
}

static bool is_text_level(const bundle *files, const bundle_file *file)
{
    g_auto(level_set) trial;
    level_set_init(&trial);
    return !is_table_in_text(file) && level_set_read(&trial, files, file, NULL);
}

/* Text, arrays and grids in CSV are read together. What lies beside an editor's maps is their exports and tilesets, and
 * images beside any levels are their pictures. Text that is no level, such as a log, displaces nothing. */
GPtrArray *level_files_among(const bundle *files)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    g_autoptr(GPtrArray) grids = g_ptr_array_new();
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    GPtrArray *found = g_ptr_array_new();
    GPtrArray *ranked[] = {[RANK_MAP] = found, [RANK_ARRAY] = arrays, [RANK_CSV] = grids, [RANK_IMAGE] = images};
    bool has_map = false;
    bool has_others = false;
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        const level_format *format = ldtk_made(files, file) ? NULL : level_format_of(file);
        if (format)
            g_ptr_array_add(ranked[format->rank], files->files->pdata[i]);
        has_map |= format && format->rank == RANK_MAP && !text_level_is_name(file->name);
        has_others |= format ? format->rank > RANK_MAP : is_table_name(file->name);
    }
    if (has_map || !has_others)
        return found;
    bool has_text = false;
    for (guint i = 0; !has_text && i < found->len; i++)
        has_text = is_text_level(files, found->pdata[i]);
    if (!has_text)
        g_ptr_array_set_size(found, 0);
    g_ptr_array_extend(found, arrays, NULL, NULL);
    bool are_alone = found->len == 0;
    for (guint i = 0; i < grids->len; i++)
        if (are_alone || judge_cells(grids->pdata[i], found->len + grids->len) == LIKELY_LEVELS)
            g_ptr_array_add(found, grids->pdata[i]);
    if (found->len == 0)
        g_ptr_array_extend(found, images, NULL, NULL);
    return found;
}

/* Images beside a table are its plots, unless they are an export, which its table lists. */
static bool are_exported(const GPtrArray *images, const bundle *files)
{
    const bundle_file *first = images->pdata[0];
    return file_contains(first, PNG_LEGEND_KEYWORD) ||
           (g_regex_match_simple("^seed_\\d+\\.png$", first->name, 0, 0) && bundle_find(files, "metrics.csv"));
}

static verdict judge(const bundle *files, const GPtrArray *levels)
{
    if (levels->len == 0)
        return ONLY_TABLE;
    const bundle_file *first = levels->pdata[0];
    level_rank rank = level_format_of(first)->rank;
    if (rank == RANK_MAP) {
        for (guint i = 0; i < levels->len; i++)
            if (!is_table_in_text(levels->pdata[i]))
                return ONLY_LEVELS;
        return ONLY_TABLE;
    }
    g_autoptr(GPtrArray) tables = text_tables_among(files);
    if (rank == RANK_IMAGE)
        return tables->len == 0 || are_exported(levels, files) ? ONLY_LEVELS : LIKELY_TABLE;
    /* A generator's folder may hold its data. */
    if (bundle_find_ending(files, ".lua"))
        return ONLY_TABLE;
    guint only_tables = tables->len;
    for (guint i = 0; i < levels->len; i++)
        only_tables -= is_table_name(((const bundle_file *)levels->pdata[i])->name);
    if (only_tables >= levels->len)
        return LIKELY_TABLE;
    if (rank == RANK_CSV)
        return judge_cells(first, levels->len);
    return tables->len > 0 ? LIKELY_LEVELS : ONLY_LEVELS;
}

bool files_are_levels(const bundle *files)
{
    const char *told = json_get_text(files->options, "read_as", NULL);
    g_autoptr(GPtrArray) levels = level_files_among(files);
    return told ? g_str_equal(told, "levels") && levels->len > 0 : judge(files, levels) > EITHER;
}

bool levels_or_table_explain(const bundle *files, json_t *description, GError **error)
{
    if (json_object_get(files->options, "read_as"))
        return true;
    g_autoptr(GPtrArray) levels = level_files_among(files);
    verdict found = judge(files, levels);
    const char *name = levels->len > 0 ? ((const bundle_file *)levels->pdata[0])->name : "";
    if (found == EITHER && json_get_flag(files->options, "asks"))
        return fail(error, ERROR_INPUT,
                    "%s could be a level, or a table with no header. Set the option \"read_as\" to levels or table.",
                    name);
    if (found == LIKELY_TABLE || found == EITHER)
        description_add_note(
            description,
            "%s could hold levels, but the files were read as a table (the option \"read_as\" changes this).", name);
    if (found == LIKELY_LEVELS)
        description_add_note(
            description, "The files were read as levels, and not as a table (the option \"read_as\" changes this).");
    return true;
}
