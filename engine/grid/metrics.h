/* The stock metrics, which every grid has. */
#pragma once

#include "base/description.h"
#include "grid/grid.h"
#include "grid/kernels.h"

/* One grid, and the facts that several metrics share. Each is worked out when it is first needed. */
typedef struct survey {
    const rf_grid *grid;
    size_t open_cells;
    bool has_census;
    region_census census;
    size_t *tile_counts;
} survey;

survey survey_begin(const rf_grid *grid);

typedef struct grid_metric {
    metric about;
    double (*measure)(survey *survey);
    bool needs_solidity; /* it means nothing until someone says which tiles are solid */
} grid_metric;

/* Ended by one with no name. */
extern const grid_metric GRID_METRICS[];

double survey_tile_share(survey *survey, int tile);
