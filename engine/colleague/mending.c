/* The moves that take floor away, and the repair that makes any plan whole again. */
#include "colleague/digging.h"
#include "colleague/walking.h"

enum { SMALLEST_PART_WORTH_JOINING = 12, SMALLEST_PATCH = 5, LARGEST_PATCH = 11 };

static int ways_out(const plan *floor, rf_point cell, rf_point *last)
{
    int count = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (plan_has(floor, cell_toward(cell, direction, 1))) {
            *last = cell_toward(cell, direction, 1);
            count++;
        }
    return count;
}

/* Fills a blind passage back to where it branches. */
static void retreat(const digger *digger, rf_point cell)
{
    rf_point next = cell;
    while (plan_has(&digger->brief->free, cell) && plan_has(digger->floor, cell) &&
           ways_out(digger->floor, cell, &next) <= 1) {
        plan_put(digger->floor, cell, false);
        cell = next;
    }
}

static plan dead_ends_of(const plan *floor)
{
    plan ends = *floor;
    for (int y = 0; y < floor->height; y++) {
        plan_row row = floor->rows[y];
        plan_row above = plan_row_at(floor, y - 1);
        plan_row below = plan_row_at(floor, y + 1);
        ends.rows[y] &= ~((above & below) | (row << 1 & row >> 1) | ((above | below) & (row << 1 | row >> 1)));
    }
    return ends;
}

void fill_dead_end(const digger *digger)
{
    plan ends = dead_ends_of(digger->floor);
    rf_point cell;
    if (plan_pick(&ends, &digger->brief->free, digger->random, &cell))
        retreat(digger, cell);
}

/* Fills the cells, and then the passages that led only to them. */
static void fill_with_approaches(const digger *digger, const plan *cells)
{
    plan filled = plan_both(cells, &digger->brief->free);
    *digger->floor = plan_without(digger->floor, &filled);
    plan edge = plan_spread(&filled);
    for (int y = 0; y < edge.height; y++)
        for (plan_row row = edge.rows[y] & digger->floor->rows[y]; row; row &= row - 1)
            retreat(digger, (rf_point){row_first(row), y});
}

/* The floor that lies in some open 2×2 block. The rest is passages. */
static plan wide_floor(const plan *floor)
{
    plan wide = plan_none(floor);
    for (int y = 0; y + 1 < floor->height; y++) {
        plan_row upright = floor->rows[y] & floor->rows[y + 1];
        plan_row block = upright & upright >> 1;
        wide.rows[y] |= block | block << 1;
        wide.rows[y + 1] = block | block << 1;
    }
    return wide;
}

/* A room goes whole or not at all. */
void fill_patch(const digger *digger)
{
    rf_point cell;
    if (!plan_pick(digger->floor, &digger->brief->free, digger->random, &cell))
        return;
    plan wide = wide_floor(digger->floor);
    plan patch = walk_region(&wide, cell);
    if (!plan_has(&wide, cell)) {
        plan_put_box(&patch, box_grown((box){cell.x, cell.y, 1, 1}, rng_between(digger->random, 1, 3)), true);
        patch = plan_without(&patch, &wide);
    }
    fill_with_approaches(digger, &patch);
}

void close_passage(const digger *digger)
{
    plan wide = wide_floor(digger->floor);
    plan passages = plan_without(digger->floor, &wide);
    rf_point cell;
    if (!plan_pick(&passages, &digger->brief->free, digger->random, &cell))
        return;
    plan closed = plan_of_cell(&wide, cell);
    fill_with_approaches(digger, &closed);
}

/* In a wide open space: a block, or four walls, to which the repair will add a door. */
void raise_walls(const digger *digger)
{
    enum { LARGEST = 10, SMALLEST_HOLLOW = 6 };
    rf_point cell;
    if (!plan_pick(digger->floor, &digger->brief->free, digger->random, &cell))
        return;
    box walls = {cell.x, cell.y, rng_between(digger->random, 2, LARGEST), rng_between(digger->random, 2, LARGEST)};
    if (!plan_holds_box(digger->floor, box_grown(walls, 1)))
        return;
    plan_put_box(digger->floor, walls, false);
    if (MIN(walls.width, walls.height) >= SMALLEST_HOLLOW)
        plan_put_box(digger->floor, box_grown(walls, -1), true);
}

static plan without_rooms_that_meet(const plan *floor, const plan *cells)
{
    plan wide = wide_floor(floor);
    plan gone = *cells;
    for (int y = 0; y < wide.height; y++)
        while (wide.rows[y] & cells->rows[y])
            walk_take_region(&wide, (rf_point){row_first(wide.rows[y] & cells->rows[y]), y}, &gone);
    return plan_without(floor, &gone);
}

void cross_whole_rooms(const digger *digger, const plan *mate, int side)
{
    box square = {rng_between(digger->random, 0, mate->width - side),
                  rng_between(digger->random, 0, mate->height - side), side, side};
    plan outside = plan_all(mate);
    plan cleared = plan_none(mate);
    plan_put_box(&outside, square, false);
    plan_put_box(&cleared, box_grown(square, 1), true);
    plan taken = without_rooms_that_meet(mate, &outside);
    plan kept = without_rooms_that_meet(digger->floor, &cleared);
    *digger->floor = plan_either(&kept, &taken);
}

/* The patch may be mirrored. It goes where there is only rock, or failing that over what is there. */
void copy_designers_patch(const digger *digger)
{
    enum { PLACES_TRIED = 12 };
    const brief *brief = digger->brief;
    const plan *drawn = &brief->draft.floor;
    int reach = rng_between(digger->random, SMALLEST_PATCH, LARGEST_PATCH) / 2;
    rf_point from;
    rf_point to;
    if (!plan_pick(drawn, drawn, digger->random, &from))
        return;
    for (int tries = 0; tries < PLACES_TRIED; tries++) {
        if (!plan_pick(&brief->diggable, &brief->diggable, digger->random, &to))
            return;
        if (!plan_meets_box(digger->floor, box_grown((box){to.x, to.y, 1, 1}, reach + 1)))
            break;
    }
    rf_point mirror = {rng_between(digger->random, 0, 1) * 2 - 1, rng_between(digger->random, 0, 1) * 2 - 1};
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            if (plan_has(&brief->diggable, (rf_point){to.x + x, to.y + y}))
                plan_put(digger->floor, (rf_point){to.x + x, to.y + y},
                         plan_has(drawn, (rf_point){from.x + x * mirror.x, from.y + y * mirror.y}));
}

/* Rock where a passage would meet floor head on: it has floor on one side or on two opposite ones, and touches no
 * other floor by a corner alone. */
static plan doorways(const plan *floor, const plan *diggable)
{
    plan doors = *diggable;
    for (int y = 0; y < floor->height; y++) {
        plan_row row = floor->rows[y];
        plan_row above = plan_row_at(floor, y - 1);
        plan_row below = plan_row_at(floor, y + 1);
        plan_row across = row << 1 | row >> 1;
        plan_row corners = (above << 1 & ~above & ~(row << 1)) | (above >> 1 & ~above & ~(row >> 1)) |
                           (below << 1 & ~below & ~(row << 1)) | (below >> 1 & ~below & ~(row >> 1));
        doors.rows[y] &= ~row & (across ^ (above | below)) & ~corners;
    }
    return doors;
}

/* A tunnel that leaves by a doorway, keeps clear of all floor, and comes in by a doorway. */
static bool find_neat_tunnel(const digger *digger, const plan *part, const plan *joined, trail *tunnel)
{
    plan doors = doorways(digger->floor, &digger->brief->diggable);
    plan from = plan_spread(part);
    plan to = plan_spread(joined);
    from = plan_both(&from, &doors);
    to = plan_both(&to, &doors);
    plan near_floor = plan_spread_square(digger->floor);
    plan through = plan_without(&digger->brief->diggable, &near_floor);
    through = plan_either(&through, &to);
    return walk_route(&from, &through, &to, tunnel);
}

static bool find_tunnel(const digger *digger, const plan *part, const plan *joined, trail *tunnel)
{
    plan inner = plan_either(digger->floor, &digger->brief->diggable);
    plan anywhere = plan_either(digger->floor, &digger->brief->free);
    return find_neat_tunnel(digger, part, joined, tunnel) || walk_route(part, &inner, joined, tunnel) ||
           walk_route(part, &anywhere, joined, tunnel);
}

static void take_anchored(const plan *anchors, plan *stray, plan *joined)
{
    for (int y = 0; y < anchors->height; y++)
        for (plan_row row = anchors->rows[y]; row; row &= row - 1)
            walk_take_region(stray, (rf_point){row_first(row), y}, joined);
}

void repair(const digger *digger)
{
    const brief *brief = digger->brief;
    plan *floor = digger->floor;
    brief_enforce(brief, floor);
    plan stray = *floor;
    plan joined = plan_none(floor);
    take_anchored(&brief->anchors, &stray, &joined);
    trail tunnel;
    for (rf_point cell; plan_first(&stray, &cell);) {
        plan part = plan_none(floor);
        bool is_scrap =
            walk_take_region(&stray, cell, &part) < SMALLEST_PART_WORTH_JOINING && !plan_meets(&part, &brief->bare);
        if (is_scrap || !find_tunnel(digger, &part, &joined, &tunnel)) {
            *floor = plan_without(floor, &part);
            continue;
        }
        /* The tunnel may pass other parts on its way, and so join them too. */
        trail_carve(&tunnel, floor);
        stray = plan_without(floor, &joined);
        walk_take_region(&stray, cell, &joined);
    }
}
