/* Regions and routes on a cell set. Cells join up, down, left and right. */
#pragma once

#include "colleague/cell_set.h"

/* Moves the region around `cell` out of `remaining`, and into `taken` unless that is NULL. Gives its size. */
int walk_take_region(cell_set *remaining, rf_point cell, cell_set *taken);

cell_set walk_region(const cell_set *floor, rf_point cell);

/* `largest` may be NULL. */
int walk_count_regions(const cell_set *floor, int *largest);

/* The steps between two cells, or -1 if there is no way. */
int walk_steps(const cell_set *floor, rf_point from, rf_point to);

/* A cell of the region that is most steps from `from`. */
rf_point walk_farthest(const cell_set *floor, rf_point from);

typedef struct trail {
    int length;
    struct {
        uint8_t x, y;
    } cells[CELL_SET_MAX_CELLS];
} trail;

/* A shortest route from any cell of `to` back to any cell of `from`, by way of `through`. It turns only where it must.
 */
bool walk_route(const cell_set *from, const cell_set *through, const cell_set *to, trail *found);

/* The route from `start` to `exit`. */
bool walk_between(const cell_set *floor, rf_point start, rf_point exit, trail *found);

void trail_carve(const trail *trail, cell_set *cells);
