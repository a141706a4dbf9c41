/* The grid: one bit a cell, set where the cell is open, laid out so that one vector holds four rows.
 *
 *                word column 0      word column 1
 *                (x 0-63)           (x 64-127)
 *              +------------------+------------------+
 *     band 0   | vector 0, lane 0 | vector 3, lane 0 |   y = 0
 *              | vector 1, lane 0 | vector 4, lane 0 |   y = 1
 *              | vector 2, lane 0 | vector 5, lane 0 |   y = 2
 *              +------------------+------------------+
 *     band 1   | vector 0, lane 1 | vector 3, lane 1 |   y = 3
 *              | ...              | ...              |   and so on, to band 3
 *
 * The rows above and below a vector's four rows are simply the vectors before and after it. Only at the top and bottom
 * of a band must lanes move over. Bits beyond the grid's edge are always clear, so they read as solid; `inside` has
 * the same layout, with every real cell set.
 *
 * A grid that holds more than wall and floor also has `tiles`, a byte a cell in reading order. The bits then follow
 * the legend, so that every kernel works on every grid. */
#pragma once

#include "base/arena.h"
#include "grid/legend.h"

#include <rangefinder.h>

enum { GRID_BANDS = 4, GRID_WORD_COLUMN_WIDTH = 64, GRID_MAX_SIDE = 16384, GRID_MAX_CELLS = 1 << 24 };

bool grid_size_is_allowed(int64_t width, int64_t height);

/* A grid of floor. The arena also serves as the grid's scratch memory. */
rf_grid *grid_new(arena *arena, const legend *legend, int width, int height);

/* A grid that holds a copy of these tiles, given in reading order. */
rf_grid *grid_from_tiles(arena *arena, const legend *legend, int width, int height, const uint8_t *tiles);

static inline size_t grid_cells(const rf_grid *grid)
{
    return (size_t)grid->width * (size_t)grid->height;
}

static inline size_t grid_words(const rf_grid *grid)
{
    return (size_t)grid->word_columns * (size_t)grid->band_height * GRID_BANDS;
}

/* The tiles in reading order. For a grid of only wall and floor they are spelled out in its arena. */
const uint8_t *grid_tiles(const rf_grid *grid);

void grid_count_tiles(const rf_grid *grid, size_t counts[LEGEND_TILES]);

/* {kind: "grid", rows: [text], legend: [tile]}, with only the tiles that occur. */
json_t *grid_to_picture(const rf_grid *grid);
