#include "colleague/cell_set.h"

#include <string.h>

const rf_point STEPS[DIRECTIONS] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

/* The columns from `x`, as far as they lie on the map. */
static cell_row columns(const cell_set *cells, int x, int width)
{
    int first = MAX(x, 0);
    int count = MIN(x + width, cells->width) - first;
    return count <= 0 ? 0 : ~(cell_row)0 >> (CELL_SET_MAX_SIDE - count) << first;
}

cell_set cell_set_none(const cell_set *like)
{
    return (cell_set){.width = like->width, .height = like->height};
}

cell_set cell_set_all(const cell_set *like)
{
    cell_set all = cell_set_none(like);
    cell_set_put_box(&all, (box){0, 0, all.width, all.height}, true);
    return all;
}

cell_set cell_set_of_cell(const cell_set *like, rf_point cell)
{
    cell_set single = cell_set_none(like);
    cell_set_put(&single, cell, true);
    return single;
}

cell_set cell_set_either(const cell_set *a, const cell_set *b)
{
    cell_set result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] |= b->rows[y];
    return result;
}

cell_set cell_set_both(const cell_set *a, const cell_set *b)
{
    cell_set result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] &= b->rows[y];
    return result;
}

cell_set cell_set_without(const cell_set *a, const cell_set *b)
{
    cell_set result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] &= ~b->rows[y];
    return result;
}

void cell_set_blend(cell_set *cells, const cell_set *from, const cell_set *where)
{
    for (int y = 0; y < cells->height; y++)
        cells->rows[y] ^= (cells->rows[y] ^ from->rows[y]) & where->rows[y];
}

cell_set cell_set_spread(const cell_set *cells)
{
    cell_set result = *cells;
    cell_row inside = columns(cells, 0, cells->width);
    for (int y = 0; y < cells->height; y++) {
        cell_row row = cells->rows[y];
        result.rows[y] =
            (row | row << 1 | row >> 1 | cell_set_row_at(cells, y - 1) | cell_set_row_at(cells, y + 1)) & inside;
    }
    return result;
}

cell_set cell_set_spread_square(const cell_set *cells)
{
    cell_set result = *cells;
    cell_row inside = columns(cells, 0, cells->width);
    for (int y = 0; y < cells->height; y++) {
        cell_row any = cells->rows[y] | cell_set_row_at(cells, y - 1) | cell_set_row_at(cells, y + 1);
        result.rows[y] = (any | any << 1 | any >> 1) & inside;
    }
    return result;
}

cell_set cell_set_centres(const cell_set *cells)
{
    cell_set result = *cells;
    for (int y = 0; y < cells->height; y++) {
        cell_row all = cells->rows[y] & cell_set_row_at(cells, y - 1) & cell_set_row_at(cells, y + 1);
        result.rows[y] = all & all << 1 & all >> 1;
    }
    return result;
}

int cell_set_count(const cell_set *cells)
{
    return cell_set_count_both(cells, cells);
}

int cell_set_count_both(const cell_set *a, const cell_set *b)
{
    int count = 0;
    for (int y = 0; y < a->height; y++)
        count += row_count(a->rows[y] & b->rows[y]);
    return count;
}

int cell_set_count_differences(const cell_set *a, const cell_set *b)
{
    int count = 0;
    for (int y = 0; y < a->height; y++)
        count += row_count(a->rows[y] ^ b->rows[y]);
    return count;
}

bool cell_set_meets(const cell_set *a, const cell_set *b)
{
    for (int y = 0; y < a->height; y++)
        if (a->rows[y] & b->rows[y])
            return true;
    return false;
}

bool cell_set_equal(const cell_set *a, const cell_set *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->rows, b->rows, sizeof(cell_row) * (size_t)a->height) == 0;
}

void cell_set_count_by_neighbours(const cell_set *cells, int counts[DIRECTIONS + 1])
{
    memset(counts, 0, sizeof(int) * (DIRECTIONS + 1));
    for (int y = 0; y < cells->height; y++) {
        cell_row row = cells->rows[y];
        cell_row above = cell_set_row_at(cells, y - 1);
        cell_row below = cell_set_row_at(cells, y + 1);
        /* The four neighbours are added as binary numbers, every column at once. */
        cell_row odd_across = row << 1 ^ row >> 1;
        cell_row both_across = row << 1 & row >> 1;
        cell_row ones = odd_across ^ above ^ below;
        cell_row twos = both_across ^ (above & below) ^ (odd_across & (above ^ below));
        cell_row fours = both_across & above & below;
        counts[0] += row_count(row & ~(ones | twos | fours));
        counts[1] += row_count(row & ones & ~twos);
        counts[2] += row_count(row & twos & ~ones);
        counts[3] += row_count(row & twos & ones);
        counts[4] += row_count(row & fours);
    }
}

bool cell_set_first(const cell_set *cells, rf_point *cell)
{
    for (int y = 0; y < cells->height; y++)
        if (cells->rows[y]) {
            *cell = (rf_point){row_first(cells->rows[y]), y};
            return true;
        }
    return false;
}

/* Each row is as likely as the next, which favours the rows that have most room left to dig in. */
bool cell_set_pick(const cell_set *cells, const cell_set *within, rng *random, rf_point *cell)
{
    int first_row = rng_between(random, 0, cells->height - 1);
    for (int i = 0; i < cells->height; i++) {
        int y = (first_row + i) % cells->height;
        cell_row row = cells->rows[y] & within->rows[y];
        if (!row)
            continue;
        for (int skipped = rng_between(random, 0, row_count(row) - 1); skipped > 0; skipped--)
            row &= row - 1;
        *cell = (rf_point){row_first(row), y};
        return true;
    }
    return false;
}

void cell_set_put_box(cell_set *cells, box area, bool present)
{
    cell_row span = columns(cells, area.x, area.width);
    for (int y = MAX(area.y, 0); y < MIN(area.y + area.height, cells->height); y++)
        cells->rows[y] = present ? cells->rows[y] | span : cells->rows[y] & ~span;
}

bool cell_set_meets_box(const cell_set *cells, box area)
{
    cell_row span = columns(cells, area.x, area.width);
    for (int y = area.y; y < area.y + area.height; y++)
        if (cell_set_row_at(cells, y) & span)
            return true;
    return false;
}

bool cell_set_holds_box(const cell_set *cells, box area)
{
    cell_row span = columns(cells, area.x, area.width);
    for (int y = area.y; y < area.y + area.height; y++)
        if (~cell_set_row_at(cells, y) & span)
            return false;
    return area.x >= 0 && area.x + area.width <= cells->width;
}
