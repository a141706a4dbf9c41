#include "formats/levels/level.h"

#include "base/error.h"

extern const level_format GRIMROCK_FORMAT;
extern const level_format LDTK_FORMAT;
extern const level_format PNG_LEVEL_FORMAT;
extern const level_format TEXT_LEVEL_FORMAT;
extern const level_format TILED_FORMAT;

/* The first to claim a file reads it. */
static const level_format *const FORMATS[] = {
    &GRIMROCK_FORMAT, &TILED_FORMAT, &LDTK_FORMAT, &PNG_LEVEL_FORMAT, &TEXT_LEVEL_FORMAT,
};

static void free_level(void *data)
{
    level *level = data;
    g_free(level->name);
    g_free(level->tiles);
    g_free(level->marks);
    g_free(level);
}

void level_set_init(level_set *set)
{
    *set = (level_set){g_ptr_array_new_with_free_func(free_level),
                       *legend_plain(),
                       LEGEND_FIRST_OWN_TILE,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       json_object(),
                       json_object()};
}

void level_set_clear(level_set *set)
{
    g_ptr_array_unref(set->levels);
    g_hash_table_unref(set->tiles_by_name);
    json_decref(set->notes);
    json_decref(set->defined_tiles);
    json_decref(set->layers);
}

void level_set_note(level_set *set, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_object_set_new(set->notes, note, json_true());
}

static tile_kind *tile_with_glyph(level_set *set, gunichar glyph)
{
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < set->tile_count; tile++)
        if (set->legend.tiles[tile].glyph == glyph)
            return &set->legend.tiles[tile];
    return NULL;
}

static gunichar spare_glyph(level_set *set)
{
    gunichar glyph = 'A';
    while (!g_unichar_isalpha(glyph) || tile_with_glyph(set, glyph))
        glyph++;
    return glyph;
}

/* A name of one character is its own glyph, and takes it back from a tile that was only lent it. */
static gunichar glyph_for(level_set *set, const char *name)
{
    if (g_utf8_strlen(name, -1) != 1)
        return spare_glyph(set);
    tile_kind *holder = tile_with_glyph(set, g_utf8_get_char(name));
    if (holder)
        holder->glyph = spare_glyph(set);
    return g_utf8_get_char(name);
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
    gunichar glyph = glyph_for(set, name);
    int tile = set->tile_count++;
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

const level_format *level_format_of(const bundle_file *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i]->claims(file))
            return FORMATS[i];
    return NULL;
}

bool level_format_exists_for(const bundle_file *file)
{
    return level_format_of(file) != NULL;
}

GPtrArray *level_files_among(const bundle *files)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) last_resorts = g_ptr_array_new();
    for (guint i = 0; i < files->files->len; i++) {
        const level_format *format = level_format_of(bundle_file_at(files, i));
        if (format)
            g_ptr_array_add(format->is_last_resort ? last_resorts : plain, files->files->pdata[i]);
    }
    return g_ptr_array_ref(plain->len > 0 ? plain : last_resorts);
}

static gboolean is_at_or_past(void *name, void *kind, void *first_forgotten)
{
    return (tile_kind *)kind >= (tile_kind *)first_forgotten;
}

bool level_set_read(level_set *set, const bundle *files, const bundle_file *file, GError **error)
{
    const level_format *format = level_format_of(file);
    if (!format)
        return fail(error, ERROR_INPUT, "it is not a kind of level file that Rangefinder reads");
    if (g_bytes_get_size(file->bytes) == 0)
        return fail(error, ERROR_INPUT, "it is empty");
    guint levels_before = set->levels->len;
    int tiles_before = set->tile_count;
    if (format->read(files, file, set, error)) {
        for (guint i = levels_before; i < set->levels->len; i++) {
            level *added = set->levels->pdata[i];
            added->file = file;
            added->number = (int)(i - levels_before + 1);
        }
        return true;
    }
    g_ptr_array_set_size(set->levels, (int)levels_before);
    g_hash_table_foreach_remove(set->tiles_by_name, is_at_or_past, set->legend.tiles + tiles_before);
    for (; set->tile_count > tiles_before; set->tile_count--)
        set->legend.tiles[set->tile_count - 1] = legend_plain()->tiles[set->tile_count - 1];
    return false;
}
