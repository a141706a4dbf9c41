/* Caves by a cellular automaton: scatter rock at random, then let each cell follow its neighbours. */
#include <rangefinder.h>

/* The share of cells that start as rock. */
static double solid_chance = 0.45;
RF_TUNABLE(solid_chance, 0.2, 0.6);

/* Each round of smoothing rounds off the walls further. */
static int iterations = 5;
RF_TUNABLE(iterations, 0, 8);

/* Rock with this many solid neighbours, or fewer, crumbles. */
static int death_limit = 3;
RF_TUNABLE(death_limit, 2, 6);

/* Floor with this many solid neighbours, or more, fills in. */
static int birth_limit = 5;
RF_TUNABLE(birth_limit, 2, 6);

static int width = 40;
RF_HELD(width, 4, 1024);

static int height = 40;
RF_HELD(height, 4, 1024);

static rf_grid *cave(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, width, height);
    rf_grid_scatter(sample, map, solid_chance);
    for (int step = 0; step < iterations; step++)
        rf_grid_step(map, death_limit, birth_limit);
    return map;
}
RF_GENERATOR(cave);
