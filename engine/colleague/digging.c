#include "colleague/digging.h"

enum { SMALLEST_ROOM = 3, LONGEST_DOORWAY = 5, LONGEST_SHORTCUT = 7, SMALLEST_RING = 5, LARGEST_RING = 9 };

static bool chance(const digger *digger, double share)
{
    return rng_unit(digger->random) < share;
}

static int between(const digger *digger, int low, int high)
{
    return rng_between(digger->random, low, high);
}

static bool is_floor(const digger *digger, rf_point cell)
{
    return plan_has(digger->floor, cell);
}

/* Whether the cell is rock that may be dug, with rock to its left and right. */
static bool is_between_walls(const digger *digger, rf_point cell, int direction)
{
    return plan_has(&digger->brief->diggable, cell) && !is_floor(digger, cell) &&
           !is_floor(digger, cell_toward(cell, direction + 1, 1)) &&
           !is_floor(digger, cell_toward(cell, direction + 3, 1));
}

/* How many cells in a line beyond `from` are between walls. */
static int rock_ahead(const digger *digger, rf_point from, int direction, int most)
{
    int length = 0;
    while (length < most && is_between_walls(digger, cell_toward(from, direction, length + 1), direction))
        length++;
    return length;
}

static int dig_line(const digger *digger, rf_point from, int direction, int length)
{
    for (int step = 1; step <= length; step++)
        plan_put(digger->floor, cell_toward(from, direction, step), true);
    return length;
}

static bool pick_face(const digger *digger, rf_point *cell, int *direction)
{
    if (!plan_pick(digger->floor, &digger->brief->frontier, digger->random, cell))
        return false;
    *direction = between(digger, 0, DIRECTIONS - 1);
    for (int turns = 0; turns < DIRECTIONS; turns++, ++*direction)
        if (rock_ahead(digger, *cell, *direction, 1) > 0)
            return true;
    return false;
}

/* Fills squares at the room's four corners, `inset` cells in from them. */
static int fill_corners(const digger *digger, box room, int inset, int side)
{
    for (int corner = 0; corner < 4; corner++) {
        int x = corner % 2 ? room.x + room.width - inset - side : room.x + inset;
        int y = corner / 2 ? room.y + room.height - inset - side : room.y + inset;
        plan_put_box(digger->floor, (box){x, y, side, side}, false);
    }
    return 4 * side * side;
}

/* Rooms are symmetrical: plain, round-cornered, cross-shaped or pillared. A ring is a corridor around a block. */
static int carve_room(const digger *digger, box room, bool is_ring)
{
    static const double ORNATE = 0.55;
    int side = MIN(room.width, room.height);
    int cells = room.width * room.height;
    plan_put_box(digger->floor, room, true);
    if (is_ring) {
        box block = box_grown(room, -1);
        plan_put_box(digger->floor, block, false);
        return cells - block.width * block.height;
    }
    if (side < 5 || !chance(digger, ORNATE))
        return cells;
    if (side >= 7 && chance(digger, 0.5))
        return cells - fill_corners(digger, room, 0, 2);
    return cells - fill_corners(digger, room, cells >= 35 && chance(digger, 0.5) ? 1 : 0, 1);
}

static box choose_room(const digger *digger, bool is_ring)
{
    if (is_ring)
        return (box){0, 0, between(digger, SMALLEST_RING, LARGEST_RING), between(digger, SMALLEST_RING, LARGEST_RING)};
    if (digger->wishes->goal == GOAL_HALLS)
        return (box){0, 0, SMALLEST_ROOM, SMALLEST_ROOM};
    double side = sqrt(wishes_room_cells(digger->wishes)) * (0.65 + 0.9 * rng_unit(digger->random));
    double stretch = exp(0.8 * (rng_unit(digger->random) - 0.5));
    return (box){0, 0, MAX(SMALLEST_ROOM, (int)lround(side * stretch)),
                 MAX(SMALLEST_ROOM, (int)lround(side / stretch))};
}

static bool has_space_for(const digger *digger, box room)
{
    return plan_holds_box(&digger->brief->diggable, room) && !plan_meets_box(digger->floor, box_grown(room, 1));
}

/* The door is in the middle of a wall, where no shape of room has rock. */
int dig_room(const digger *digger)
{
    rf_point face;
    int direction;
    if (!pick_face(digger, &face, &direction))
        return 0;
    int doorway = rock_ahead(digger, face, direction, between(digger, 1, LONGEST_DOORWAY));
    bool is_ring = digger->wishes->goal == GOAL_HALLS && chance(digger, 0.6);
    box room = choose_room(digger, is_ring);
    rf_point door = cell_toward(face, direction, doorway + 1);
    rf_point step = STEPS[direction % DIRECTIONS];
    room.x = door.x - (room.width - 1) * (1 - step.x) / 2;
    room.y = door.y - (room.height - 1) * (1 - step.y) / 2;
    if (!has_space_for(digger, room))
        return 0;
    return dig_line(digger, face, direction, doorway) + carve_room(digger, room, is_ring);
}

int dig_room_around(const digger *digger, rf_point cell)
{
    box room = choose_room(digger, false);
    room.x = CLAMP(cell.x - room.width / 2, 1, digger->floor->width - room.width - 1);
    room.y = CLAMP(cell.y - room.height / 2, 1, digger->floor->height - room.height - 1);
    plan others = *digger->floor;
    plan allowed = digger->brief->diggable;
    plan_put(&others, cell, false);
    plan_put(&allowed, cell, true);
    if (!plan_holds_box(&allowed, room) || plan_meets_box(&others, box_grown(room, 1)))
        return 0;
    plan_put_box(digger->floor, room, true);
    return room.width * room.height;
}

/* The cells to dig in a line beyond `from` to come out on floor, or 0 if there is none near. */
static int breakthrough(const digger *digger, rf_point from, int direction)
{
    int length = rock_ahead(digger, from, direction, LONGEST_SHORTCUT);
    return is_floor(digger, cell_toward(from, direction, length + 1)) ? length : 0;
}

int dig_shortcut(const digger *digger)
{
    rf_point face;
    int direction;
    return pick_face(digger, &face, &direction)
               ? dig_line(digger, face, direction, breakthrough(digger, face, direction))
               : 0;
}

/* How far a passage can run and still have a wall between its end and any floor. */
static int clear_run(const digger *digger, rf_point from, int direction, int most)
{
    int length = rock_ahead(digger, from, direction, most);
    rf_point beyond = cell_toward(from, direction, length + 1);
    bool touches = is_floor(digger, beyond) || is_floor(digger, cell_toward(beyond, direction + 1, 1)) ||
                   is_floor(digger, cell_toward(beyond, direction + 3, 1));
    return length - touches;
}

/* Straight legs with square turns. It ends by coming out somewhere, if it can and cares to. */
int dig_hall(const digger *digger)
{
    static const double JOINS = 0.4;
    enum { SHORTEST_LEG = 2, MOST_LEGS = 7 };
    rf_point at;
    int direction;
    if (!pick_face(digger, &at, &direction))
        return 0;
    bool is_halls = digger->wishes->goal == GOAL_HALLS;
    int longest = (int)(12 - 8 * digger->wishes->complexity);
    int dug = 0;
    for (int legs = is_halls ? between(digger, 3, MOST_LEGS) : 2; legs > 0; legs--) {
        int length = clear_run(digger, at, direction, between(digger, SHORTEST_LEG + 1, longest));
        if (length < SHORTEST_LEG && dug > 0) {
            direction += 2;
            length = clear_run(digger, at, direction, between(digger, SHORTEST_LEG + 1, longest));
        }
        if (length < SHORTEST_LEG + (dug == 0))
            break;
        dug += dig_line(digger, at, direction, length);
        at = cell_toward(at, direction, length);
        direction += chance(digger, 0.5) ? 1 : 3;
    }
    if (dug == 0 || (is_halls && !chance(digger, JOINS)))
        return dug;
    int last = 0;
    for (int turns = 0; turns < DIRECTIONS && last == 0; turns++)
        last = dig_line(digger, at, direction + turns, breakthrough(digger, at, direction + turns));
    return dug + last;
}
