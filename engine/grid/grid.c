#include "grid/grid.h"

#include "grid/kernels.h"
#include "toolkit/sample.h"

#include <string.h>

bool grid_size_is_allowed(int64_t width, int64_t height)
{
    return width >= 1 && height >= 1 && width <= GRID_MAX_SIDE && height <= GRID_MAX_SIDE &&
           width * height <= GRID_MAX_CELLS;
}

rf_grid *grid_new(arena *arena, const legend *legend, int width, int height)
{
    rf_grid *grid = arena_new(arena, rf_grid, 1);
    int band_height = (height + GRID_BANDS - 1) / GRID_BANDS;
    *grid = (rf_grid){
        .width = width,
        .height = height,
        .band_height = band_height,
        .band_reciprocal = (1U << 28) / (unsigned)band_height + 1,
        .word_columns = (width + GRID_WORD_COLUMN_WIDTH - 1) / GRID_WORD_COLUMN_WIDTH,
        .legend = legend,
        .arena = arena,
    };
    grid->open = arena_new(arena, uint64_t, grid_words(grid));
    grid->inside = arena_new(arena, uint64_t, grid_words(grid));
    kernels->open_all(grid);
    return grid;
}

rf_grid *grid_from_tiles(arena *arena, const legend *legend, int width, int height, const uint8_t *tiles)
{
    rf_grid *grid = grid_new(arena, legend, width, height);
    grid->tiles = memcpy(arena_alloc(arena, grid_cells(grid)), tiles, grid_cells(grid));
    for (int y = 0; y < height; y++)
        for (int left = 0; left < width; left += GRID_WORD_COLUMN_WIDTH) {
            uint64_t open = 0;
            for (int x = left; x < MIN(width, left + GRID_WORD_COLUMN_WIDTH); x++)
                open |= (uint64_t)!legend->tiles[*tiles++].solid << (x - left);
            *rf_grid_word(grid, left, y) = open;
        }
    return grid;
}

static uint8_t *spell_out_tiles(const rf_grid *grid)
{
    uint8_t *tiles = arena_alloc(grid->arena, grid_cells(grid));
    uint8_t *next = tiles;
    for (int y = 0; y < grid->height; y++)
        for (int left = 0; left < grid->width; left += GRID_WORD_COLUMN_WIDTH) {
            uint64_t solid = ~*rf_grid_word(grid, left, y);
            for (int x = 0; x < MIN(grid->width - left, GRID_WORD_COLUMN_WIDTH); x++)
                *next++ = solid >> x & 1;
        }
    return tiles;
}

const uint8_t *grid_tiles(const rf_grid *grid)
{
    return grid->tiles ? grid->tiles : spell_out_tiles(grid);
}

void grid_count_tiles(const rf_grid *grid, size_t counts[LEGEND_TILES])
{
    memset(counts, 0, LEGEND_TILES * sizeof *counts);
    if (grid->tiles) {
        for (size_t cell = 0; cell < grid_cells(grid); cell++)
            counts[grid->tiles[cell]]++;
    } else {
        counts[RF_FLOOR] = kernels->count_open(grid);
        counts[RF_WALL] = grid_cells(grid) - counts[RF_FLOOR];
    }
}

json_t *grid_to_picture(const rf_grid *grid)
{
    const uint8_t *tiles = grid_tiles(grid);
    json_t *rows = json_array();
    g_autoptr(GString) row = g_string_sized_new((size_t)grid->width);
    for (int y = 0; y < grid->height; y++) {
        g_string_truncate(row, 0);
        for (int x = 0; x < grid->width; x++) {
            gunichar glyph = grid->legend->tiles[*tiles++].glyph;
            if (glyph < 0x80)
                g_string_append_c(row, (char)glyph);
            else
                g_string_append_unichar(row, glyph);
        }
        json_array_append_new(rows, json_stringn(row->str, row->len));
    }
    size_t counts[LEGEND_TILES];
    grid_count_tiles(grid, counts);
    json_t *used = json_array();
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (counts[tile] > 0)
            json_array_append_new(used, legend_tile_to_json(grid->legend, tile));
    return json_pack("{s:s, s:o, s:o}", "kind", "grid", "rows", rows, "legend", used);
}

rf_grid *rf_grid_new(rf_sample *sample, int width, int height)
{
    if (!grid_size_is_allowed(width, height))
        rf_fail(sample, "a grid cannot be %d by %d: a side is 1 to %d cells, and a grid at most %d cells", width,
                height, GRID_MAX_SIDE, GRID_MAX_CELLS);
    return grid_new(&sample->arena, sample->legend, width, height);
}

rf_grid *rf_grid_copy(const rf_grid *grid)
{
    rf_grid *copy = arena_new(grid->arena, rf_grid, 1);
    size_t bytes = grid_words(grid) * sizeof *grid->open;
    *copy = *grid;
    copy->open = memcpy(arena_alloc(grid->arena, bytes), grid->open, bytes);
    if (grid->tiles)
        copy->tiles = memcpy(arena_alloc(grid->arena, grid_cells(grid)), grid->tiles, grid_cells(grid));
    return copy;
}

void rf_grid_set_any_tile(rf_grid *grid, int x, int y, int tile)
{
    if (!grid->tiles)
        grid->tiles = spell_out_tiles(grid);
    grid->tiles[y * grid->width + x] = (uint8_t)tile;
    rf_grid_set_solid_bit(grid, x, y, grid->legend->tiles[(uint8_t)tile].solid);
}

void rf_grid_fill(rf_grid *grid, int x, int y, int width, int height, int tile)
{
    int left = MAX(x, 0);
    int right = (int)CLAMP((int64_t)x + width, 0, grid->width);
    int bottom = (int)CLAMP((int64_t)y + height, 0, grid->height);
    if (left >= right)
        return;
    if (!grid->tiles && (unsigned)tile > RF_WALL)
        grid->tiles = spell_out_tiles(grid);
    uint64_t open = grid->legend->tiles[(uint8_t)tile].solid ? 0 : UINT64_MAX;
    for (int row = MAX(y, 0); row < bottom; row++) {
        if (grid->tiles)
            memset(&grid->tiles[row * grid->width + left], tile, (size_t)(right - left));
        for (int from = left; from < right; from = (from | 63) + 1) {
            uint64_t span = UINT64_MAX >> (64 - MIN(right - from, 64)) << (from & 63);
            uint64_t *word = rf_grid_word(grid, from, row);
            *word = (*word & ~span) | (open & span);
        }
    }
}

int rf_grid_count(const rf_grid *grid, int tile)
{
    size_t counts[LEGEND_TILES];
    grid_count_tiles(grid, counts);
    return tile >= 0 && tile < LEGEND_TILES ? (int)counts[tile] : 0;
}

void rf_grid_scatter(rf_sample *sample, rf_grid *grid, double wall_chance)
{
    grid->tiles = NULL;
    if (wall_chance > 0)
        kernels->scatter(grid, &sample->random, wall_chance < 1 ? (uint64_t)((1 - wall_chance) * 0x1p63) : 0);
    else
        kernels->open_all(grid);
}

void rf_grid_step(rf_grid *grid, int death_limit, int birth_limit)
{
    /* The kernel counts open cells in the 3×3 block, the centre included. */
    kernels->step(grid, 8 - CLAMP(death_limit, -1, 8), 10 - CLAMP(birth_limit, 0, 9));
    if (!grid->tiles)
        return;
    uint8_t *tile = grid->tiles;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++, tile++) {
            bool solid = rf_grid_is_solid(grid, x, y);
            if (solid != grid->legend->tiles[*tile].solid)
                *tile = solid ? RF_WALL : RF_FLOOR;
        }
}
