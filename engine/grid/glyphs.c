#include "grid/glyphs.h"

#include "base/error.h"
#include "model/description.h"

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
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < FIRST_WIDE_TILE; tile++)
        if (counts[tile] > 0 && !*legend->tiles[tile].name) {
            g_unichar_to_utf8(legend->tiles[tile].glyph, legend->tiles[tile].name);
            g_string_append_printf(adopted, " %s", legend->tiles[tile].name);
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
            int tile = glyphs_find(sample->legend, *at > 0 ? (gunichar)*at : g_utf8_get_char(at));
            if (tile < 0)
                rf_fail(sample, "row %zu holds U+%04X, which has not been declared as a tile", y + 1,
                        g_utf8_get_char(at));
            tiles[y * (size_t)width + (size_t)x] = (uint8_t)tile;
        }
        if (*at || x < width)
            rf_fail(sample, "row %zu has %ld characters but row 1 has %ld, and a grid is a rectangle", y + 1,
                    g_utf8_strlen(rows[y], -1), width);
    }
    return grid_from_tiles(&sample->arena, sample->legend, (int)width, (int)height, tiles);
}
