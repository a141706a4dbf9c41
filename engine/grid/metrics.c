#include "grid/metrics.h"

#include "grid/paths.h"
#include "grid/platformer.h"

metric_cache metric_cache_begin(const rf_grid *grid)
{
    return (metric_cache){.grid = grid, .open_cells = kernels->count_open(grid)};
}

static const region_counts *regions_of(metric_cache *cache)
{
    if (!cache->has_regions)
        cache->regions = kernels->regions(cache->grid);
    cache->has_regions = true;
    return &cache->regions;
}

double metric_cache_tile_share(metric_cache *cache, int tile)
{
    if (!cache->tile_counts) {
        cache->tile_counts = arena_new(cache->grid->arena, size_t, LEGEND_TILES);
        grid_count_tiles(cache->grid, cache->tile_counts);
    }
    return (double)cache->tile_counts[tile] / (double)grid_cells(cache->grid);
}

static double density(metric_cache *cache)
{
    size_t cells = grid_cells(cache->grid);
    return (double)(cells - cache->open_cells) / (double)cells;
}

/* A map with no floor has no openness, which is not the same as 0. The same goes for the next few. */
static double openness(metric_cache *cache)
{
    if (cache->open_cells == 0)
        return NAN;
    return (double)kernels->count_clear(cache->grid) / (double)cache->open_cells;
}

static double connectedness(metric_cache *cache)
{
    if (cache->open_cells == 0)
        return NAN;
    return (double)kernels->largest_region(cache->grid, cache->open_cells) / (double)cache->open_cells;
}

static double longest_path(metric_cache *cache)
{
    if (cache->open_cells == 0)
        return NAN;
    rf_point one_end = grid_farthest_from(cache->grid, regions_of(cache)->in_largest).cell;
    return grid_farthest_from(cache->grid, one_end).steps;
}

static double region_count(metric_cache *cache)
{
    return (double)regions_of(cache)->count;
}

static double dead_ends(metric_cache *cache)
{
    return (double)kernels->count_dead_ends(cache->grid);
}

static double symmetry(metric_cache *cache)
{
    const rf_grid *grid = cache->grid;
    int pairs_a_row = grid->width / 2;
    if (pairs_a_row == 0)
        return 1;
    const uint8_t *row = grid_tiles(grid);
    int matches = 0;
    for (int y = 0; y < grid->height; y++, row += grid->width)
        for (int x = 0; x < pairs_a_row; x++)
            matches += row[x] == row[grid->width - 1 - x];
    return (double)matches / (pairs_a_row * grid->height);
}

static double tile_entropy(metric_cache *cache)
{
    double bits = 0;
    for (int tile = 0; tile < (cache->grid->tiles ? LEGEND_TILES : LEGEND_FIRST_OWN_TILE); tile++) {
        double share = metric_cache_tile_share(cache, tile);
        if (share > 0)
            bits -= share * log2(share);
    }
    return bits;
}

const grid_metric GRID_METRICS[] = {
    {{"density", "The share of all cells that are solid.", 0, 1, true}, density, true},
    {{"openness", "The share of open cells with no solid cell among their eight neighbours.", 0, 1, true},
     openness,
     true},
    {{"connectedness", "The share of open cells that lie in the largest region.", 0, 1, true}, connectedness, true},
    {{"region_count", "How many separate open regions there are.", 0, NAN, false}, region_count, true},
    {{"longest_path", "The steps between two far ends of the largest region, found by two sweeps.", 0, NAN, false},
     longest_path,
     true},
    {{"dead_ends", "How many open cells have exactly one open cell among their four neighbours.", 0, NAN, false},
     dead_ends,
     true},
    {{"symmetry", "The share of cells that hold the same tile as their mirror image, left to right.", 0, 1, false},
     symmetry,
     false},
    {{"tile_entropy", "The entropy of the tiles' shares, in bits. A more even mix scores higher.", 0, NAN, false},
     tile_entropy,
     false},
    {{"linearity", "From the side: how far the platforms lie from their fitted line, over 8 cells. 0 is straight.", 0,
      NAN, false},
     platformer_linearity,
     true},
    {{"leniency", "From the side: the share of columns that are in a gap or hold a hazard. Higher is harsher.", 0, 1,
      false},
     platformer_leniency,
     true},
    {{"gaps", "From the side: how many pits must be jumped.", 0, NAN, false}, platformer_gaps, true},
    {{"standable_density", "From the side: the mean number of places to stand in a column.", 0, NAN, false},
     platformer_standable_density,
     true},
    {{"reach", "From the side: the share of the way to the right that running and jumping can go.", 0, 1, false},
     platformer_reach,
     true},
    {{"completable", "From the side: 1 if running and jumping can cross the level, and 0 if not.", 0, 1, false},
     platformer_completable,
     true},
    {{NULL}, NULL, false},
};
