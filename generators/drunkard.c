/* Caverns dug by a drunkard's walk: diggers stagger through solid rock until enough is open. */
#include <rangefinder.h>

/* The share of the map to dig out. */
static double floor_share = 0.4;
RF_TUNABLE(floor_share, 0.1, 0.7);

/* The chance of going on in the same direction, which turns blobs into corridors. */
static double momentum = 0.4;
RF_TUNABLE(momentum, 0, 0.95);

/* The chance at each step that a new digger starts from the middle. */
static double restart_chance = 0.002;
RF_TUNABLE(restart_chance, 0, 0.02);

static int size = 48;
RF_HELD(size, 8, 256);

/* A digger that keeps starting again may never reach the edges, so it gets only this many steps for each cell. */
enum { STEPS_A_CELL = 20 };

static rf_grid *drunkard(rf_sample *sample)
{
    static const rf_point DIRECTIONS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    rf_grid *map = rf_grid_new(sample, size, size);
    rf_grid_fill(map, 0, 0, size, size, RF_WALL);
    const rf_point middle = {size / 2, size / 2};
    rf_point at = middle;
    int direction = 0;
    int left_to_dig = (int)(floor_share * (size - 2) * (size - 2));
    for (int step = 0; left_to_dig > 0 && step < STEPS_A_CELL * size * size; step++) {
        left_to_dig -= rf_grid_is_solid(map, at.x, at.y);
        rf_grid_set(map, at.x, at.y, RF_FLOOR);
        if (rf_random(sample) >= momentum)
            direction = rf_random_int(sample, 0, 3);
        rf_point next = {at.x + DIRECTIONS[direction].x, at.y + DIRECTIONS[direction].y};
        if (rf_random(sample) < restart_chance)
            at = middle;
        else if (next.x > 0 && next.y > 0 && next.x < size - 1 && next.y < size - 1)
            at = next;
    }
    return map;
}
RF_GENERATOR(drunkard);
