/* Counting cells by what surrounds them. Each marks the cells in a scratch plane, and counts its bits. */
#include "grid/kernels/lanes.h"

size_t KERNEL(count_open)(const rf_grid *grid)
{
    return plane_count(grid->open, plane_vectors(grid));
}

SPECIALISED lanes beside_wall(word_column walls, ptrdiff_t row)
{
    return word_column_west(walls, row) | walls.rows[row] | word_column_east(walls, row);
}

SPECIALISED void mark_clear(word_column walls, const lanes *open, lanes *clear)
{
    ptrdiff_t last = walls.height - 1;
    lanes level = beside_wall(walls, 0);
    lanes above = lanes_from_band_above(beside_wall(walls, last));
    lanes beneath = lanes_from_band_below(level);
    for (ptrdiff_t row = 0; row < last; row++) {
        lanes below = beside_wall(walls, row + 1);
        clear[row] = open[row] & ~(above | level | below);
        above = level;
        level = below;
    }
    clear[last] = open[last] & ~(above | level | beneath);
}

size_t KERNEL(count_clear)(const rf_grid *grid)
{
    size_t vectors = plane_vectors(grid);
    const lanes *open = (const lanes *)grid->open;
    const lanes *inside = (const lanes *)grid->inside;
    lanes *walls = arena_new(grid->arena, lanes, 2 * vectors);
    lanes *clear = walls + vectors;
    for (size_t i = 0; i < vectors; i++)
        walls[i] = inside[i] & ~open[i];
    for (int index = 0; index < grid->word_columns; index++) {
        ptrdiff_t first = (ptrdiff_t)index * grid->band_height;
        mark_clear(word_column_at(grid, walls, index), open + first, clear + first);
    }
    return plane_count(clear, vectors);
}

size_t KERNEL(count_dead_ends)(const rf_grid *grid)
{
    lanes *dead_ends = arena_new(grid->arena, lanes, plane_vectors(grid));
    lanes *next = dead_ends;
    for (int index = 0; index < grid->word_columns; index++) {
        word_column open = word_column_at(grid, grid->open, index);
        for (ptrdiff_t row = 0; row < open.height; row++) {
            lanes west = word_column_west(open, row);
            lanes east = word_column_east(open, row);
            lanes north = word_column_north(open, row);
            lanes south = word_column_south(open, row);
            lanes odd = west ^ east ^ north ^ south;
            *next++ = open.rows[row] & odd & ~((west & east) | (north & south));
        }
    }
    return plane_count(dead_ends, plane_vectors(grid));
}
