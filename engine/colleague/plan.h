/* A plan: a set of a map's cells, such as its floor. A row is one 128-bit number with bit x for column x, so a whole
 * row's neighbours are a shift away. Plans are plain values: evolution copies thousands of them and allocates nothing.
 */
#pragma once

#include "base/random.h"

#include <glib.h>

enum { PLAN_MIN_SIDE = 4, PLAN_MAX_SIDE = 128, PLAN_MAX_CELLS = PLAN_MAX_SIDE * PLAN_MAX_SIDE, DIRECTIONS = 4 };

typedef unsigned __int128 plan_row;

typedef struct plan {
    int width, height;
    plan_row rows[PLAN_MAX_SIDE];
} plan;

typedef struct box {
    int x, y, width, height;
} box;

/* North, east, south and west. */
extern const rf_point STEPS[DIRECTIONS];

static inline rf_point cell_toward(rf_point cell, int direction, int steps)
{
    rf_point step = STEPS[direction % DIRECTIONS];
    return (rf_point){cell.x + step.x * steps, cell.y + step.y * steps};
}

static inline int cells_apart(rf_point a, rf_point b)
{
    return abs(a.x - b.x) + abs(a.y - b.y);
}

/* From `low` to `high`, both included. */
static inline int rng_between(rng *random, int low, int high)
{
    return low + (int)rng_below(random, (size_t)MAX(high - low, 0) + 1);
}

static inline int row_count(plan_row row)
{
    uint64_t high = (uint64_t)(row >> 64);
    return row ? __builtin_popcountll((uint64_t)row) + (high ? __builtin_popcountll(high) : 0) : 0;
}

/* The first column of a row that is not empty. */
static inline int row_first(plan_row row)
{
    return (uint64_t)row ? __builtin_ctzll((uint64_t)row) : 64 + __builtin_ctzll((uint64_t)(row >> 64));
}

/* Beyond the edge, nothing is in a plan and nothing can be put in it. */
static inline plan_row plan_row_at(const plan *cells, int y)
{
    return y >= 0 && y < cells->height ? cells->rows[y] : 0;
}

static inline bool plan_covers(const plan *cells, rf_point cell)
{
    return cell.x >= 0 && cell.x < cells->width && cell.y >= 0 && cell.y < cells->height;
}

static inline bool plan_has(const plan *cells, rf_point cell)
{
    return plan_covers(cells, cell) && (cells->rows[cell.y] >> cell.x & 1);
}

static inline void plan_put(plan *cells, rf_point cell, bool present)
{
    if (plan_covers(cells, cell) && plan_has(cells, cell) != present)
        cells->rows[cell.y] ^= (plan_row)1 << cell.x;
}

plan plan_none(const plan *like);
plan plan_all(const plan *like);
plan plan_of_cell(const plan *like, rf_point cell);

plan plan_either(const plan *a, const plan *b);
plan plan_both(const plan *a, const plan *b);
plan plan_without(const plan *a, const plan *b);

/* Takes `from`'s cells wherever `where` is set. */
void plan_blend(plan *cells, const plan *from, const plan *where);

/* With the four, or the eight, neighbours of every cell. */
plan plan_spread(const plan *cells);
plan plan_spread_square(const plan *cells);

/* The centres of its full 3×3 blocks. */
plan plan_centres(const plan *cells);

int plan_count(const plan *cells);
int plan_count_both(const plan *a, const plan *b);
int plan_count_differences(const plan *a, const plan *b);
bool plan_meets(const plan *a, const plan *b);
bool plan_equal(const plan *a, const plan *b);

/* How many of its cells have 0, 1, 2, 3 and 4 neighbours in it. */
void plan_count_by_neighbours(const plan *cells, int counts[DIRECTIONS + 1]);

/* Both give false if there is no cell. */
bool plan_first(const plan *cells, rf_point *cell);
bool plan_pick(const plan *cells, const plan *within, rng *random, rf_point *cell);

void plan_put_box(plan *cells, box area, bool present);
bool plan_meets_box(const plan *cells, box area);
bool plan_holds_box(const plan *cells, box area);

static inline box box_grown(box area, int margin)
{
    return (box){area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}
