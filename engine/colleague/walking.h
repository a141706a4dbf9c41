/* Regions and routes on a plan. Cells join up, down, left and right. */
#pragma once

#include "colleague/plan.h"

/* Moves the region around `cell` out of `remaining`, and into `taken` unless that is NULL. Gives its size. */
int walk_take_region(plan *remaining, rf_point cell, plan *taken);

plan walk_region(const plan *floor, rf_point cell);

/* `largest` may be NULL. */
int walk_count_regions(const plan *floor, int *largest);

/* The steps between two cells, or -1 if there is no way. */
int walk_steps(const plan *floor, rf_point from, rf_point to);

/* A cell of the region that is most steps from `from`. */
rf_point walk_farthest(const plan *floor, rf_point from);

typedef struct trail {
    int length;
    struct {
        uint8_t x, y;
    } cells[PLAN_MAX_CELLS];
} trail;

/* A shortest route from any cell of `to` back to any cell of `from`, by way of `through`. It turns only where it must.
 */
bool walk_route(const plan *from, const plan *through, const plan *to, trail *found);

/* The route from `start` to `exit`. */
bool walk_between(const plan *floor, rf_point start, rf_point exit, trail *found);

void trail_carve(const trail *trail, plan *cells);
