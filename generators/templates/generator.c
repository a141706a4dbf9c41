/* Hills from noise. Change anything, and save to see the plot. */
#include <rangefinder.h>

/* A variable with RF_TUNABLE gets a slider. */
static double water = -0.1;
RF_TUNABLE(water, -0.5, 0.5);

static double zoom = 10;
RF_TUNABLE(zoom, 3, 30);

static rf_grid *hills(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, 40, 40);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 40; x++)
            if (rf_noise(sample, x / zoom, y / zoom, 2) < water)
                rf_grid_set(map, x, y, RF_WALL);
    return map;
}
RF_GENERATOR(hills);

/* A grid has density, openness and more for free. Add metrics of your own like this:
 *
 * static double middle_is_open(const rf_grid *map) { return !rf_grid_is_solid(map, 20, 20); }
 * RF_METRIC(middle_is_open);
 */
