/* Rooms and corridors, as in Rogue: scatter rooms that do not touch, then join each to the nearest earlier one. */
#include <rangefinder.h>

/* How many times to try to place a room. */
static int attempts = 30;
RF_TUNABLE(attempts, 4, 120);

static int smallest_room = 3;
RF_TUNABLE(smallest_room, 2, 6);

static int largest_room = 9;
RF_TUNABLE(largest_room, 6, 16);

/* The chance that a room gets a second corridor, which makes a loop. */
static double loop_chance = 0.2;
RF_TUNABLE(loop_chance, 0, 1);

static int size = 48;
RF_HELD(size, 20, 256);

enum { CORRIDOR = 2 };
RF_TILE(CORRIDOR, "corridor", '+', RF_OPEN, 0xc9a66b);

RF_STAGES("rooms", "corridors", "loops");

typedef struct room {
    int x, y, width, height;
} room;

static rf_point centre_of(room room)
{
    return (rf_point){room.x + room.width / 2, room.y + room.height / 2};
}

static bool touches_any(room new, const room *rooms, int count)
{
    for (const room *old = rooms; old < rooms + count; old++)
        if (new.x <= old->x + old->width && old->x <= new.x + new.width &&new.y <= old->y + old->height &&
            old->y <= new.y + new.height)
            return true;
    return false;
}

static int place_rooms(rf_sample *sample, rf_grid *map, room *rooms)
{
    int count = 0;
    for (int attempt = 0; attempt < attempts; attempt++) {
        room next;
        next.width = rf_random_int(sample, smallest_room, largest_room);
        next.height = rf_random_int(sample, smallest_room, largest_room);
        next.x = rf_random_int(sample, 1, size - next.width - 1);
        next.y = rf_random_int(sample, 1, size - next.height - 1);
        if (touches_any(next, rooms, count))
            continue;
        rf_grid_fill(map, next.x, next.y, next.width, next.height, RF_FLOOR);
        rooms[count++] = next;
    }
    return count;
}

/* An L, bent one way or the other. */
static void dig_corridor(rf_sample *sample, rf_grid *map, rf_point at, rf_point end)
{
    bool across_first = rf_random(sample) < 0.5;
    while (at.x != end.x || at.y != end.y) {
        if (at.x != end.x && (across_first || at.y == end.y))
            at.x += at.x < end.x ? 1 : -1;
        else
            at.y += at.y < end.y ? 1 : -1;
        if (rf_grid_is_solid(map, at.x, at.y))
            rf_grid_set(map, at.x, at.y, CORRIDOR);
    }
}

static rf_point nearest_earlier(const room *rooms, int index)
{
    rf_point from = centre_of(rooms[index]);
    rf_point nearest = centre_of(rooms[0]);
    for (int i = 1; i < index; i++) {
        rf_point other = centre_of(rooms[i]);
        if (abs(other.x - from.x) + abs(other.y - from.y) < abs(nearest.x - from.x) + abs(nearest.y - from.y))
            nearest = other;
    }
    return nearest;
}

static rf_grid *dungeon(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, size, size);
    rf_grid_fill(map, 0, 0, size, size, RF_WALL);
    room *rooms = rf_alloc(sample, attempts * sizeof *rooms);
    int count = place_rooms(sample, map, rooms);
    rf_stage(sample, "rooms", map);
    for (int i = 1; i < count; i++)
        dig_corridor(sample, map, centre_of(rooms[i]), nearest_earlier(rooms, i));
    rf_stage(sample, "corridors", map);
    for (int i = 0; i < count; i++)
        if (rf_random(sample) < loop_chance)
            dig_corridor(sample, map, centre_of(rooms[i]), centre_of(rooms[rf_random_int(sample, 0, count - 1)]));
    rf_stage(sample, "loops", map);
    return map;
}
RF_GENERATOR(dungeon);
