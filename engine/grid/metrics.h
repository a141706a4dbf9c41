/* The stock metrics, which every grid has. */
#pragma once

#include "grid/grid.h"
#include "grid/kernels.h"
#include "model/description.h"

/* One grid, and the facts that several metrics share. Each is worked out when it is first needed. */
typedef struct metric_cache {
    const rf_grid *grid;
    size_t open_cells;
    bool has_regions;
    region_counts regions;
    size_t *tile_counts;
} metric_cache;

metric_cache metric_cache_begin(const rf_grid *grid);

typedef struct grid_metric {
    metric about;
    double (*measure)(metric_cache *cache);
    bool needs_solidity; /* it means nothing until someone says which tiles are solid */
} grid_metric;

/* Ended by one with no name. */
extern const grid_metric GRID_METRICS[];

double metric_cache_tile_share(metric_cache *cache, int tile);
