/* A cell set: a set of a map's cells, such as its floor. A row is one 128-bit number with bit x for column x, so a
 * whole row's neighbours are a shift away. Cell sets are plain values: evolution copies thousands of them and allocates
 * nothing.
 */
#pragma once

#include "base/random.h"

#include <glib.h>

enum {
    CELL_SET_MIN_SIDE = 4,
    CELL_SET_MAX_SIDE = 128,
    CELL_SET_MAX_CELLS = CELL_SET_MAX_SIDE * CELL_SET_MAX_SIDE,
    DIRECTIONS = 4
};

typedef unsigned __int128 cell_row;

typedef struct cell_set {
    int width, height;
    cell_row rows[CELL_SET_MAX_SIDE];
} cell_set;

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

static inline int row_count(cell_row row)
{
    uint64_t high = (uint64_t)(row >> 64);
    return row ? __builtin_popcountll((uint64_t)row) + (high ? __builtin_popcountll(high) : 0) : 0;
}

/* The first column of a row that is not empty. */
static inline int row_first(cell_row row)
{
    return (uint64_t)row ? __builtin_ctzll((uint64_t)row) : 64 + __builtin_ctzll((uint64_t)(row >> 64));
}

/* Beyond the edge, nothing is in a cell set and nothing can be put in it. */
static inline cell_row cell_set_row_at(const cell_set *cells, int y)
{
    return y >= 0 && y < cells->height ? cells->rows[y] : 0;
}

static inline bool cell_set_covers(const cell_set *cells, rf_point cell)
{
    return cell.x >= 0 && cell.x < cells->width && cell.y >= 0 && cell.y < cells->height;
}

static inline bool cell_set_has(const cell_set *cells, rf_point cell)
{
    return cell_set_covers(cells, cell) && (cells->rows[cell.y] >> cell.x & 1);
}

static inline void cell_set_put(cell_set *cells, rf_point cell, bool present)
{
    if (cell_set_covers(cells, cell) && cell_set_has(cells, cell) != present)
        cells->rows[cell.y] ^= (cell_row)1 << cell.x;
}

cell_set cell_set_none(const cell_set *like);
cell_set cell_set_all(const cell_set *like);
cell_set cell_set_of_cell(const cell_set *like, rf_point cell);

cell_set cell_set_either(const cell_set *a, const cell_set *b);
cell_set cell_set_both(const cell_set *a, const cell_set *b);
cell_set cell_set_without(const cell_set *a, const cell_set *b);

/* Takes `from`'s cells wherever `where` is set. */
void cell_set_blend(cell_set *cells, const cell_set *from, const cell_set *where);

/* With the four, or the eight, neighbours of every cell. */
cell_set cell_set_spread(const cell_set *cells);
cell_set cell_set_spread_square(const cell_set *cells);

/* The centres of its full 3×3 blocks. */
cell_set cell_set_centres(const cell_set *cells);

int cell_set_count(const cell_set *cells);
int cell_set_count_both(const cell_set *a, const cell_set *b);
int cell_set_count_differences(const cell_set *a, const cell_set *b);
bool cell_set_meets(const cell_set *a, const cell_set *b);
bool cell_set_equal(const cell_set *a, const cell_set *b);

/* How many of its cells have 0, 1, 2, 3 and 4 neighbours in it. */
void cell_set_count_by_neighbours(const cell_set *cells, int counts[DIRECTIONS + 1]);

/* Both give false if there is no cell. */
bool cell_set_first(const cell_set *cells, rf_point *cell);
bool cell_set_pick(const cell_set *cells, const cell_set *within, rng *random, rf_point *cell);

void cell_set_put_box(cell_set *cells, box area, bool present);
bool cell_set_meets_box(const cell_set *cells, box area);
bool cell_set_holds_box(const cell_set *cells, box area);

static inline box box_grown(box area, int margin)
{
    return (box){area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}
