#include "sources/rules/vocabulary.h"

#include "base/error.h"

#include <rangefinder.h>
#include <string.h>

static int by_text(const void *one, const void *other)
{
    g_autofree char *one_text = term_text(((const atom *)one)->terms[0]);
    g_autofree char *other_text = term_text(((const atom *)other)->terms[0]);
    return strcmp(one_text, other_text);
}

vocabulary vocabulary_of(const solver *solver, const char *predicate)
{
    g_autoptr(GArray) facts = solver_facts(solver, predicate, 1);
    g_array_sort(facts, by_text);
    vocabulary words = {(int)facts->len, g_new(clingo_symbol, facts->len), g_new0(char *, facts->len + 1),
                        g_hash_table_new(g_int64_hash, g_int64_equal)};
    for (int i = 0; i < words.count; i++) {
        words.terms[i] = g_array_index(facts, atom, i).terms[0];
        words.texts[i] = term_text(words.terms[i]);
        g_hash_table_add(words.positions, &words.terms[i]);
    }
    return words;
}

void vocabulary_clear(vocabulary *words)
{
    g_clear_pointer(&words->positions, g_hash_table_unref);
    g_free(words->terms);
    g_strfreev(words->texts);
}

int vocabulary_find(const vocabulary *words, clingo_symbol term)
{
    const clingo_symbol *found = g_hash_table_lookup(words->positions, &term);
    return found ? (int)(found - words->terms) : -1;
}

int vocabulary_find_text(const vocabulary *words, const char *text)
{
    for (int i = 0; i < words->count; i++)
        if (g_strcmp0(words->texts[i], text) == 0)
            return i;
    return -1;
}

static bool set_glyph(tile_kind *tile, const char *text, GError **error)
{
    tile->glyph = g_utf8_get_char(text);
    return (g_utf8_strlen(text, -1) == 1 && !g_unichar_iscntrl(tile->glyph)) ||
           fail(error, ERROR_INPUT, "The glyph of %s must be one character in quotes, as in \"#\".", tile->name);
}

static bool set_colour(tile_kind *tile, const char *text, GError **error)
{
    if (!g_regex_match_simple("^#[[:xdigit:]]{6}$", text, 0, 0))
        return fail(error, ERROR_INPUT, "The colour of %s must be of the form \"#3a7d44\".", tile->name);
    tile->colour = (uint32_t)g_ascii_strtoull(text + 1, NULL, 16);
    return true;
}

/* Until the legend is finished, `solid` is false only for passable assets and `is_ledge` marks all ground. */
static bool set_property(tile_kind *tile, const char *text, GError **error)
{
    tile->solid = tile->solid && !g_str_equal(text, "passable");
    tile->is_ledge = tile->is_ledge || g_str_equal(text, "ground");
    tile->is_hazard = tile->is_hazard || g_str_equal(text, "dangerous");
    return true;
}

static bool apply(const vocabulary *assets, const solver *solver, const char *predicate, tile_kind *tiles,
                  bool (*set)(tile_kind *tile, const char *text, GError **error), GError **error)
{
    g_autoptr(GArray) facts = solver_facts(solver, predicate, 2);
    for (guint i = 0; i < facts->len; i++) {
        const clingo_symbol *terms = g_array_index(facts, atom, i).terms;
        int asset = vocabulary_find(assets, terms[0]);
        g_autofree char *text = term_words(terms[1]);
        if (asset >= 0 && !set(&tiles[asset], text, error))
            return false;
    }
    return true;
}

/* The asset's initial, or the first character after it that no other has. */
static gunichar spare_glyph(const tile_kind *tiles, int count, const char *name)
{
    for (gunichar glyph = MAX(g_utf8_get_char(name), '!');; glyph++) {
        bool is_spare = g_unichar_isgraph(glyph);
        for (int i = 0; i < count; i++)
            is_spare = is_spare && tiles[i].glyph != glyph;
        if (is_spare)
            return glyph;
    }
}

bool assets_fill_legend(const vocabulary *assets, const solver *solver, legend *legend, GError **error)
{
    if (assets->count < 1 || assets->count > MOST_ASSETS)
        return fail(error, ERROR_INPUT, "A specification lists 1 to %d assets, as in asset(grass), and this has %d.",
                    MOST_ASSETS, assets->count);
    *legend->tiles[RF_FLOOR].name = *legend->tiles[RF_WALL].name = '\0';
    tile_kind *tiles = &legend->tiles[LEGEND_FIRST_OWN_TILE];
    for (int i = 0; i < assets->count; i++) {
        g_autofree char *name = term_words(assets->terms[i]);
        tiles[i] = (tile_kind){.solid = true, .colour = TILE_NO_COLOUR};
        g_strlcpy(tiles[i].name, name, sizeof tiles[i].name);
    }
    if (!apply(assets, solver, "glyph", tiles, set_glyph, error) ||
        !apply(assets, solver, "colour", tiles, set_colour, error) ||
        !apply(assets, solver, "has_property", tiles, set_property, error))
        return false;
    bool any_passable = false;
    for (int i = 0; i < assets->count; i++)
        any_passable = any_passable || !tiles[i].solid;
    for (int i = 0; i < assets->count; i++) {
        tiles[i].solid = any_passable ? tiles[i].solid : tiles[i].is_ledge;
        tiles[i].is_ledge = tiles[i].is_ledge && !tiles[i].solid;
        if (!tiles[i].glyph)
            tiles[i].glyph = spare_glyph(tiles, assets->count, tiles[i].name);
    }
    return true;
}
