/* The largest region, by flooding. Most maps have one region that holds most of their floor, and finding it is proof
 * enough. Maps of many small regions, and winding ones, go to the union-find in regions.c instead. */
#include "grid/kernels/lanes.h"

enum { MAX_FLOODS = 6, MAX_ROUNDS = 40 };

/* Adding a drop to its run carries along the run to its eastern end. No carry runs west, so there the water moves a
 * cell a sweep, or two in a wide grid: longer strides cost more than the sweeps that they save. */
SPECIALISED lanes spread(lanes wet, lanes drops, lanes open, bool is_wide)
{
    wet |= drops;
    lanes west = (open & wet >> 1) | (is_wide ? open & open >> 1 & wet >> 2 : lanes_of(0));
    return wet | west | (open & ~(open + drops));
}

/* Lets the water run down (1) or up (-1) one word column, and gives the cells that it newly reached. */
SPECIALISED lanes sweep(word_column water, const lanes *open, int direction, bool is_wide)
{
    lanes *reached = (lanes *)water.rows;
    ptrdiff_t row = direction > 0 ? 0 : water.height - 1;
    lanes incoming = direction > 0 ? word_column_north(water, row) : word_column_south(water, row);
    lanes gained = lanes_of(0);
    for (ptrdiff_t left = water.height; left > 0; left--, row += direction) {
        lanes before = reached[row];
        if (water.has_west)
            incoming |= reached[row - water.height] >> 63;
        if (water.has_east)
            incoming |= reached[row + water.height] << 63;
        incoming = spread(before, incoming & open[row], open[row], is_wide);
        reached[row] = incoming;
        gained |= incoming ^ before;
    }
    return gained;
}

static bool flood_lone_word_column(const rf_grid *grid, const lanes *open, lanes *reached)
{
    word_column water = word_column_alone(grid, reached);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        /* A sweep down leaves nothing more to run down, unless from one band into the next. */
        sweep(water, open, 1, false);
        lanes gained = sweep(water, open, -1, false);
        if (!lanes_any(gained | (word_column_north(water, 0) & open[0] & ~reached[0])))
            return true;
    }
    return false;
}

/* Gives false if the flood is taking longer than union-find would. */
static bool flood(const rf_grid *grid, const lanes *open, lanes *reached)
{
    if (grid->word_columns == 1)
        return flood_lone_word_column(grid, open, reached);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        lanes gained = lanes_of(0);
        for (int turn = 0; turn < grid->word_columns; turn++) {
            int index = round % 2 ? grid->word_columns - 1 - turn : turn;
            word_column water = word_column_at(grid, reached, index);
            const lanes *word_column_open = open + (ptrdiff_t)index * grid->band_height;
            gained |= sweep(water, word_column_open, 1, true);
            gained |= sweep(water, word_column_open, -1, true);
        }
        if (!lanes_any(gained))
            return true;
    }
    return false;
}

/* Wets one cell in a run of 16, 8 or 4 open cells, where a large region is likely. Gives false if there is none. */
static bool place_spring(const rf_grid *grid, const lanes *open, lanes *reached)
{
    size_t vectors = plane_vectors(grid);
    size_t middle = (size_t)(grid->word_columns / 2) * (size_t)grid->band_height;
    memset(reached, 0, vectors * sizeof *reached);
    for (int doublings = 4; doublings >= 2; doublings--)
        for (size_t step = 0; step < vectors; step++) {
            size_t i = middle + step < vectors ? middle + step : middle + step - vectors;
            lanes wide = open[i];
            for (int stride = 1; stride < 1 << doublings; stride *= 2)
                wide &= wide >> stride;
            if (!lanes_any(wide))
                continue;
            int lane = GRID_BANDS / 2;
            while (!wide[lane])
                lane = (lane + GRID_BANDS - 1) % GRID_BANDS;
            lanes chosen = (lanes)((signed_lanes){0, 1, 2, 3} == lane);
            reached[i] = spread(lanes_of(0), wide & -wide & chosen, open[i], false);
            return true;
        }
    return false;
}

/* Noise has runs that average under two cells, and no large region unless nearly two thirds of it is open. */
static bool is_speckled(const rf_grid *grid, size_t open_cells)
{
    if (open_cells * 8 > grid_cells(grid) * 5)
        return false;
    size_t vectors = plane_vectors(grid);
    const lanes *open = (const lanes *)grid->open;
    lanes *starts = arena_new(grid->arena, lanes, vectors);
    for (size_t i = 0; i < vectors; i++)
        starts[i] = open[i] & ~(open[i] << 1);
    return plane_count(starts, vectors) * 2 > open_cells;
}

size_t KERNEL(largest_region)(const rf_grid *grid, size_t open_cells)
{
    size_t vectors = plane_vectors(grid);
    lanes *reached = arena_new(grid->arena, lanes, 2 * vectors);
    lanes *dry = reached + vectors;
    rf_grid rest = *grid;
    size_t largest = 0;
    for (int floods = is_speckled(grid, open_cells) ? 0 : MAX_FLOODS; floods > 0; floods--) {
        const lanes *open = (const lanes *)rest.open;
        if (!place_spring(grid, open, reached) || !flood(grid, open, reached))
            break;
        size_t size = plane_count(reached, vectors);
        largest = MAX(largest, size);
        open_cells -= size;
        if (largest >= open_cells)
            return largest;
        for (size_t i = 0; i < vectors; i++)
            dry[i] = open[i] & ~reached[i];
        rest.open = (uint64_t *)dry;
    }
    size_t largest_of_the_rest = KERNEL(regions)(&rest).largest;
    return MAX(largest, largest_of_the_rest);
}
