#include "formats/level.h"

#include "base/error.h"

extern const level_format TEXT_LEVEL_FORMAT;

/* The first to claim a file reads it. */
static const level_format *const FORMATS[] = {
    &TEXT_LEVEL_FORMAT,
};

static void free_level(void *data)
{
    level *level = data;
    g_free(level->name);
    g_free(level->tiles);
    g_free(level);
}

void level_set_init(level_set *set)
{
    *set = (level_set){g_ptr_array_new_with_free_func(free_level), *legend_plain(), LEGEND_FIRST_OWN_TILE,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void level_set_clear(level_set *set)
{
    g_ptr_array_unref(set->levels);
    g_hash_table_unref(set->tiles_by_name);
}

int level_set_tile(level_set *set, const char *name, GError **error)
{
    const tile_kind *known = g_hash_table_lookup(set->tiles_by_name, name);
    if (known)
        return (int)(known - set->legend.tiles);
    if (set->tile_count == LEGEND_TILES) {
        g_set_error(error, error_domain(), ERROR_TOO_LARGE, "the levels use more than %d different tiles",
                    LEGEND_TILES - LEGEND_FIRST_OWN_TILE);
        return -1;
    }
    int tile = set->tile_count++;
    gunichar glyph = g_utf8_strlen(name, -1) == 1 ? g_utf8_get_char(name) : legend_plain()->tiles[tile].glyph;
    legend_define(&set->legend, tile, name, glyph, false, TILE_NO_COLOUR);
    g_hash_table_insert(set->tiles_by_name, g_strdup(name), &set->legend.tiles[tile]);
    return tile;
}

level *level_set_add(level_set *set, const char *name, gint64 width, gint64 height, GError **error)
{
    if (!grid_size_is_allowed(width, height))
        return fail_null(error, ERROR_TOO_LARGE,
                         "a level cannot be %ld by %ld: a side is 1 to %d cells, and a level at most %d cells", width,
                         height, GRID_MAX_SIDE, GRID_MAX_CELLS);
    level *added = g_new(level, 1);
    *added = (level){g_strdup(name), (int)width, (int)height, g_malloc((size_t)(width * height))};
    g_ptr_array_add(set->levels, added);
    return added;
}

static const level_format *format_of(const bundle_file *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i]->claims(file))
            return FORMATS[i];
    return NULL;
}

bool level_format_exists_for(const bundle_file *file)
{
    return format_of(file) != NULL;
}

static gboolean is_at_or_past(void *name, void *kind, void *first_forgotten)
{
    return (tile_kind *)kind >= (tile_kind *)first_forgotten;
}

bool level_set_read(level_set *set, const bundle *files, const bundle_file *file, GError **error)
{
    const level_format *format = format_of(file);
    if (!format)
        return fail(error, ERROR_INPUT, "it is not a kind of level file that Rangefinder reads");
    guint levels_before = set->levels->len;
    int tiles_before = set->tile_count;
    if (format->read(files, file, set, error))
        return true;
    g_ptr_array_set_size(set->levels, (int)levels_before);
    g_hash_table_foreach_remove(set->tiles_by_name, is_at_or_past, set->legend.tiles + tiles_before);
    for (; set->tile_count > tiles_before; set->tile_count--)
        set->legend.tiles[set->tile_count - 1] = legend_plain()->tiles[set->tile_count - 1];
    return false;
}
