/* The moves that take floor away, and the repair that makes any floor whole again. */
#include "colleague/mutations.h"
#include "colleague/routes.h"

enum { SMALLEST_PART_WORTH_JOINING = 12, SMALLEST_PATCH = 5, LARGEST_PATCH = 11 };

static int ways_out(const cell_set *floor, rf_point cell, rf_point *last)
{
    int count = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (cell_set_has(floor, cell_toward(cell, direction, 1))) {
            *last = cell_toward(cell, direction, 1);
            count++;
        }
    return count;
}

/* Fills a blind passage back to where it branches. */
static void retreat(const mutator *mutator, rf_point cell)
{
    rf_point next = cell;
    while (cell_set_has(&mutator->constraints->free, cell) && cell_set_has(mutator->floor, cell) &&
           ways_out(mutator->floor, cell, &next) <= 1) {
        cell_set_put(mutator->floor, cell, false);
        cell = next;
    }
}

static cell_set dead_ends_of(const cell_set *floor)
{
    cell_set ends = *floor;
    for (int y = 0; y < floor->height; y++) {
        cell_row row = floor->rows[y];
        cell_row above = cell_set_row_at(floor, y - 1);
        cell_row below = cell_set_row_at(floor, y + 1);
        ends.rows[y] &= ~((above & below) | (row << 1 & row >> 1) | ((above | below) & (row << 1 | row >> 1)));
    }
    return ends;
}

void fill_dead_end(const mutator *mutator)
{
    cell_set ends = dead_ends_of(mutator->floor);
    rf_point cell;
    if (cell_set_pick(&ends, &mutator->constraints->free, mutator->random, &cell))
        retreat(mutator, cell);
}

/* Fills the cells, and then the passages that led only to them. */
static void fill_with_approaches(const mutator *mutator, const cell_set *cells)
{
    cell_set filled = cell_set_both(cells, &mutator->constraints->free);
    *mutator->floor = cell_set_without(mutator->floor, &filled);
    cell_set edge = cell_set_spread(&filled);
    for (int y = 0; y < edge.height; y++)
        for (cell_row row = edge.rows[y] & mutator->floor->rows[y]; row; row &= row - 1)
            retreat(mutator, (rf_point){row_first(row), y});
}

/* The floor that lies in some open 2×2 block. The rest is passages. */
static cell_set wide_floor(const cell_set *floor)
{
    cell_set wide = cell_set_none(floor);
    for (int y = 0; y + 1 < floor->height; y++) {
        cell_row upright = floor->rows[y] & floor->rows[y + 1];
        cell_row block = upright & upright >> 1;
        wide.rows[y] |= block | block << 1;
        wide.rows[y + 1] = block | block << 1;
    }
    return wide;
}

/* A room goes whole or not at all. */
void fill_patch(const mutator *mutator)
{
    rf_point cell;
    if (!cell_set_pick(mutator->floor, &mutator->constraints->free, mutator->random, &cell))
        return;
    cell_set wide = wide_floor(mutator->floor);
    cell_set patch = walk_region(&wide, cell);
    if (!cell_set_has(&wide, cell)) {
        cell_set_put_box(&patch, box_grown((box){cell.x, cell.y, 1, 1}, rng_between(mutator->random, 1, 3)), true);
        patch = cell_set_without(&patch, &wide);
    }
    fill_with_approaches(mutator, &patch);
}

void close_passage(const mutator *mutator)
{
    cell_set wide = wide_floor(mutator->floor);
    cell_set passages = cell_set_without(mutator->floor, &wide);
    rf_point cell;
    if (!cell_set_pick(&passages, &mutator->constraints->free, mutator->random, &cell))
        return;
    cell_set closed = cell_set_of_cell(&wide, cell);
    fill_with_approaches(mutator, &closed);
}

/* In a wide open space: a block, or four walls, to which the repair will add a door. */
void raise_walls(const mutator *mutator)
{
    enum { LARGEST = 10, SMALLEST_HOLLOW = 6 };
    rf_point cell;
    if (!cell_set_pick(mutator->floor, &mutator->constraints->free, mutator->random, &cell))
        return;
    box walls = {cell.x, cell.y, rng_between(mutator->random, 2, LARGEST), rng_between(mutator->random, 2, LARGEST)};
    if (!cell_set_holds_box(mutator->floor, box_grown(walls, 1)))
        return;
    cell_set_put_box(mutator->floor, walls, false);
    if (MIN(walls.width, walls.height) >= SMALLEST_HOLLOW)
        cell_set_put_box(mutator->floor, box_grown(walls, -1), true);
}

static cell_set without_rooms_that_meet(const cell_set *floor, const cell_set *cells)
{
    cell_set wide = wide_floor(floor);
    cell_set gone = *cells;
    for (int y = 0; y < wide.height; y++)
        while (wide.rows[y] & cells->rows[y])
            walk_take_region(&wide, (rf_point){row_first(wide.rows[y] & cells->rows[y]), y}, &gone);
    return cell_set_without(floor, &gone);
}

void cross_whole_rooms(const mutator *mutator, const cell_set *mate, int side)
{
    box square = {rng_between(mutator->random, 0, mate->width - side),
                  rng_between(mutator->random, 0, mate->height - side), side, side};
    cell_set outside = cell_set_all(mate);
    cell_set cleared = cell_set_none(mate);
    cell_set_put_box(&outside, square, false);
    cell_set_put_box(&cleared, box_grown(square, 1), true);
    cell_set taken = without_rooms_that_meet(mate, &outside);
    cell_set kept = without_rooms_that_meet(mutator->floor, &cleared);
    *mutator->floor = cell_set_either(&kept, &taken);
}

/* The patch may be mirrored. It goes where there is only rock, or failing that over what is there. */
void copy_designers_patch(const mutator *mutator)
{
    enum { PLACES_TRIED = 12 };
    const constraints *constraints = mutator->constraints;
    const cell_set *drawn = &constraints->draft.floor;
    int reach = rng_between(mutator->random, SMALLEST_PATCH, LARGEST_PATCH) / 2;
    rf_point from;
    rf_point to;
    if (!cell_set_pick(drawn, drawn, mutator->random, &from))
        return;
    for (int tries = 0; tries < PLACES_TRIED; tries++) {
        if (!cell_set_pick(&constraints->diggable, &constraints->diggable, mutator->random, &to))
            return;
        if (!cell_set_meets_box(mutator->floor, box_grown((box){to.x, to.y, 1, 1}, reach + 1)))
            break;
    }
    rf_point mirror = {rng_between(mutator->random, 0, 1) * 2 - 1, rng_between(mutator->random, 0, 1) * 2 - 1};
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            if (cell_set_has(&constraints->diggable, (rf_point){to.x + x, to.y + y}))
                cell_set_put(mutator->floor, (rf_point){to.x + x, to.y + y},
                             cell_set_has(drawn, (rf_point){from.x + x * mirror.x, from.y + y * mirror.y}));
}

/* Rock where a passage would meet floor head on: it has floor on one side or on two opposite ones, and touches no
 * other floor by a corner alone. */
static cell_set doorways(const cell_set *floor, const cell_set *diggable)
{
    cell_set doors = *diggable;
    for (int y = 0; y < floor->height; y++) {
        cell_row row = floor->rows[y];
        cell_row above = cell_set_row_at(floor, y - 1);
        cell_row below = cell_set_row_at(floor, y + 1);
        cell_row across = row << 1 | row >> 1;
        cell_row corners = (above << 1 & ~above & ~(row << 1)) | (above >> 1 & ~above & ~(row >> 1)) |
                           (below << 1 & ~below & ~(row << 1)) | (below >> 1 & ~below & ~(row >> 1));
        doors.rows[y] &= ~row & (across ^ (above | below)) & ~corners;
    }
    return doors;
}

/* A tunnel that leaves by a doorway, keeps clear of all floor, and comes in by a doorway. */
static bool find_neat_tunnel(const mutator *mutator, const cell_set *part, const cell_set *joined, trail *tunnel)
{
    cell_set doors = doorways(mutator->floor, &mutator->constraints->diggable);
    cell_set from = cell_set_spread(part);
    cell_set to = cell_set_spread(joined);
    from = cell_set_both(&from, &doors);
    to = cell_set_both(&to, &doors);
    cell_set near_floor = cell_set_spread_square(mutator->floor);
    cell_set through = cell_set_without(&mutator->constraints->diggable, &near_floor);
    through = cell_set_either(&through, &to);
    return walk_route(&from, &through, &to, tunnel);
}

static bool find_tunnel(const mutator *mutator, const cell_set *part, const cell_set *joined, trail *tunnel)
{
    cell_set inner = cell_set_either(mutator->floor, &mutator->constraints->diggable);
    cell_set anywhere = cell_set_either(mutator->floor, &mutator->constraints->free);
    return find_neat_tunnel(mutator, part, joined, tunnel) || walk_route(part, &inner, joined, tunnel) ||
           walk_route(part, &anywhere, joined, tunnel);
}

static void take_anchored(const cell_set *anchors, cell_set *stray, cell_set *joined)
{
    for (int y = 0; y < anchors->height; y++)
        for (cell_row row = anchors->rows[y]; row; row &= row - 1)
            walk_take_region(stray, (rf_point){row_first(row), y}, joined);
}

void repair(const mutator *mutator)
{
    const constraints *constraints = mutator->constraints;
    cell_set *floor = mutator->floor;
    constraints_enforce(constraints, floor);
    cell_set stray = *floor;
    cell_set joined = cell_set_none(floor);
    take_anchored(&constraints->anchors, &stray, &joined);
    trail tunnel;
    for (rf_point cell; cell_set_first(&stray, &cell);) {
        cell_set part = cell_set_none(floor);
        bool is_scrap = walk_take_region(&stray, cell, &part) < SMALLEST_PART_WORTH_JOINING &&
                        !cell_set_meets(&part, &constraints->bare);
        if (is_scrap || !find_tunnel(mutator, &part, &joined, &tunnel)) {
            *floor = cell_set_without(floor, &part);
            continue;
        }
        /* The tunnel may pass other parts on its way, and so join them too. */
        trail_carve(&tunnel, floor);
        stray = cell_set_without(floor, &joined);
        walk_take_region(&stray, cell, &joined);
    }
}
