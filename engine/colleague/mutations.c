#include "colleague/mutations.h"

enum { SMALLEST_ROOM = 3, LONGEST_DOORWAY = 5, LONGEST_SHORTCUT = 7, SMALLEST_RING = 5, LARGEST_RING = 9 };

static bool chance(const mutator *mutator, double share)
{
    return rng_unit(mutator->random) < share;
}

static int between(const mutator *mutator, int low, int high)
{
    return rng_between(mutator->random, low, high);
}

static bool is_floor(const mutator *mutator, rf_point cell)
{
    return cell_set_has(mutator->floor, cell);
}

/* Whether the cell is rock that may be dug, with rock to its left and right. */
static bool is_between_walls(const mutator *mutator, rf_point cell, int direction)
{
    return cell_set_has(&mutator->constraints->diggable, cell) && !is_floor(mutator, cell) &&
           !is_floor(mutator, cell_toward(cell, direction + 1, 1)) &&
           !is_floor(mutator, cell_toward(cell, direction + 3, 1));
}

/* How many cells in a line beyond `from` are between walls. */
static int rock_ahead(const mutator *mutator, rf_point from, int direction, int most)
{
    int length = 0;
    while (length < most && is_between_walls(mutator, cell_toward(from, direction, length + 1), direction))
        length++;
    return length;
}

static int dig_line(const mutator *mutator, rf_point from, int direction, int length)
{
    for (int step = 1; step <= length; step++)
        cell_set_put(mutator->floor, cell_toward(from, direction, step), true);
    return length;
}

static bool pick_face(const mutator *mutator, rf_point *cell, int *direction)
{
    if (!cell_set_pick(mutator->floor, &mutator->constraints->frontier, mutator->random, cell))
        return false;
    *direction = between(mutator, 0, DIRECTIONS - 1);
    for (int turns = 0; turns < DIRECTIONS; turns++, ++*direction)
        if (rock_ahead(mutator, *cell, *direction, 1) > 0)
            return true;
    return false;
}

/* Fills squares at the room's four corners, `inset` cells in from them. */
static int fill_corners(const mutator *mutator, box room, int inset, int side)
{
    for (int corner = 0; corner < 4; corner++) {
        int x = corner % 2 ? room.x + room.width - inset - side : room.x + inset;
        int y = corner / 2 ? room.y + room.height - inset - side : room.y + inset;
        cell_set_put_box(mutator->floor, (box){x, y, side, side}, false);
    }
    return 4 * side * side;
}

/* Rooms are symmetrical: plain, round-cornered, cross-shaped or pillared. A ring is a corridor around a block. */
static int carve_room(const mutator *mutator, box room, bool is_ring)
{
    static const double ORNATE = 0.55;
    int side = MIN(room.width, room.height);
    int cells = room.width * room.height;
    cell_set_put_box(mutator->floor, room, true);
    if (is_ring) {
        box block = box_grown(room, -1);
        cell_set_put_box(mutator->floor, block, false);
        return cells - block.width * block.height;
    }
    if (side < 5 || !chance(mutator, ORNATE))
        return cells;
    if (side >= 7 && chance(mutator, 0.5))
        return cells - fill_corners(mutator, room, 0, 2);
    return cells - fill_corners(mutator, room, cells >= 35 && chance(mutator, 0.5) ? 1 : 0, 1);
}

static box choose_room(const mutator *mutator, bool is_ring)
{
    if (is_ring)
        return (box){0, 0, between(mutator, SMALLEST_RING, LARGEST_RING),
                     between(mutator, SMALLEST_RING, LARGEST_RING)};
    if (mutator->preferences->goal == GOAL_HALLS)
        return (box){0, 0, SMALLEST_ROOM, SMALLEST_ROOM};
    double side = sqrt(preferences_room_cells(mutator->preferences)) * (0.65 + 0.9 * rng_unit(mutator->random));
    double stretch = exp(0.8 * (rng_unit(mutator->random) - 0.5));
    return (box){0, 0, MAX(SMALLEST_ROOM, (int)lround(side * stretch)),
                 MAX(SMALLEST_ROOM, (int)lround(side / stretch))};
}

static bool has_space_for(const mutator *mutator, box room)
{
    return cell_set_holds_box(&mutator->constraints->diggable, room) &&
           !cell_set_meets_box(mutator->floor, box_grown(room, 1));
}

/* The door is in the middle of a wall, where no shape of room has rock. */
int dig_room(const mutator *mutator)
{
    rf_point face;
    int direction;
    if (!pick_face(mutator, &face, &direction))
        return 0;
    int doorway = rock_ahead(mutator, face, direction, between(mutator, 1, LONGEST_DOORWAY));
    bool is_ring = mutator->preferences->goal == GOAL_HALLS && chance(mutator, 0.6);
    box room = choose_room(mutator, is_ring);
    rf_point door = cell_toward(face, direction, doorway + 1);
    rf_point step = STEPS[direction % DIRECTIONS];
    room.x = door.x - (room.width - 1) * (1 - step.x) / 2;
    room.y = door.y - (room.height - 1) * (1 - step.y) / 2;
    if (!has_space_for(mutator, room))
        return 0;
    return dig_line(mutator, face, direction, doorway) + carve_room(mutator, room, is_ring);
}

int dig_room_around(const mutator *mutator, rf_point cell)
{
    box room = choose_room(mutator, false);
    room.x = CLAMP(cell.x - room.width / 2, 1, mutator->floor->width - room.width - 1);
    room.y = CLAMP(cell.y - room.height / 2, 1, mutator->floor->height - room.height - 1);
    cell_set others = *mutator->floor;
    cell_set allowed = mutator->constraints->diggable;
    cell_set_put(&others, cell, false);
    cell_set_put(&allowed, cell, true);
    if (!cell_set_holds_box(&allowed, room) || cell_set_meets_box(&others, box_grown(room, 1)))
        return 0;
    cell_set_put_box(mutator->floor, room, true);
    return room.width * room.height;
}

/* The cells to dig in a line beyond `from` to come out on floor, or 0 if there is none near. */
static int breakthrough(const mutator *mutator, rf_point from, int direction)
{
    int length = rock_ahead(mutator, from, direction, LONGEST_SHORTCUT);
    return is_floor(mutator, cell_toward(from, direction, length + 1)) ? length : 0;
}

int dig_shortcut(const mutator *mutator)
{
    rf_point face;
    int direction;
    return pick_face(mutator, &face, &direction)
               ? dig_line(mutator, face, direction, breakthrough(mutator, face, direction))
               : 0;
}

/* How far a passage can run and still have a wall between its end and any floor. */
static int clear_run(const mutator *mutator, rf_point from, int direction, int most)
{
    int length = rock_ahead(mutator, from, direction, most);
    rf_point beyond = cell_toward(from, direction, length + 1);
    bool touches = is_floor(mutator, beyond) || is_floor(mutator, cell_toward(beyond, direction + 1, 1)) ||
                   is_floor(mutator, cell_toward(beyond, direction + 3, 1));
    return length - touches;
}

/* Straight legs with square turns. It ends by coming out somewhere, if it can and cares to. */
int dig_hall(const mutator *mutator)
{
    static const double JOINS = 0.4;
    enum { SHORTEST_LEG = 2, MOST_LEGS = 7 };
    rf_point at;
    int direction;
    if (!pick_face(mutator, &at, &direction))
        return 0;
    bool is_halls = mutator->preferences->goal == GOAL_HALLS;
    int longest = (int)(12 - 8 * mutator->preferences->complexity);
    int dug = 0;
    for (int legs = is_halls ? between(mutator, 3, MOST_LEGS) : 2; legs > 0; legs--) {
        int length = clear_run(mutator, at, direction, between(mutator, SHORTEST_LEG + 1, longest));
        if (length < SHORTEST_LEG && dug > 0) {
            direction += 2;
            length = clear_run(mutator, at, direction, between(mutator, SHORTEST_LEG + 1, longest));
        }
        if (length < SHORTEST_LEG + (dug == 0))
            break;
        dug += dig_line(mutator, at, direction, length);
        at = cell_toward(at, direction, length);
        direction += chance(mutator, 0.5) ? 1 : 3;
    }
    if (dug == 0 || (is_halls && !chance(mutator, JOINS)))
        return dug;
    int last = 0;
    for (int turns = 0; turns < DIRECTIONS && last == 0; turns++)
        last = dig_line(mutator, at, direction + turns, breakthrough(mutator, at, direction + turns));
    return dug + last;
}
