#include "content/storey.h"

#include "grid/grid.h"

enum { STOREY_HEIGHT = 4, WALL_COLOUR = 0x5b5f73, FLOOR_COLOUR = 0xe6e0d2, CEILING_COLOUR = 0xc9c9cf };

static uint16_t define(rf_sample *sample, palette *palette, const char *name, unsigned traits, uint32_t colour)
{
    int kind = palette_define(palette, name, traits, colour, NULL);
    if (kind < 0)
        rf_fail(sample, "there are too many kinds of tile");
    return (uint16_t)kind;
}

static uint16_t kind_of_tile(rf_sample *sample, const rf_grid *grid, palette *palette, int tile)
{
    const tile_kind *about = &grid->legend->tiles[tile];
    char name[TILE_NAME_BYTES];
    g_snprintf(name, sizeof name, "tile %d", tile);
    uint32_t usual = about->solid ? WALL_COLOUR : FLOOR_COLOUR;
    return define(sample, palette, *about->name ? about->name : name, about->solid ? 0 : BLOCK_STANDABLE,
                  about->colour == TILE_NO_COLOUR ? usual : about->colour);
}

/* An open tile is the floor of its cell, and a solid one fills it. As beyond any grid's edge, there is wall around. */
volume storey_build(rf_sample *sample, const rf_grid *grid, palette *palette)
{
    place size = {rf_grid_width(grid) + 2, STOREY_HEIGHT, rf_grid_height(grid) + 2};
    size_t layer = (size_t)size.x * (size_t)size.z;
    volume storey = {{-1, 0, -1}, size, arena_new0(&sample->arena, uint16_t, layer * STOREY_HEIGHT)};
    uint16_t ceiling = define(sample, palette, "the ceiling", 0, CEILING_COLOUR);
    uint16_t kinds[LEGEND_TILES] = {0};
    for (size_t i = 0; i < layer; i++) {
        int tile = rf_grid_get(grid, (int)(i % (size_t)size.x) - 1, (int)(i / (size_t)size.x) - 1);
        if (!kinds[tile])
            kinds[tile] = kind_of_tile(sample, grid, palette, tile);
        for (size_t y = 0; y <= (grid->legend->tiles[tile].solid ? EYE_HEIGHT : 0); y++)
            storey.blocks[y * layer + i] = kinds[tile];
        storey.blocks[(STOREY_HEIGHT - 1) * layer + i] = ceiling;
    }
    return storey;
}
