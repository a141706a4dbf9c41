/* The grid's inner loops. The sources in kernels/ are compiled twice, for AVX2 and for any processor, and give the
 * same bits either way. */
#pragma once

#include "base/random.h"

typedef struct region_counts {
    size_t count;
    size_t largest;      /* in cells; the first in reading order wins a tie */
    rf_point in_largest; /* its first cell */
} region_counts;

typedef struct grid_kernels {
    const char *name;
    void (*open_all)(rf_grid *grid);
    /* Opens each cell with a chance of `open_chance` / 2⁶³. */
    void (*scatter)(rf_grid *grid, rng *random, uint64_t open_chance);
    /* A solid cell opens, and an open one stays so, if its 3×3 block has at least so many open cells. */
    void (*step)(rf_grid *grid, int to_open, int to_stay_open);
    size_t (*count_open)(const rf_grid *grid);
    /* Open cells with no solid cell among their eight neighbours. Here the edge is not solid. */
    size_t (*count_clear)(const rf_grid *grid);
    /* Open cells with exactly one open cell among their four neighbours. */
    size_t (*count_dead_ends)(const rf_grid *grid);
    size_t (*largest_region)(const rf_grid *grid, size_t open_cells);
    region_counts (*regions)(const rf_grid *grid);
} grid_kernels;

/* The fastest set that this processor runs, unless RANGEFINDER_KERNELS is "portable". */
extern const grid_kernels *kernels;

extern const grid_kernels portable_kernels;
