#include "sources/solid_tiles.h"

#include "formats/levels/layers.h"
#include "grid/grid.h"

#include <string.h>

struct solid_tiles {
    legend legend;
    const legend *own; /* the generator's */
    const char *option;
    bool lists_names;
    uint8_t moved[LEGEND_FIRST_OWN_TILE]; /* where floor and wall now are */
};

static bool has_named_glyph(const legend *legend, gunichar glyph)
{
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (*legend->tiles[tile].name && legend->tiles[tile].glyph == glyph)
            return true;
    return false;
}

/* A generator's 0 and 1 are written as . and #, and go by either. */
static bool is_among_characters(const legend *legend, int tile, const char *option)
{
    gunichar digit = '0' + (gunichar)tile;
    return g_utf8_strchr(option, -1, legend->tiles[tile].glyph) ||
           (tile < LEGEND_FIRST_OWN_TILE && strchr(option, (int)digit) && !has_named_glyph(legend, digit));
}

static bool is_list_of_names(const legend *legend, const char *option)
{
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (g_utf8_strlen(legend->tiles[tile].name, -1) > 1 && named_tile_is_listed(option, legend->tiles[tile].name))
            return true;
    return false;
}

static bool is_listed(const solid_tiles *solid, const legend *legend, int tile)
{
    const tile_kind *kind = &legend->tiles[tile];
    char glyph[8] = "";
    g_unichar_to_utf8(kind->glyph, glyph);
    if (!solid->lists_names)
        return is_among_characters(legend, tile, solid->option);
    return named_tile_is_listed(solid->option, *kind->name ? kind->name : glyph) ||
           (tile < LEGEND_FIRST_OWN_TILE && named_tile_is_listed(solid->option, tile == RF_WALL ? "1" : "0"));
}

/* Tile 0 is always open and tile 1 always solid, so one that is now the other takes a spare place. */
static uint8_t move_if_reversed(legend *legend, int tile)
{
    if (legend->tiles[tile].solid == (tile == RF_WALL))
        return (uint8_t)tile;
    int spare = LEGEND_TILES - 1;
    while (spare > LEGEND_FIRST_OWN_TILE && *legend->tiles[spare].name)
        spare--;
    legend->tiles[spare] = legend->tiles[tile];
    legend->tiles[tile] = (tile_kind){.solid = tile == RF_WALL};
    return (uint8_t)spare;
}

static void drop_notes_on_solidity(json_t *description)
{
    json_t *notes = json_object_get(description, "notes");
    for (size_t i = json_array_size(notes); i-- > 0;)
        if (strstr(json_string_value(json_array_get(notes, i)), "option \"solid\""))
            json_array_remove(notes, i);
}

void solid_tiles_apply(source *source, const char *option)
{
    if (!option || source->is_wrapper || json_object_get(source->description, "rows") ||
        source->content_kind != &GRID_CONTENT)
        return;
    g_autofree solid_tiles *solid = g_new(solid_tiles, 1);
    solid->legend = source->legend;
    solid->own = &source->legend;
    solid->option = option;
    solid->lists_names = is_list_of_names(&source->legend, option);
    bool names_any = !*option;
    for (int tile = 0; tile < LEGEND_TILES; tile++) {
        tile_kind *kind = &solid->legend.tiles[tile];
        kind->solid = is_listed(solid, &source->legend, tile);
        names_any |= kind->solid && *kind->name;
    }
    if (!names_any)
        return;
    for (int tile = 0; tile < LEGEND_FIRST_OWN_TILE; tile++)
        solid->moved[tile] = move_if_reversed(&solid->legend, tile);
    drop_notes_on_solidity(source->description);
    source->solidity_unknown = false;
    source->solid_tiles = g_steal_pointer(&solid);
}

const legend *solid_tiles_legend(const solid_tiles *solid)
{
    return &solid->legend;
}

const rf_grid *solid_tiles_convert(const solid_tiles *solid, const rf_grid *grid)
{
    const uint8_t *own = grid_tiles(grid);
    uint8_t *tiles = arena_alloc(grid->arena, grid_cells(grid));
    for (size_t cell = 0; cell < grid_cells(grid); cell++)
        tiles[cell] = own[cell] < LEGEND_FIRST_OWN_TILE ? solid->moved[own[cell]] : own[cell];
    const legend *used = &solid->legend;
    if (grid->legend != solid->own) {
        /* The sample added tiles of its own. */
        legend *grown = memcpy(arena_new(grid->arena, legend, 1), used, sizeof(legend));
        for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++)
            if (*grid->legend->tiles[tile].name && !*grown->tiles[tile].name) {
                grown->tiles[tile] = grid->legend->tiles[tile];
                grown->tiles[tile].solid = is_listed(solid, grown, tile);
            }
        used = grown;
    }
    return grid_from_tiles(grid->arena, used, grid->width, grid->height, tiles);
}
