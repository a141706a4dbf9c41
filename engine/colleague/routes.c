#include "colleague/routes.h"

/* The runs of `open` that hold a seed. A carry runs to the high end of a run in one addition. */
static cell_row whole_runs(cell_row seeds, cell_row open)
{
    cell_row runs = (((seeds + open) ^ open) & open) | seeds;
    for (cell_row next = runs >> 1 & open & ~runs; next; next = next >> 1 & open & ~runs)
        runs |= next;
    return runs;
}

int walk_take_region(cell_set *remaining, rf_point cell, cell_set *taken)
{
    if (!cell_set_has(remaining, cell))
        return 0;
    cell_row seeds[CELL_SET_MAX_SIDE]; /* only the pending rows' are set */
    cell_row pending = (cell_row)1 << cell.y;
    seeds[cell.y] = (cell_row)1 << cell.x;
    int size = 0;
    while (pending) {
        int y = row_first(pending);
        pending &= pending - 1;
        cell_row runs = whole_runs(seeds[y], remaining->rows[y]);
        remaining->rows[y] &= ~runs;
        size += row_count(runs);
        if (taken)
            taken->rows[y] |= runs;
        for (int next = y - 1; next <= y + 1; next += 2) {
            cell_row touched = runs & cell_set_row_at(remaining, next);
            if (!touched)
                continue;
            seeds[next] = pending >> next & 1 ? seeds[next] | touched : touched;
            pending |= (cell_row)1 << next;
        }
    }
    return size;
}

cell_set walk_region(const cell_set *floor, rf_point cell)
{
    cell_set remaining = *floor;
    walk_take_region(&remaining, cell, NULL);
    return cell_set_without(floor, &remaining);
}

int walk_count_regions(const cell_set *floor, int *largest)
{
    cell_set remaining = *floor;
    int count = 0;
    int most = 0;
    for (int y = 0; y < floor->height; y++)
        for (; remaining.rows[y]; count++) {
            int size = walk_take_region(&remaining, (rf_point){row_first(remaining.rows[y]), y}, NULL);
            most = MAX(most, size);
        }
    if (largest)
        *largest = most;
    return count;
}

/* A breadth-first search. Only the cells that it has left `unseen` behind have `steps`. */
typedef struct search {
    cell_set unseen;
    trail queue;
    uint16_t steps[CELL_SET_MAX_SIDE][CELL_SET_MAX_SIDE];
} search;

static void visit(search *search, int x, int y, int steps)
{
    search->unseen.rows[y] &= ~((cell_row)1 << x);
    search->steps[y][x] = (uint16_t)steps;
    search->queue.cells[search->queue.length].x = (uint8_t)x;
    search->queue.cells[search->queue.length++].y = (uint8_t)y;
}

/* Gives whether it came to a cell of `to`. `last` is that cell, or else the farthest one. */
static bool explore(search *search, const cell_set *from, const cell_set *through, const cell_set *to, rf_point *last)
{
    search->unseen = *through;
    search->queue.length = 0;
    for (int y = 0; y < from->height; y++)
        for (cell_row row = from->rows[y]; row; row &= row - 1)
            visit(search, row_first(row), y, 0);
    for (int next = 0; next < search->queue.length; next++) {
        rf_point cell = {search->queue.cells[next].x, search->queue.cells[next].y};
        *last = cell;
        cell_row here = (cell_row)1 << cell.x;
        if (to->rows[cell.y] & here)
            return true;
        int steps = search->steps[cell.y][cell.x] + 1;
        for (int side = -1; side <= 1; side += 2) {
            if (cell_set_row_at(&search->unseen, cell.y + side) & here)
                visit(search, cell.x, cell.y + side, steps);
            if (search->unseen.rows[cell.y] & (side < 0 ? here >> 1 : here << 1))
                visit(search, cell.x + side, cell.y, steps);
        }
    }
    return false;
}

int walk_steps(const cell_set *floor, rf_point from, rf_point to)
{
    search search;
    cell_set source = cell_set_of_cell(floor, from);
    cell_set target = cell_set_of_cell(floor, to);
    rf_point last;
    return explore(&search, &source, floor, &target, &last) ? search.steps[last.y][last.x] : -1;
}

rf_point walk_farthest(const cell_set *floor, rf_point from)
{
    search search;
    cell_set source = cell_set_of_cell(floor, from);
    cell_set nowhere = cell_set_none(floor);
    rf_point last = from;
    explore(&search, &source, floor, &nowhere, &last);
    return last;
}

bool walk_route(const cell_set *from, const cell_set *through, const cell_set *to, trail *found)
{
    search search;
    rf_point cell;
    found->length = 0;
    if (!explore(&search, from, through, to, &cell))
        return false;
    cell_set seen = cell_set_without(through, &search.unseen);
    seen = cell_set_either(&seen, from);
    int direction = 0;
    for (int steps = search.steps[cell.y][cell.x];; steps--) {
        found->cells[found->length].x = (uint8_t)cell.x;
        found->cells[found->length++].y = (uint8_t)cell.y;
        if (steps == 0)
            return true;
        rf_point before = cell_toward(cell, direction, 1);
        while (!cell_set_has(&seen, before) || search.steps[before.y][before.x] != steps - 1)
            before = cell_toward(cell, ++direction, 1);
        cell = before;
    }
}

bool walk_between(const cell_set *floor, rf_point start, rf_point exit, trail *found)
{
    cell_set from = cell_set_of_cell(floor, exit);
    cell_set to = cell_set_of_cell(floor, start);
    return walk_route(&from, floor, &to, found);
}

void trail_carve(const trail *trail, cell_set *cells)
{
    for (int i = 0; i < trail->length; i++)
        cell_set_put(cells, (rf_point){trail->cells[i].x, trail->cells[i].y}, true);
}
