#include "colleague/plan.h"

#include <string.h>

const rf_point STEPS[DIRECTIONS] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

/* The columns from `x`, as far as they lie on the map. */
static plan_row columns(const plan *cells, int x, int width)
{
    int first = MAX(x, 0);
    int count = MIN(x + width, cells->width) - first;
    return count <= 0 ? 0 : ~(plan_row)0 >> (PLAN_MAX_SIDE - count) << first;
}

plan plan_none(const plan *like)
{
    return (plan){.width = like->width, .height = like->height};
}

plan plan_all(const plan *like)
{
    plan all = plan_none(like);
    plan_put_box(&all, (box){0, 0, all.width, all.height}, true);
    return all;
}

plan plan_of_cell(const plan *like, rf_point cell)
{
    plan single = plan_none(like);
    plan_put(&single, cell, true);
    return single;
}

plan plan_either(const plan *a, const plan *b)
{
    plan result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] |= b->rows[y];
    return result;
}

plan plan_both(const plan *a, const plan *b)
{
    plan result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] &= b->rows[y];
    return result;
}

plan plan_without(const plan *a, const plan *b)
{
    plan result = *a;
    for (int y = 0; y < a->height; y++)
        result.rows[y] &= ~b->rows[y];
    return result;
}

void plan_blend(plan *cells, const plan *from, const plan *where)
{
    for (int y = 0; y < cells->height; y++)
        cells->rows[y] ^= (cells->rows[y] ^ from->rows[y]) & where->rows[y];
}

plan plan_spread(const plan *cells)
{
    plan result = *cells;
    plan_row inside = columns(cells, 0, cells->width);
    for (int y = 0; y < cells->height; y++) {
        plan_row row = cells->rows[y];
        result.rows[y] = (row | row << 1 | row >> 1 | plan_row_at(cells, y - 1) | plan_row_at(cells, y + 1)) & inside;
    }
    return result;
}

plan plan_spread_square(const plan *cells)
{
    plan result = *cells;
    plan_row inside = columns(cells, 0, cells->width);
    for (int y = 0; y < cells->height; y++) {
        plan_row any = cells->rows[y] | plan_row_at(cells, y - 1) | plan_row_at(cells, y + 1);
        result.rows[y] = (any | any << 1 | any >> 1) & inside;
    }
    return result;
}

plan plan_centres(const plan *cells)
{
    plan result = *cells;
    for (int y = 0; y < cells->height; y++) {
        plan_row all = cells->rows[y] & plan_row_at(cells, y - 1) & plan_row_at(cells, y + 1);
        result.rows[y] = all & all << 1 & all >> 1;
    }
    return result;
}

int plan_count(const plan *cells)
{
    return plan_count_both(cells, cells);
}

int plan_count_both(const plan *a, const plan *b)
{
    int count = 0;
    for (int y = 0; y < a->height; y++)
        count += row_count(a->rows[y] & b->rows[y]);
    return count;
}

int plan_count_differences(const plan *a, const plan *b)
{
    int count = 0;
    for (int y = 0; y < a->height; y++)
        count += row_count(a->rows[y] ^ b->rows[y]);
    return count;
}

bool plan_meets(const plan *a, const plan *b)
{
    for (int y = 0; y < a->height; y++)
        if (a->rows[y] & b->rows[y])
            return true;
    return false;
}

bool plan_equal(const plan *a, const plan *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->rows, b->rows, sizeof(plan_row) * (size_t)a->height) == 0;
}

void plan_count_by_neighbours(const plan *cells, int counts[DIRECTIONS + 1])
{
    memset(counts, 0, sizeof(int) * (DIRECTIONS + 1));
    for (int y = 0; y < cells->height; y++) {
        plan_row row = cells->rows[y];
        plan_row above = plan_row_at(cells, y - 1);
        plan_row below = plan_row_at(cells, y + 1);
        /* The four neighbours are added as binary numbers, every column at once. */
        plan_row odd_across = row << 1 ^ row >> 1;
        plan_row both_across = row << 1 & row >> 1;
        plan_row ones = odd_across ^ above ^ below;
        plan_row twos = both_across ^ (above & below) ^ (odd_across & (above ^ below));
        plan_row fours = both_across & above & below;
        counts[0] += row_count(row & ~(ones | twos | fours));
        counts[1] += row_count(row & ones & ~twos);
        counts[2] += row_count(row & twos & ~ones);
        counts[3] += row_count(row & twos & ones);
        counts[4] += row_count(row & fours);
    }
}

bool plan_first(const plan *cells, rf_point *cell)
{
    for (int y = 0; y < cells->height; y++)
        if (cells->rows[y]) {
            *cell = (rf_point){row_first(cells->rows[y]), y};
            return true;
        }
    return false;
}

/* Each row is as likely as the next, which favours the rows that have most room left to dig in. */
bool plan_pick(const plan *cells, const plan *within, rng *random, rf_point *cell)
{
    int first_row = rng_between(random, 0, cells->height - 1);
    for (int i = 0; i < cells->height; i++) {
        int y = (first_row + i) % cells->height;
        plan_row row = cells->rows[y] & within->rows[y];
        if (!row)
            continue;
        for (int skipped = rng_between(random, 0, row_count(row) - 1); skipped > 0; skipped--)
            row &= row - 1;
        *cell = (rf_point){row_first(row), y};
        return true;
    }
    return false;
}

void plan_put_box(plan *cells, box area, bool present)
{
    plan_row span = columns(cells, area.x, area.width);
    for (int y = MAX(area.y, 0); y < MIN(area.y + area.height, cells->height); y++)
        cells->rows[y] = present ? cells->rows[y] | span : cells->rows[y] & ~span;
}

bool plan_meets_box(const plan *cells, box area)
{
    plan_row span = columns(cells, area.x, area.width);
    for (int y = area.y; y < area.y + area.height; y++)
        if (plan_row_at(cells, y) & span)
            return true;
    return false;
}

bool plan_holds_box(const plan *cells, box area)
{
    plan_row span = columns(cells, area.x, area.width);
    for (int y = area.y; y < area.y + area.height; y++)
        if (~plan_row_at(cells, y) & span)
            return false;
    return area.x >= 0 && area.x + area.width <= cells->width;
}
