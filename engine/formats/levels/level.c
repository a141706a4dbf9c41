#include "formats/levels/level.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/levels/pixels.h"

#include <math.h>

extern const level_format GRIMROCK_FORMAT;
extern const level_format JSON_LEVEL_FORMAT;
extern const level_format LDTK_FORMAT;
extern const level_format NUMPY_FORMAT;
extern const level_format SEPARATED_CSV_FORMAT;
extern const level_format SEPARATED_TEXT_FORMAT;
extern const level_format PNG_LEVEL_FORMAT;
extern const level_format TEXT_LEVEL_FORMAT;
extern const level_format TILED_FORMAT;

/* The first to claim a file reads it. */
static const level_format *const FORMATS[] = {
    &GRIMROCK_FORMAT,   &TILED_FORMAT,         &LDTK_FORMAT,           &PNG_LEVEL_FORMAT,  &NUMPY_FORMAT,
    &JSON_LEVEL_FORMAT, &SEPARATED_CSV_FORMAT, &SEPARATED_TEXT_FORMAT, &TEXT_LEVEL_FORMAT,
};

static void free_level(void *data)
{
    level *level = data;
    g_free(level->name);
    g_free(level->tiles);
    g_free(level->marks);
    json_decref(level->numbers);
    g_free(level);
}

void level_set_init(level_set *set)
{
    *set = (level_set){g_ptr_array_new_with_free_func(free_level),
                       *legend_plain(),
                       LEGEND_FIRST_OWN_TILE,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       json_object(),
                       json_object(),
                       .images = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)pixels_free),
                       .pictures = g_string_chunk_new(4096)};
}

void level_set_clear(level_set *set)
{
    g_ptr_array_unref(set->levels);
    g_hash_table_unref(set->tiles_by_name);
    json_decref(set->notes);
    json_decref(set->defined_tiles);
    json_decref(set->layers);
    g_hash_table_unref(set->images);
    g_string_chunk_free(set->pictures);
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

int level_set_numbered_tile(level_set *set, double number, GError **error)
{
    if (number != rint(number) || !isfinite(number)) {
        g_set_error(error, error_domain(), ERROR_INPUT, "it holds %g, and a tile is a whole number", number);
        return -1;
    }
    set->has_named_tiles |= number < 0 || number > 9;
    return level_set_tile(set, number_text(number + 0.0).text, error);
}

level *level_set_add(level_set *set, const char *name, gint64 width, gint64 height, GError **error)
{
    if (set->levels->len == BUNDLE_MAX_FILES)
        return fail_null(error, ERROR_TOO_LARGE, "a source may have at most %s levels",
                         count_text(BUNDLE_MAX_FILES).text);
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

static gboolean is_at_or_past(void *name, void *kind, void *first_forgotten)
{
    return (tile_kind *)kind >= (tile_kind *)first_forgotten;
}

level_set_state level_set_save(const level_set *set)
{
    return (level_set_state){set->levels->len, set->tile_count, set->has_named_tiles};
}

void level_set_restore(level_set *set, level_set_state state)
{
    g_ptr_array_set_size(set->levels, (int)state.levels);
    g_hash_table_foreach_remove(set->tiles_by_name, is_at_or_past, set->legend.tiles + state.tiles);
    for (; set->tile_count > state.tiles; set->tile_count--)
        set->legend.tiles[set->tile_count - 1] = legend_plain()->tiles[set->tile_count - 1];
    set->has_named_tiles = state.has_named_tiles;
}

bool level_set_read(level_set *set, const bundle *files, const bundle_file *file, GError **error)
{
    const level_format *format = level_format_of(file);
    if (!format)
        return fail(error, ERROR_INPUT, "it is not a kind of level file that Rangefinder reads");
    if (g_bytes_get_size(file->bytes) == 0)
        return fail(error, ERROR_INPUT, "it is empty");
    level_set_state before = level_set_save(set);
    if (!format->read(files, file, set, error)) {
        level_set_restore(set, before);
        return false;
    }
    for (guint i = before.levels; i < set->levels->len; i++) {
        level *added = set->levels->pdata[i];
        added->file = file;
        added->number = (int)(i - before.levels + 1);
    }
    return true;
}
