/* Caverns dug by a drunkard's walk: diggers stagger through solid rock and leave floor behind. */
#include <rangefinder.h>

/* How many steps are taken, for each cell of the map. */
static double effort = 1;
RF_TUNABLE(effort, 0.1, 4);

/* The chance of going on in the same direction, which turns blobs into corridors. */
static double momentum = 0.2;
RF_TUNABLE(momentum, 0, 0.95);

/* The chance at each step that a new digger starts from the middle. */
static double restart_chance = 0.002;
RF_TUNABLE(restart_chance, 0, 0.02);

static int size = 48;
RF_HELD(size, 8, 256);

static rf_grid *drunkard(rf_sample *sample)
{
    static const rf_point DIRECTIONS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    rf_grid *map = rf_grid_new(sample, size, size);
    rf_grid_fill(map, 0, 0, size, size, RF_WALL);
    const rf_point middle = {size / 2, size / 2};
    rf_point at = middle;
    int direction = 0;
    for (int step = 0; step < effort * size * size; step++) {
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
