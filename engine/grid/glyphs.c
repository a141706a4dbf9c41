#include "grid/glyphs.h"

#include "base/error.h"
#include "base/text.h"
#include "grid/roles.h"
#include "model/description.h"

#include <string.h>

enum { FIRST_WIDE_TILE = 0x80 };

void glyphs_begin_legend(legend *legend)
{
    *legend = *legend_plain();
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < FIRST_WIDE_TILE; tile++)
        legend->tiles[tile].glyph =
            g_ascii_isprint((char)tile) ? (gunichar)tile : legend->tiles[LEGEND_TILES - 1].glyph + (gunichar)tile;
}

int glyphs_find(const legend *legend, gunichar glyph)
{
    if (glyph == '#' || glyph == '.')
        return *legend->tiles[glyph].name ? (int)glyph : glyph == '#';
    if (glyph < FIRST_WIDE_TILE)
        return g_ascii_isprint((char)glyph) ? (int)glyph : -1;
    for (int tile = FIRST_WIDE_TILE; tile < LEGEND_TILES; tile++)
        if (legend->tiles[tile].glyph == glyph && *legend->tiles[tile].name)
            return tile;
    return -1;
}

int glyphs_declare(legend *legend, const char *glyph, const char *name, bool solid, uint32_t colour, GError **error)
{
    bool is_one =
        g_utf8_validate(glyph, -1, NULL) && g_utf8_strlen(glyph, -1) == 1 && g_unichar_isprint(g_utf8_get_char(glyph));
    int tile = is_one ? glyphs_find(legend, g_utf8_get_char(glyph)) : LEGEND_TILES;
    if (tile < 0)
        for (tile = FIRST_WIDE_TILE; tile < LEGEND_TILES && *legend->tiles[tile].name;)
            tile++;
    if (tile == LEGEND_TILES) {
        g_set_error(error, error_domain(), ERROR_INPUT,
                    "a tile is one printable character, and at most %d may be outside ASCII",
                    LEGEND_TILES - FIRST_WIDE_TILE);
        return -1;
    }
    /* Tile 0 is always open and tile 1 always solid, so a # that is open, say, takes its ASCII place. */
    if (tile < LEGEND_FIRST_OWN_TILE && solid != (tile == RF_WALL)) {
        *legend->tiles[tile].name = '\0';
        tile = (unsigned char)*glyph;
    }
    legend_define(legend, tile, *name ? name : glyph, g_utf8_get_char(glyph), solid, colour);
    return tile;
}

bool glyphs_adopt(legend *legend, const rf_grid *grid, json_t *description)
{
    size_t counts[LEGEND_TILES];
    grid_count_tiles(grid, counts);
    g_autoptr(GString) adopted = g_string_new("");
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++)
        if (counts[tile] > 0 && !*legend->tiles[tile].name) {
            legend->tiles[tile] = grid->legend->tiles[tile];
            if (tile < FIRST_WIDE_TILE)
                g_unichar_to_utf8(legend->tiles[tile].glyph, legend->tiles[tile].name);
            if (!legend->tiles[tile].solid)
                g_string_append_printf(adopted, " %s", tile == ' ' ? "space" : legend->tiles[tile].name);
        }
    bool has_walls = counts[RF_WALL] > 0;
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++)
        has_walls |= *legend->tiles[tile].name && legend->tiles[tile].solid;
    if (adopted->len > 0)
        description_add_note(description,
                             has_walls ? "Only # is solid until other tiles are declared, so these were taken as "
                                         "open:%s (the option \"solid\" changes this)."
                                       : "To measure density and the like, declare which tiles are solid, or say so "
                                         "with the option \"solid\". The tiles are:%s",
                             adopted->str);
    return has_walls || adopted->len == 0;
}

static int add_tile(rf_sample *sample, const char *name, gunichar glyph, const tile_kind *like)
{
    int tile = FIRST_WIDE_TILE;
    while (tile < LEGEND_TILES && *sample->legend->tiles[tile].name)
        tile++;
    if (tile == LEGEND_TILES)
        rf_fail(sample, "the grid has over %d kinds of tile that are not ASCII characters",
                LEGEND_TILES - FIRST_WIDE_TILE);
    legend *grown = memcpy(arena_new(&sample->arena, legend, 1), sample->legend, sizeof(legend));
    legend_define(grown, tile, name, glyph ?: grown->tiles[tile].glyph, like && like->solid,
                  like ? like->colour : TILE_NO_COLOUR);
    grown->tiles[tile].is_hazard |= like && like->is_hazard;
    grown->tiles[tile].is_ledge = like && like->is_ledge;
    grown->tiles[tile].role = roles_find(sample->roles, name);
    sample->legend = grown;
    return tile;
}

static int tile_of_glyph(rf_sample *sample, gunichar glyph, const tile_kind *like)
{
    int tile = glyphs_find(sample->legend, glyph);
    if (tile >= 0)
        return tile;
    if (g_unichar_iscntrl(glyph))
        rf_fail(sample, "the grid holds the control character U+%04X, which cannot be a tile", glyph);
    char name[8] = "";
    g_unichar_to_utf8(glyph, name);
    return add_tile(sample, name, glyph, like);
}

int glyphs_tile_named(rf_sample *sample, const char *name, const tile_kind *like)
{
    if (!*name)
        return ' ';
    if (!*g_utf8_next_char(name))
        return tile_of_glyph(sample, g_utf8_get_char(name), like);
    for (int tile = 0; tile < LEGEND_TILES; tile++) {
        const char *known = sample->legend->tiles[tile].name;
        if (*known && g_ascii_strncasecmp(known, name, TILE_NAME_BYTES - 1) == 0)
            return tile;
    }
    return add_tile(sample, name, 0, like);
}

int glyphs_tile_numbered(rf_sample *sample, double number)
{
    gunichar glyph = number >= 0 && number < LEGEND_TILES ? legend_plain()->tiles[(int)number].glyph : FIRST_WIDE_TILE;
    return glyph < FIRST_WIDE_TILE ? glyphs_find(sample->legend, glyph)
                                   : glyphs_tile_named(sample, number_text(number).text, NULL);
}

rf_grid *grid_from_glyphs(rf_sample *sample, const char *const *rows, size_t height)
{
    for (size_t y = 0; y < height; y++)
        if (!g_utf8_validate(rows[y], -1, NULL))
            rf_fail(sample, "row %zu is not valid UTF-8", y + 1);
    long width = height > 0 ? g_utf8_strlen(rows[0], -1) : 0;
    if (!grid_size_is_allowed(width, (int64_t)height))
        rf_fail(sample, "a grid cannot be %ld by %zu: a side is 1 to %d cells", width, height, GRID_MAX_SIDE);
    uint8_t *tiles = arena_alloc(&sample->arena, (size_t)width * height);
    for (size_t y = 0; y < height; y++) {
        const char *at = rows[y];
        long x = 0;
        for (; *at && x < width; x++, at = g_utf8_next_char(at)) {
            gunichar glyph = (unsigned char)*at < FIRST_WIDE_TILE ? (gunichar)*at : g_utf8_get_char(at);
            tiles[y * (size_t)width + (size_t)x] = (uint8_t)tile_of_glyph(sample, glyph, NULL);
        }
        if (*at || x < width)
            rf_fail(sample, "row %zu has %ld characters but row 1 has %ld, and a grid is a rectangle", y + 1,
                    g_utf8_strlen(rows[y], -1), width);
    }
    return grid_from_tiles(&sample->arena, sample->legend, (int)width, (int)height, tiles);
}
