/* Perfect mazes by four classic algorithms. Each leaves its own texture: try dead ends against longest path. */
#include <rangefinder.h>

enum { BACKTRACKER, PRIM, KRUSKAL, ELLER };
static int algorithm = BACKTRACKER;
RF_CHOICE(algorithm, "backtracker", "prim", "kruskal", "eller");

/* How often a passage across is preferred to one down. */
static double across_bias = 0.5;
RF_TUNABLE(across_bias, 0.05, 0.95);

/* The chance that a dead end is opened into a loop afterwards. */
static double braiding = 0;
RF_TUNABLE(braiding, 0, 1);

/* In rooms; walls lie between them. */
static int size = 15;
RF_HELD(size, 2, 200);

RF_STAGES("carved", "braided");

static const rf_point STEPS[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

/* A wall between a room and the one a step away. */
typedef struct wall {
    rf_point room, step;
    double order;
} wall;

static bool is_room(rf_point room)
{
    return room.x >= 0 && room.y >= 0 && room.x < size && room.y < size;
}

static rf_point beyond(wall wall)
{
    return (rf_point){wall.room.x + wall.step.x, wall.room.y + wall.step.y};
}

static bool is_carved(const rf_grid *map, rf_point room)
{
    return !rf_grid_is_solid(map, 2 * room.x + 1, 2 * room.y + 1);
}

static void knock_through(rf_grid *map, wall wall)
{
    for (int along = 0; along <= 2; along++)
        rf_grid_set(map, 2 * wall.room.x + 1 + along * wall.step.x, 2 * wall.room.y + 1 + along * wall.step.y,
                    RF_FLOOR);
}

/* Walls with a lower order are opened sooner. */
static wall draw_wall(rf_sample *sample, rf_point room, rf_point step)
{
    return (wall){room, step, rf_random(sample) / (step.x ? across_bias : 1 - across_bias)};
}

/* The first in order of the walls into rooms not yet carved. Its order is INFINITY if there is none. */
static wall best_way_on(rf_sample *sample, const rf_grid *map, rf_point room)
{
    wall best = {.order = INFINITY};
    for (int i = 0; i < 4; i++) {
        wall next = draw_wall(sample, room, STEPS[i]);
        if (is_room(beyond(next)) && !is_carved(map, beyond(next)) && next.order < best.order)
            best = next;
    }
    return best;
}

/* The backtracker always goes on from the newest room, and Prim's algorithm from any. */
static void grow(rf_sample *sample, rf_grid *map)
{
    rf_point *active = rf_alloc(sample, size * size * sizeof *active);
    active[0] = (rf_point){rf_random_int(sample, 0, size - 1), rf_random_int(sample, 0, size - 1)};
    for (int count = 1; count > 0;) {
        int chosen = algorithm == BACKTRACKER ? count - 1 : rf_random_int(sample, 0, count - 1);
        wall way = best_way_on(sample, map, active[chosen]);
        if (way.order == INFINITY) {
            active[chosen] = active[--count];
        } else {
            knock_through(map, way);
            active[count++] = beyond(way);
        }
    }
}

/* `sets` is a forest of rooms, in which each holds its parent's place plus one, and a root holds 0. */
static int set_of(int *sets, rf_point room)
{
    int place = room.y * size + room.x;
    for (; sets[place]; place = sets[place] - 1)
        if (sets[sets[place] - 1])
            sets[place] = sets[sets[place] - 1];
    return place;
}

static void join_if_apart(rf_grid *map, int *sets, wall wall)
{
    int near = set_of(sets, wall.room);
    int far = set_of(sets, beyond(wall));
    if (near == far)
        return;
    sets[far] = near + 1;
    knock_through(map, wall);
}

static int compare_order(const void *one, const void *other)
{
    return (((const wall *)one)->order > ((const wall *)other)->order) -
           (((const wall *)one)->order < ((const wall *)other)->order);
}

static void kruskal(rf_sample *sample, rf_grid *map, int *sets)
{
    wall *walls = rf_alloc(sample, 2 * size * size * sizeof *walls);
    int count = 0;
    for (int place = 0; place < 2 * size * size; place++) {
        walls[count] = draw_wall(sample, (rf_point){place / 2 % size, place / 2 / size}, STEPS[place % 2 * 2]);
        count += is_room(beyond(walls[count]));
    }
    qsort(walls, count, sizeof *walls, compare_order);
    for (int i = 0; i < count; i++)
        join_if_apart(map, sets, walls[i]);
}

/* A line at a time: join some neighbours, then send every set down at least once. The last line joins all. */
static void eller(rf_sample *sample, rf_grid *map, int *sets)
{
    int *last_line_down = rf_alloc(sample, size * size * sizeof *last_line_down);
    int *columns = rf_alloc(sample, size * sizeof *columns);
    for (int x = 0; x < size; x++)
        columns[x] = x;
    for (int y = 0; y < size; y++) {
        for (int x = 0; x + 1 < size; x++)
            if (y == size - 1 || rf_random(sample) < across_bias)
                join_if_apart(map, sets, (wall){{x, y}, {1, 0}});
        rf_shuffle(sample, columns, size, sizeof *columns);
        for (int i = 0; i < size && y + 1 < size; i++) {
            int set = set_of(sets, (rf_point){columns[i], y});
            if (last_line_down[set] <= y || rf_random(sample) > 0.5 + across_bias / 2)
                join_if_apart(map, sets, (wall){{columns[i], y}, {0, 1}});
            last_line_down[set] = y + 1;
        }
    }
}

static void braid(rf_sample *sample, rf_grid *map)
{
    for (int place = 0; place < size * size; place++) {
        rf_point room = {place % size, place / size};
        wall best = {.order = INFINITY};
        int ways = 0;
        for (int i = 0; i < 4; i++) {
            wall next = draw_wall(sample, room, STEPS[i]);
            if (!rf_grid_is_solid(map, 2 * room.x + 1 + next.step.x, 2 * room.y + 1 + next.step.y))
                ways++;
            else if (is_room(beyond(next)) && next.order < best.order)
                best = next;
        }
        if (ways == 1 && rf_random(sample) < braiding)
            knock_through(map, best);
    }
}

static rf_grid *maze(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, 2 * size + 1, 2 * size + 1);
    rf_grid_fill(map, 0, 0, 2 * size + 1, 2 * size + 1, RF_WALL);
    if (algorithm == BACKTRACKER || algorithm == PRIM)
        grow(sample, map);
    else
        (algorithm == KRUSKAL ? kruskal : eller)(sample, map, rf_alloc(sample, size * size * sizeof(int)));
    rf_stage(sample, "carved", map);
    if (braiding > 0)
        braid(sample, map);
    rf_stage(sample, "braided", map);
    return map;
}
RF_GENERATOR(maze);

static double solution_share(const rf_grid *map)
{
    int length;
    rf_grid_path(map, (rf_point){1, 1}, (rf_point){2 * size - 1, 2 * size - 1}, &length);
    return (double)length / rf_grid_count(map, RF_FLOOR);
}
RF_BOUNDED_METRIC(solution_share, 0, 1, "The share of the floor that lies on the way from corner to corner.");

static double twistiness(const rf_grid *map)
{
    int bends = 0;
    for (int y = 1; y < 2 * size; y += 2)
        for (int x = 1; x < 2 * size; x += 2)
            bends += rf_grid_is_solid(map, x - 1, y) != rf_grid_is_solid(map, x + 1, y) &&
                     rf_grid_is_solid(map, x, y - 1) != rf_grid_is_solid(map, x, y + 1);
    return (double)bends / (size * size);
}
RF_BOUNDED_METRIC(twistiness, 0, 1, "The share of rooms in which a corridor turns a corner.");
